// `map --html`: the Context Map as one page that can be shared.
import { escapeRegExp } from '../directives/vocabulary.ts';
import { expandHome, type Host } from '../vfs/host.ts';
import { readEditableText, WriteError, type FileOperation } from '../vfs/operations.ts';
import { retryOnConflict, writeToDisk } from '../vfs/writer.ts';
import type { AnalysisHost } from './analysis-host.ts';
import { createMapData } from './map-page.ts';
import type { ContextMapResult } from './context-map.ts';

/** The start of the element in webview/index.html that holds the data. It also identifies an exported page. */
const DATA_TAG = '<script type="application/json" id="context-map-data">';

/** A path below a standard top-level directory or a drive. A route such as `/api/orders` does not match. */
const SYSTEM_PATH =
  /(?<![\w.~/-])(?:\/+(?:home|Users|root|tmp|var|etc|opt|usr|mnt|srv|private|Volumes|Library)\/|[A-Za-z]:[\\/]|\\\\)[^\s`'")]+/g;

/** These account names identify nobody, and are common words in paths and headings. */
const GENERIC_USER_NAMES = new Set(['root', 'home', 'user', 'admin', 'app', 'dev', 'node', 'runner', 'test', 'vscode']);

/** Writes `template` with the data of `map`, and returns the absolute path. Replaces only an earlier export. */
export function exportContextMap(
  analysisHost: AnalysisHost,
  map: ContextMapResult,
  template: string,
  outputPath: string,
): Promise<string> {
  return retryOnConflict(async () => {
    const { host } = analysisHost.createSnapshot();
    const path = host.paths.resolve(expandHome(host, outputPath));
    const data = createMapData(host, map, (text) => redactText(host, map.root, text));
    // A `<` could end the script element.
    const json = JSON.stringify(data).replaceAll('<', '\\u003c');
    const page = template.replace(DATA_TAG, () => DATA_TAG + json);
    await writeToDisk(host, [planExport(host, path, page)]);
    return path;
  });
}

function planExport(host: Host, path: string, text: string): FileOperation {
  if (!host.fs.getKind(path)) return { kind: 'create', path, text };
  const oldText = readEditableText(host, path);
  if (oldText && !oldText.includes(`${DATA_TAG}{`))
    throw new WriteError(path, 'it exists and is not an exported Context Map. Delete it, or choose another name');
  return { kind: 'recode', path, text };
}

/** Removes absolute paths and the user's name from a name or heading. */
function redactText({ paths, home }: Host, root: string, text: string): string {
  const replaceDirectory = (source: string, directory: string, replacement: string) =>
    paths.dirname(directory) === directory ? source : replaceWord(source, directory, replacement);
  const relativeText = replaceDirectory(replaceDirectory(text, root, '.'), home, '~').replace(SYSTEM_PATH, '[path]');
  const userName = paths.basename(home);
  if (userName === '' || GENERIC_USER_NAMES.has(userName.toLowerCase())) return relativeText;
  return replaceWord(relativeText, userName, '[user]');
}

/** Ignores letter case. */
function replaceWord(text: string, word: string, replacement: string): string {
  const pattern = new RegExp(`(?<![\\p{L}\\d])${escapeRegExp(word)}(?![\\p{L}\\d])`, 'giu');
  return text.replace(pattern, replacement);
}
