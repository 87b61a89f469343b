// Splits normalized text into clauses, and classifies the grammatical mood of each.
import { isVerb } from './vocabulary.ts';

export interface Clause {
  /** The label and the leading conditions that apply to the clause, as normalized text. */
  prefix: string;
  /** Normalized text. */
  body: string;
  /** `imperative` includes the first and second person. `statement` is a declarative clause or a fragment. */
  mood: 'imperative' | 'modal' | 'statement';
}

const MAX_LABEL_WORDS = 5;
const LABEL_WITH_DIRECTIVE =
  / (?:never|not|no|avoid|always|must|only|gated|insteadof|over) |^ (?:use|add|be|keep|prefer|i|we|get|stay|stick) /;
const NEGATIVE_LABEL = /^ (?:never|do not|avoid|forbidden|banned|prohibited) $/;
const REASON =
  / (?:because|since|so (?:that|(?:we|they) (?:do not|can))|as it|to (?:avoid|keep|ensure|prevent|reduce|save)|otherwise|even (?:if|when|for|though)|regardless|eg|which) .*/;
const LEADING_CONDITION =
  /^(?:if|when|whenever|before|after|for|in|on|once|while|unless|until|where|at|during|inside|within|as|upon|except|gated$|unprompted$)(?: |$)/;
const CLAUSE_OPENER = /^(?:never|do|always|just|no|must|avoid|only|i|we|it|you|they|that|this|there|gated|may|nobody)$/;
const ADVERBS =
  /^ (?:(?:please|just|auto|then|and|also|first|simply|only|gated|unprompted|instead|so|now|\w+ly(?<!reply|rely|apply)) )*/;
const IMPERATIVE_OPENER = /^(?:always|never|avoid|must|should|may|no|i|we|you|claude)$/;
const MODAL =
  / (?:must|should|always|never|may|can|forbidden|banned|prohibited|required|mandatory|allowed|fine|ok|acceptable|welcome|encouraged|limits) /;
/** In "default exports are banned", the first word is not a verb. */
const COMPOUND_SUBJECT =
  /^ \S+ (?!(?:the|an?|any|all|your|what|if|when|that|sure|it) )(?:(?!if |when |that |you )\S+ ){1,2}(?:is|are|must|should|may|can) /;
const VERBAL_NEGATION = / (?:never|not|avoid) /;
/** Words that make a clause a report, a prediction or a suggestion. */
const NON_DIRECTIVE =
  / (?:was|were|used to|previously|formerly|will|would|might|could|supports?|does not|did|there (?:is|are)|currently|consider|maybe|(?<!use )optional|optionally|either|sometimes|whether|quotation|evaluating|migrating|not just|we used|exists?|is gated) |^ using (?!.* (?:is|are) )|^ (?:(?:gated|unprompted) )?(?:it|they|these|those|that|this (?!project|repo|codebase|team|package|monorepo)\w+) /;
/** In "Use it when: …", the condition follows the clause. */
const DANGLING_PREPOSITION = / (?:when|if|for|in|like|(?<=(?:plan|file|output|results?) )to) $/;
/** The start of a subordinate clause, whose content is not itself demanded. */
export const SUBORDINATOR =
  / (?:if|when|whenever|while|where|before|after|once|unless|until|except|that|how|why|what) /;

/** Keeps a parenthetical that negates or restricts, and removes any other. */
export function resolveParentheses(text: string): string {
  return text.replace(/\( ([^()]*)\) /g, (_, inner: string) => {
    if (/^(?:not|never|do not) /.test(inner)) return `, ${inner}`;
    return /^(?:except|unless|only|for|in|if|when|gated) /.test(inner) ? inner : '';
  });
}

function splitLabel(text: string): { label: string; rest: string } {
  const colonIndex = text.indexOf(' : ');
  const label = text.slice(0, colonIndex + 1);
  const rest = text.slice(colonIndex + 2);
  if (colonIndex < 0 || rest.trim() === '') return { label: ' ', rest: text };
  if (NEGATIVE_LABEL.test(label)) return { label: ' ', rest: ` never${rest}` };
  const isLabel = label.split(' ').length - 2 <= MAX_LABEL_WORDS && !LABEL_WITH_DIRECTIVE.test(label);
  return isLabel || LEADING_CONDITION.test(label.trim()) ? { label, rest } : { label: ' ', rest: text };
}

