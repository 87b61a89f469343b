// Fits the text of rows into a sidebar of the default width. VS Code truncates a row at its end, and reports no width.
import { formatTokenNumber } from '../../../format/size.ts';

/** In pixels: the room for the text of a top-level row with a warning badge, in a 300 px sidebar. */
const TEXT_WIDTH = 218;
const BADGE_WIDTH = 18;
const INDENT_WIDTH = 8;
/** A description has a margin, and a smaller font than a label. */
const DESCRIPTION_MARGIN = 6;
const DESCRIPTION_SCALE = 0.9;
/** Directories are removed from a label until this much of the reason is visible. */
const MAX_RESERVED_WIDTH = 90;
const TRUNCATED_DIRECTORY_LENGTHS = [18, 15, 12, 10, 8, 6, 4];
const SEPARATOR = ' · ';

/** Upper estimates at 13 px in DejaVu Sans, the widest common system font. The first match applies. */
const CHARACTER_WIDTHS: [RegExp, number][] = [
  [/[ijl.,:'/ ·]/, 4.2],
  [/[ftrI()[\]-]/, 5.2],
  [/[cks*_z]/, 7.2],
  [/[mMW@…~%]/, 12.8],
  [/[A-Zw]/, 10],
  [/[\0-\u1fff]/, 8.3],
];
const FULL_WIDTH = 13;

/** Only its directory tells such a file from others. */
const GENERIC_NAME = /^(claude(\.local)?|agents|skill|readme|index)\.md$/i;

/** Shorter forms of a label, in order of preference. */
export interface Abbreviations {
  preferred: string[];
  /** Used only if no preferred form is unique and leaves room for the cost. */
  fallbacks: string[];
}

export interface RowText {
  label: string;
  abbreviations?: Abbreviations;
  /** The row's cost, which is always visible. */
  tokens?: number;
  /** The cost is followed by its unit. */
  isSum?: boolean;
  /** The parts of the description, after the cost. An array has alternatives, of which the first that fits is shown. */
  details?: (string | string[] | false | undefined)[];
}

/** Replaces the `RowText` of each of the sibling `rows` by a label and a description. `depth` is 0 at the top level. */
export function layOutRows<Row extends RowText>(rows: readonly Row[], depth: number) {
  const labelsByForm = new Map<string, Set<string>>();
  for (const { label, abbreviations } of rows) {
    for (const form of [label, ...(abbreviations?.preferred ?? []), ...(abbreviations?.fallbacks ?? [])])
      labelsByForm.set(form, (labelsByForm.get(form) ?? new Set<string>()).add(label));
  }
  const isUnique = (form: string) => labelsByForm.get(form)!.size === 1;
  return rows.map((row) => layOutRow(row, TEXT_WIDTH - depth * INDENT_WIDTH, isUnique));
}

function layOutRow<Row extends RowText>(row: Row, width: number, isUnique: (form: string) => boolean) {
  const { abbreviations, tokens, isSum, details = [], ...rest } = row;
  const cost = tokens === undefined ? undefined : formatTokenNumber(tokens);
  const reasons = details.flatMap((detail) => (detail && detail.length > 0 ? [[detail].flat()] : []));
  const labelWidth = width - (cost === undefined ? 0 : measureDescription(`${cost}…`));
  const reasonWidth = Math.min(measureDescription(reasons[0]?.[0] ?? ''), MAX_RESERVED_WIDTH);
  const name = selectLabel({ label: row.label, abbreviations }, labelWidth, reasonWidth, isUnique);
  // A file name is never shortened, so the cost precedes a name that fills the row.
  const isCostInLabel = cost !== undefined && !isSum && estimateWidth(name) > labelWidth;
  const label = isCostInLabel ? cost + SEPARATOR + name : name;
  const parts = cost === undefined || isCostInLabel ? reasons : [[isSum ? `${cost} tokens` : cost], ...reasons];
  return { ...rest, label, description: joinParts(parts, width + BADGE_WIDTH - estimateWidth(label)) };
}

/** Joins the first alternative of each part that fits in `width`. If none fits, VS Code truncates the last. */
function joinParts(parts: string[][], width: number): string | undefined {
  let description: string | undefined;
  for (const alternatives of parts) {
    const candidates = alternatives.map((text) => (description === undefined ? text : description + SEPARATOR + text));
    description = candidates.find((candidate) => measureDescription(candidate) <= width) ?? candidates.at(-1);
  }
  return description;
}

function selectLabel(row: RowText, width: number, reasonWidth: number, isUnique: (form: string) => boolean): string {
  const preferred = [row.label, ...(row.abbreviations?.preferred.filter(isUnique) ?? [])];
  const shortForms = [preferred.at(-1)!, ...(row.abbreviations?.fallbacks.filter(isUnique) ?? [])];
  return (
    preferred.find((form) => estimateWidth(form) + reasonWidth <= width) ??
    shortForms.find((form) => estimateWidth(form) <= width) ??
    shortForms.reduce((a, b) => (estimateWidth(b) < estimateWidth(a) ? b : a))
  );
}

/** Returns the forms of `path` with fewer or shorter directories. With `keepsRoot`, each starts with the first directory. */
export function abbreviatePath(path: string, keepsRoot = false): Abbreviations {
  const directories = path.split(keepsRoot && path.startsWith('@') ? /(?<!^[^/]*)\/(?!$)/ : /\/(?!$)/);
  const name = directories.pop()!;
  const joinPath = (directory: string, index: number) =>
    `${directory}/${index < directories.length - 1 ? '…/' : ''}${name}`;
  const singles = keepsRoot ? [...directories.entries()].slice(0, 1) : [...directories.entries()].reverse();
  const suffixes = directories
    .map((_, index) => `…/${[...directories.slice(index), name].join('/')}`)
    .filter((suffix) => suffix.length < path.length);
  const isNameEnough = !GENERIC_NAME.test(name) && !name.endsWith('/');
  return {
    preferred: keepsRoot ? [] : [...suffixes, ...(isNameEnough ? [name] : [])],
    fallbacks: singles.flatMap(([index, directory]) => {
      const characters = [...directory];
      const lengths = TRUNCATED_DIRECTORY_LENGTHS.filter((length) => length + 1 < characters.length);
      // Sibling directories usually share a prefix and differ at the end.
      const forms = [directory, ...lengths.map((length) => `…${characters.slice(-length).join('')}`)];
      return forms.map((form) => joinPath(form, index));
    }),
  };
}

function measureDescription(text: string): number {
  return DESCRIPTION_MARGIN + estimateWidth(text) * DESCRIPTION_SCALE;
}

function estimateWidth(text: string): number {
  let width = 0;
  for (const character of text)
    width += CHARACTER_WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? FULL_WIDTH;
  return width;
}
