// Finds keys whose format identifies them: issuers' tokens and PEM private keys.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { getMatchSpans, type Span } from '../common/span.ts';
import { memoizeOnce } from '../common/memoize.ts';

/**
 * Token prefixes, with the minimum number of characters that follow. These cover the formats that secretlint lacks,
 * and the most common ones at any length, since secretlint requires the exact length.
 */
const TOKEN_PREFIXES = {
  'sk-(?:ant|proj|svcacct|admin|or-v1)-': 20,
  'sk-(?=[A-Za-z\\d]{32})': 32,
  'gh[pousr]_': 30,
  github_pat_: 30,
  'glpat-': 20,
  'GOCSPX-': 20,
  AIza: 35,
  'npm_(?=[A-Za-z\\d]{30})': 30,
  'hf_(?=[A-Za-z\\d]{30})': 30,
  'pypi-(?=AgE)': 50,
  'do[por]_v1_': 40,
  'xox[abpr]-(?=\\d)': 20,
  '[sr]k_live_': 20,
  'whsec_(?=[A-Za-z\\d]{24})': 24,
  'A[KS]IA(?=[A-Z\\d]{6})': 16,
};

function createTokenPattern(flags: string, maxRequiredLength = Infinity): RegExp {
  const alternatives = Object.entries(TOKEN_PREFIXES).map(
    ([prefix, minLength]) => `${prefix}[\\w-]{${Math.min(minLength, maxRequiredLength)},}`,
  );
  return new RegExp(`(?<![A-Za-z\\d])(?:${alternatives.join('|')})`, flags);
}

const TOKEN = createTokenPattern('g');
const PARTIAL_TOKEN = createTokenPattern('gi', 6);
/** A shorter one is a placeholder such as `sk-ant-api03-...`, or too short to reveal the token. */
const MIN_TRUNCATED_LENGTH = 20;
const JSON_WEB_TOKEN = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g;
/** The header, the optional fields of an encrypted key, and the Base64 lines, which may be quoted or escaped. */
const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:(?:[\s>]|\\[rn]){1,40}[\w-]{1,20}: [^\n\\]{1,100}){0,4}(?:[\s>"',]|\\[rn]){0,40}[\w+/]{20}(?:(?!-----)[^`]){0,20000}/g;

export function findKeys(text: string): Span[] {
  const patterns = text.includes('PRIVATE KEY') ? [TOKEN, JSON_WEB_TOKEN, PRIVATE_KEY] : [TOKEN, JSON_WEB_TOKEN];
  return [...patterns.flatMap((pattern) => getMatchSpans(text, pattern)), ...runSecretlint(text)];
}

/** Finds tokens in a quotation, which may be truncated or in lower case. */
export function findPartialKeys(text: string): Span[] {
  return getMatchSpans(text, PARTIAL_TOKEN);
}

/** Finds tokens that end at an ellipsis, as in a truncated skill description. */
export function findTruncatedKeys(text: string): Span[] {
  return findPartialKeys(text).filter(
    ({ start, end }) => end - start >= MIN_TRUNCATED_LENGTH && ['…', '...'].some((mark) => text.startsWith(mark, end)),
  );
}

export function containsPrivateKey(text: string): boolean {
  return text.includes('PRIVATE KEY') && text.search(PRIVATE_KEY) >= 0;
}

/** These rules need a file on disk, report whole URLs and placeholders, or let a comment in the text disable scanning. */
const UNUSED_RULES = /-rule-(?:aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;
/** Every token has a long run with upper and lower case or with digits. Most instruction files have none. */
const TOKEN_CANDIDATE = /(?<![A-Za-z\d])(?=[a-z]*[A-Z\d])[A-Za-z\d]{16}|_pat_|figd_/;
/** The prefixes of secretlint's tokens. Its patterns are slow to compile, so they run only on a text that has one. */
export const SECRETLINT_PREFIX =
  /(?:(?:npm|gsk|hf|lin_api|ntn|shp\w\w|k_live|k_test|gh\w|_pat|glc|glsa|ops|vc\w|figd|cf\w\w?)_|(?:sk|glpat|tskey)-|hv\w\.|dapi)[\w+/=.-]{20}|SG\.\w+\.|ghs_|x(?:ox\w|app)-|hooks\.slack/i;

/** The part of secretlint's rule interface that its token rules use. `@secretlint/core` runs them only asynchronously. */
interface SynchronousRule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(problem: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

const getSecretlintRules = memoizeOnce(() =>
  (rules as unknown as SynchronousRule[]).filter(({ meta }) => !UNUSED_RULES.test(meta.id)),
);

function runSecretlint(content: string): Span[] {
  if (!SECRETLINT_PREFIX.test(content) || !TOKEN_CANDIDATE.test(content)) return [];
  const spans: Span[] = [];
  const context = {
    createTranslator: () => () => {},
    report: ({ range: [start, end] }: { range: [number, number] }) => void spans.push({ start, end }),
  };
  for (const rule of getSecretlintRules()) rule.create(context, {}).file({ content, filePath: 'text.md' });
  return spans;
}
