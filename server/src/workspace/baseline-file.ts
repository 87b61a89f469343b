// The format of the baseline file, which lists the findings that a project has accepted.
import * as v from 'valibot';
import { findJsonSyntaxProblems } from '../claude-code/settings-problems.ts';
import { MAX_JSON_BYTES } from '../common/limits.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { getJsonSpan } from '../syntax/json-edits.ts';
import { decodeJsonText, parseJsonContent } from '../syntax/json.ts';
import type { FileContent } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { LEVELS } from './configuration-schema.ts';

export const BASELINE_NAME = '.effective-context-baseline.json';
const BASELINE_VERSION = 1;

const stringSchema = v.string('must be a string');
const getObjectMessage = ({ expected }: v.ObjectIssue) => (expected === 'Object' ? 'must be an object' : 'is missing');

const entrySchema = v.object(
  {
    /** The real path, relative to the root. */
    path: stringSchema,
    code: stringSchema,
    severity: v.picklist(LEVELS, 'must be a severity'),
    /** For reviewers. It is not compared. */
    message: v.optional(stringSchema),
    fingerprint: stringSchema,
    /** The accepted values of a report's `tokenCounts`. */
    tokens: v.optional(v.record(v.string(), v.number('must be a number'), 'must be an object')),
  },
  getObjectMessage,
);

const baselineSchema = v.object(
  {
    version: v.literal(
      BASELINE_VERSION,
      `must be ${BASELINE_VERSION}; a later version needs a newer Effective Context`,
    ),
    findings: v.array(entrySchema, 'must be a list'),
  },
  getObjectMessage,
);

export type BaselineEntry = v.InferOutput<typeof entrySchema>;

export interface Baseline {
  /** Empty if the file is missing or has an error. */
  entries: readonly BaselineEntry[];
  /** `problem` is a clause such as "it has a trailing comma". */
  error?: { span: Span; problem: string };
}

const EMPTY_BASELINE: Baseline = { entries: [] };

export function loadBaseline({ fs, paths }: Host, root: string): Baseline {
  const content = fs.readFile(paths.joinName(root, BASELINE_NAME), MAX_JSON_BYTES);
  if (!content.problem) return parseBaseline(content);
  if (content.problem === 'missing') return EMPTY_BASELINE;
  return createInvalidBaseline({ start: 0, end: 0 }, 'it is not a regular, readable file of at most 64 MiB');
}

/** Returns the file's text. The order depends neither on line numbers nor on the locale. */
export function formatBaseline(entries: readonly BaselineEntry[]): string {
  const getSortKey = ({ path, code, fingerprint }: BaselineEntry) => [path, code, fingerprint].join('\0');
  const findings = entries.toSorted((a, b) => (getSortKey(a) < getSortKey(b) ? -1 : 1));
  return `${JSON.stringify({ version: BASELINE_VERSION, findings }, undefined, 2)}\n`;
}

const parseBaseline = memoizeWeak((content: FileContent): Baseline => {
  const text = decodeJsonText(content);
  if (text.trim() === '') return EMPTY_BASELINE;
  const json = parseJsonContent(content);
  if (json === undefined) {
    const marker = /^<{7}.*/m.exec(text);
    if (marker)
      return createInvalidBaseline(
        { start: marker.index, end: marker.index + marker[0].length },
        'it has a merge conflict',
      );
    const { span, description: what } = findJsonSyntaxProblems(text)[0]!;
    return createInvalidBaseline(span, `it has ${what}`);
  }
  const result = v.safeParse(baselineSchema, json, { abortEarly: true });
  if (result.success) return { entries: result.output.findings };
  const [{ path = [], message }] = result.issues;
  const keys = path.map(({ key }) => key as string | number);
  return createInvalidBaseline(getJsonSpan(text, keys), `${keys.join('.') || 'it'} ${message}`);
});

function createInvalidBaseline(span: Span, problem: string): Baseline {
  return { entries: [], error: { span, problem } };
}