/** Whether `segment`, which follows `separator`, starts a clause instead of continuing a list in `current`. */
function startsClause(current: string, separator: string, segment: string, remainder: string): boolean {
  const [firstWord = '', secondWord] = ` ${segment} `.replace(ADVERBS, '').trim().split(' ');
  if (separator !== ',' && separator !== 'and') return true;
  // In "it is generated and must not be committed", both predicates have one subject.
  if (/^(?:must|should)$/.test(firstWord) && getMood(current) !== 'imperative') return false;
  if (CLAUSE_OPENER.test(firstWord) || CLAUSE_OPENER.test(segment.split(' ', 1)[0]!)) return true;
  const isNegated = VERBAL_NEGATION.test(current);
  if (/ n?or /.test(remainder) && (isNegated || current.startsWith(' no '))) return false;
  if (isVerb(firstWord)) return !isNegated || separator === ',';
  if (isNegated || secondWord === undefined) return false;
  // "tabs for Go and spaces for YAML", or "no semicolons, single quotes"
  const hasScopes = / (?:for|in) /.test(current) && / (?:for|in) /.test(segment);
  return hasScopes || (separator === ',' && (current.startsWith(' no ') || getMood(current) !== 'imperative'));
}

function getMood(body: string): Clause['mood'] {
  const [firstWord = '', secondWord = ''] = body.replace(ADVERBS, '').split(' ');
  // In "commit messages are short" and "test files live here", the first word is part of the subject.
  const isSubject =
    /^(?:messages?|files|names?|subjects?|is|are|must|should|forbidden|banned)$/.test(secondWord) &&
    !/^(?:name|keep|no|i|we|you)$/.test(firstWord);
  const hasFiniteVerb = isVerb(firstWord) && COMPOUND_SUBJECT.test(body);
  if ((isVerb(firstWord) || IMPERATIVE_OPENER.test(firstWord)) && !isSubject && !hasFiniteVerb) return 'imperative';
  return MODAL.test(body) ? 'modal' : 'statement';
}

/** Inserts the missing comma in "when in doubt ask". */
function separateLeadingCondition(statement: string): string {
  if (!/^ (?:if|when|whenever|before|after|once|in|for) /.test(statement) || statement.includes(' , '))
    return statement;
  const words = statement.split(' ');
  const isMainVerb = (word: string, index: number) =>
    index > 2 &&
    (isVerb(word) || /^(?:always|never)$/.test(word)) &&
    !/^(?:you|i|we|to|the|a|not|every|each)$/.test(words[index - 1]!);
  const verbIndex = words.findIndex(isMainVerb);
  return verbIndex < 0 ? ' ' : words.toSpliced(verbIndex, 0, ',').join(' ');
}

function splitStatement(statement: string, label: string): Clause[] {
  const text = separateLeadingCondition(statement.replace(REASON, ' ')).replace(
    / (?:, |and |but )+(?:not|never) (\S+)/g,
    (match, word: string) => (isVerb(word) && match.includes('never') ? match : ` insteadof ${word}`),
  );
  const parts = text.trim().split(/ (?:, )?(,|and|but|so|then)(?: then)? /);
  const clauses: Clause[] = [];
  let prefix = label;
  let current = '';
  const closeClause = () => {
    if (current) clauses.push({ prefix, body: current, mood: getMood(current) });
    current = '';
  };
  for (let index = 0; index < parts.length; index += 2) {
    const [separator = ';', segment = ''] = [parts[index - 1], parts[index]];
    const isLeading = LEADING_CONDITION.test(segment) && (index + 1 < parts.length || !MODAL.test(` ${segment} `));
    if (!current && (isLeading || (separator === 'and' && prefix !== label))) prefix += `${segment} `;
    else if (!current && segment.startsWith('insteadof ')) continue;
    else if (current && !startsClause(current, separator, segment, ` ${parts.slice(index).join(' ')} `))
      current += `${separator} ${segment} `;
    else {
      closeClause();
      current = ` ${segment} `;
    }
  }
  closeClause();
  return clauses;
}

/** Returns the clauses of a normalized sentence, without reasons, examples, reports and suggestions. */
export function parseClauses(normalizedText: string): Clause[] {
  const { label, rest } = splitLabel(
    resolveParentheses(normalizedText.replace(/^ : |(?<= ): $/g, ' ').trimEnd() + ' '),
  );
  // The list after "Never run these commands:" is not a new statement.
  return rest
    .replace(/(?<= (?:never|not) [^;:]*): (?:[^,;]+, ){2}.*/, '')
    .split(/(?<= )[;:?](?= )/)
    .flatMap((statement) => splitStatement(statement, label))
    .filter(
      ({ body }) => !DANGLING_PREPOSITION.test(body) && !NON_DIRECTIVE.test(body.split(SUBORDINATOR, 1)[0]! + ' '),
    );
}
