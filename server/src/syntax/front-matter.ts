import type { Span } from '../common/span.ts';
import { MAX_FRONT_MATTER_CHARACTERS } from '../common/limits.ts';
import { parseYamlFields, type YamlField } from './yaml-fields.ts';

export interface FrontMatter {
  /** From the opening dashes to the start of the body. */
  span: Span;
  yaml: Span;
  /** Top-level keys, with offsets into the file. None when the YAML is broken. */
  fields: YamlField[];
  broken?: { message: string; offset: number };
  tooComplex?: boolean;
}

/** Parses front matter as Claude Code does: it ends at the next `---`, even in the middle of a line. */
export function parseFrontMatter(text: string): FrontMatter | undefined {
  if (!text.startsWith('---')) return undefined;
  const start = text.lastIndexOf('\n', skipWhitespace(text, 3) - 1) + 1;
  const end = start === 0 ? -1 : text.indexOf('---', start);
  if (end < 0) return undefined;
  const spans = { span: { start: 0, end: skipWhitespace(text, end + 3) }, yaml: { start, end } };
  const parsed = end - start > MAX_FRONT_MATTER_CHARACTERS ? undefined : parseYamlFields(text.slice(start, end), start);
  return { ...spans, ...(parsed ?? { fields: [], tooComplex: true }) };
}

function skipWhitespace(text: string, from: number): number {
  const space = /\s*/y;
  space.lastIndex = from;
  space.test(text);
  return space.lastIndex;
}
