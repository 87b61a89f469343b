/** "1 line", "2,048 lines". */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** Inserts thousands separators. Loading Intl's locale data would slow down every command's start. */
export function formatNumber(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** "a, b and 3 more". */
export function formatList(items: readonly string[], maxCount = 3, conjunction = 'and'): string {
  const shown =
    items.length > maxCount + 1
      ? [...items.slice(0, maxCount), `${formatNumber(items.length - maxCount)} more`]
      : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** "a, b or 3 more". */
export function formatAlternatives(items: readonly string[], maxCount?: number): string {
  return formatList(items, maxCount, 'or');
}

export function truncateText(text: string, maxLength = 80): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

// eslint-disable-next-line no-control-regex
const CONTROLS = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Returns untrusted text as one line, with line endings, terminal codes and direction overrides escaped. */
export function escapeControlCharacters(text: string): string {
  return text.replace(CONTROLS, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Like `escapeControlCharacters`, but keeps line endings and tabs. */
export function escapeControlCharactersInLines(text: string): string {
  return text.replace(/[^\t\n]+/g, (run, offset: number) =>
    escapeControlCharacters(text[offset + run.length] === '\n' ? run.replace(/\r$/, '') : run),
  );
}
