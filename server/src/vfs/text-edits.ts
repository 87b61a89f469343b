// Records which hosts differ only in the text of Markdown files, so that results can be reused between them.
import { memoizeWeak } from '../common/memoize.ts';
import type { FileContent } from './file-system.ts';
import type { Host } from './host.ts';

/** A longer file can cross a size limit, and an overlay does not apply the limits. */
const MAX_TEXT_LENGTH = 300_000;

/**
 * How a host differs from `baseHost`. Both have the same directories, symlinks, settings and manifests.
 * This object does not refer to its own host, so it retains nothing that is memoized on that host.
 */
export interface TextEdits {
  baseHost: Host;
  /** By real path. */
  contents: ReadonlyMap<string, FileContent>;
}

const editsByHost = new WeakMap<Host, TextEdits>();

export function getTextEdits(host: Host): TextEdits {
  return editsByHost.get(host) ?? editsByHost.set(host, { baseHost: host, contents: new Map() }).get(host)!;
}

/** Whether `content` replaces the text of an existing Markdown file. */
export function isTextEdit({ fs }: Host, path: string, content: FileContent | undefined): boolean {
  if (!content || !fs.getRealPath(path)?.endsWith('.md')) return false;
  return [fs.readFile(path), content].every((version) => !version.problem && version.text.length <= MAX_TEXT_LENGTH);
}

/** Records that `overlayHost` is `host` with `changes`. If one is not a text edit, it remains a base host. */
export function recordTextEdits(
  overlayHost: Host,
  host: Host,
  changes: ReadonlyMap<string, FileContent | undefined>,
): void {
  const { baseHost, contents: earlierContents } = getTextEdits(host);
  const contents = new Map(earlierContents);
  for (const [path, edited] of changes) {
    if (!isTextEdit(host, path, edited)) return;
    contents.set(host.fs.getRealPath(path)!, edited!);
  }
  editsByHost.set(overlayHost, { baseHost, contents });
}

/** Returns the real path of each file that differs between `before` and `after`, which must have one base host. */
export function getEditedPaths(before: TextEdits, after: TextEdits): readonly string[] {
  return getEditedPathCache(after)(before);
}

const getEditedPathCache = memoizeWeak((after: TextEdits) =>
  memoizeWeak((before: TextEdits) =>
    [...new Set([...before.contents.keys(), ...after.contents.keys()])].filter(
      (path) => before.contents.get(path) !== after.contents.get(path),
    ),
  ),
);
