import { isAbsolute, relative, sep } from 'node:path';
import { styleText } from 'node:util';
import { escapeControlCharacters } from '../common/strings.ts';

type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'blue' | 'magenta';

const SCHEMA_VERSION = 1;

/** JSON.stringify escapes only the C0 controls, and terminals also interpret these. */
const UNESCAPED_CONTROLS = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Escapes control characters in `text` and applies `style`. All untrusted text must pass through this function. */
export function formatText(text: string, style?: Style): string {
  const escaped = escapeControlCharacters(text);
  return style ? styleText(style, escaped) : escaped;
}

/** Returns `path` relative to the working directory, with forward slashes, or unchanged if it is not inside. */
export function formatRelativePath(path: string): string {
  const segments = relative(process.cwd(), path).split(sep);
  const relativePath = segments.join('/');
  return relativePath === '' || segments[0] === '..' || isAbsolute(relativePath) ? path : relativePath;
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Prints `document` with the `schemaVersion` of the command line's JSON output. */
export function printJson(document: object): void {
  printDocument({ schemaVersion: SCHEMA_VERSION, ...document }, omitDisplayFields);
}

export function printDocument(document: object, replacer?: typeof omitDisplayFields): void {
  printLines([JSON.stringify(document, replacer, 2).replace(UNESCAPED_CONTROLS, escapeControlCharacters)]);
}

/** The `display` fields of service results exist for text output, and are not part of the JSON format. */
function omitDisplayFields(key: string, value: unknown): unknown {
  return key === 'display' ? undefined : value;
}
