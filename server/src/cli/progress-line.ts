import { escapeControlCharacters, truncateText } from '../common/strings.ts';

const UPDATE_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

/** One line on stderr that each update overwrites. It prints nothing unless stderr is a terminal. */
export class ProgressLine {
  private readonly isEnabled = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private updatedAt = 0;

  update(getText: () => string): void {
    if (!this.isEnabled || Date.now() - this.updatedAt < UPDATE_INTERVAL_MS) return;
    this.updatedAt = Date.now();
    const text = escapeControlCharacters(getText());
    // A wrapped line cannot be overwritten, and a non-ASCII character can be two columns wide.
    const columnCount = (process.stderr.columns || 80) - 1;
    process.stderr.write(
      CLEAR_LINE + truncateText(text, /[^ -~]/.test(text) ? Math.floor(columnCount / 2) : columnCount),
    );
  }

  clear(): void {
    if (this.updatedAt > 0) process.stderr.write(CLEAR_LINE);
  }
}
