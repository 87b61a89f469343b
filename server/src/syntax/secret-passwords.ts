// Finds passwords, which have no format of their own, by the text in front of them.
import type { Span } from '../common/span.ts';

export interface Password extends Span {
  value: string;
  isQuoted: boolean;
}

const KEY_NAME = [
  String.raw`pass(?:word|wd|phrase)|(?:db|sql|redis|smtp|mail|auth|admin|user)_pass|pwd|secret|(?<!PublicKey)token`,
  String.raw`(?:api|access|secret|account)[_-]?key|api key`,
  // These hold a key's name or path as often as a key.
  String.raw`(?:private|master|encryption)[_-]?key(?=\W{1,20}[\w+/=]{32})`,
].join('|');
/** An assignment, a bold label in Markdown, PHP's `define`, an XML attribute, or an element's text. */
const ASSIGNMENT_OPERATOR = String.raw`["']? {0,9}[:=]>? {0,9}|(?:\*\*:|:\*\*) |(?<=define\( ?["']\w{1,40})["'], ?|" value=|>`;
const ASSIGNMENT = new RegExp(
  String.raw`(?:(?:${KEY_NAME})(?:${ASSIGNMENT_OPERATOR})|--[\w-]{0,20}(?:${KEY_NAME})(?: |",\s{0,20})|\bBearer |\bAuthorization["']?: ["']?Basic )(["'\x60]?)((?:(?!</)[^\s"'\x60;,]){8,2000})`,
  'gi',
);
const URL_PASSWORD = /:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})(?=@)/g;
const PLACEHOLDER = /(.)\1{5}|example|sample|dummy|fake|test|change|your|xxx|pass(?:word|wd)|secret|token/i;

/** Returns the values that are assigned to a credential's name or are in a URL, unless they look like placeholders. */
export function findPasswords(text: string): Password[] {
  return [
    ...text.matchAll(ASSIGNMENT).map((match) => ({ ...getValueSpan(match), value: match[2]!, isQuoted: !!match[1] })),
    ...text.matchAll(URL_PASSWORD).map((match) => ({ ...getValueSpan(match), value: match[1]!, isQuoted: true })),
  ].filter(isLiteralPassword);
}

/** Returns false for a word, a version, a path, an expression or the name of a variable. */
function isLiteralPassword({ value, isQuoted }: Password): boolean {
  const isName = /^v?\d+\.\d|^\w+:|^[a-z\d]+(?:[.-][a-z\d]{1,12})+$/.test(value);
  const isPathOrRoute = /[/|#]/.test(value) && /^[a-z]+\d{0,4}(?:[_/|:#.-][a-z]+\d{0,4}|:\d+)+$/.test(value);
  const isPropertyAccess = !isQuoted && /^(?:[a-z]+\.)+\w+[!),;]*$/.test(value);
  // A long generated key can contain a parenthesis too.
  const isCode = /[{[<]|\$\(.*\)$/.test(value) || (value.includes('(') && !(isQuoted && value.length >= 32));
  // Without quotes, punctuation starts a YAML tag, an alias or a variable.
  const hasLiteralStart = (isQuoted ? /^(?:[\w+!*&^?=]|[#@%](?![\da-f]+$|\w+[%/]))/i : /^[\w+]/).test(value);
  const isGenerated = value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value);
  return (
    hasLiteralStart &&
    isGenerated &&
    !(isName || isPathOrRoute || isPropertyAccess || isCode || PLACEHOLDER.test(value))
  );
}

const ARGUMENT_PREFIX = [
  String.raw`\b(?:bearer|authorization: (?:basic|token)) (?=[\w.~+/-]{12})`,
  String.raw`(?: -u| --user)[ =]["']?[^\s:]{1,100}:`,
  String.raw` --[\w-]{0,20}(?:password|token|secret|api-key)[ =]`,
  String.raw` -p(?=\w{0,100}\d)`,
  String.raw`(?:\w(?:password|secret|token|_key)|[?&](?:key|token))=`,
  String.raw`\b(?:x-[\w-]{0,20}(?:key|token|secret)|api-?key|private-token): ?`,
].join('|');
const CREDENTIAL_ARGUMENT = new RegExp(String.raw`(?:${ARGUMENT_PREFIX})["']?([^\s\x60"'”$<]{6,})`, 'gi');

/** Returns every value in a credential's position in a command or a URL, even if it looks like a placeholder. */
export function findCredentialArguments(text: string): Span[] {
  return [...text.matchAll(URL_PASSWORD), ...text.matchAll(CREDENTIAL_ARGUMENT)].map(getValueSpan);
}

/** Returns the values of `findCredentialArguments` that look generated. */
export function findLiteralCredentialArguments(text: string): Span[] {
  return findCredentialArguments(text).filter((span) =>
    isLiteralPassword({ ...span, value: text.slice(span.start, span.end), isQuoted: false }),
  );
}

/** Each pattern of this file ends with a group that captures the value. */
function getValueSpan(match: RegExpExecArray): Span {
  const end = match.index + match[0].length;
  return { start: end - match.at(-1)!.length, end };
}
