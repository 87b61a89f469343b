// Derives from a pattern the literal text that every match contains. Compiling a regular expression costs far more than
// testing a few substrings, and most patterns never get past this test.

/** Alternatives, each a list of substrings and nested groups that must all be present. */
type Requirement = (string | Requirement)[][];

interface Group {
  requirement: Requirement;
  /** A space precedes whatever follows the group. */
  endsAtWordStart: boolean;
}

const TOKEN = /\((?:\?<?[=!]|\?:|\?<value>)?|\)[?*{]?|\||\[[^\]]*\]|\\.|~ |[a-z ]+[?*+]?|./g;

/** Returns the part of a literal that is present in every match, as "rebas" is for `rebase+`. */
function getRequiredPrefix(literal: string): string {
  return literal.replace(/e?\+$|.[?*]$/, '');
}

/** Consumes tokens up to the end of the current group. An optional group requires nothing. */
function parseGroup(tokens: Iterator<string>, startsAtWordStart: boolean): Group {
  const requirement: Requirement = [[]];
  let isAtWordStart = startsAtWordStart;
  let endsAtWordStart = true;
  for (let token = tokens.next(); !token.done; token = tokens.next()) {
    const { value } = token;
    if (value === '|' || value.startsWith(')')) endsAtWordStart &&= isAtWordStart;
    if (value === ')') break;
    if (value.startsWith(')')) return { requirement: [[]], endsAtWordStart: endsAtWordStart && startsAtWordStart };
    if (value === '|') {
      requirement.push([]);
      isAtWordStart = startsAtWordStart;
    } else if (value.startsWith('(')) {
      const group = parseGroup(tokens, isAtWordStart && !/<[=!]/.test(value));
      if (!value.endsWith('!')) requirement.at(-1)!.push(group.requirement);
      if (!/[=!]/.test(value)) isAtWordStart = group.endsAtWordStart;
    } else {
      if (/^ ?[a-z]/.test(value))
        requirement.at(-1)!.push((isAtWordStart && !value.startsWith(' ') ? ' ' : '') + getRequiredPrefix(value));
      isAtWordStart = value.endsWith(' ');
    }
  }
  return { requirement, endsAtWordStart };
}

function isSatisfied(requirement: Requirement, text: string): boolean {
  for (const parts of requirement) if (areAllPresent(parts, text)) return true;
  return false;
}

function areAllPresent(parts: Requirement[number], text: string): boolean {
  for (const part of parts)
    if (!(typeof part === 'string' ? text.includes(part) : isSatisfied(part, text))) return false;
  return true;
}

/** Returns a test that is true for every text that `pattern` matches, and false for most others. */
export function createLiteralTest(pattern: string): (text: string) => boolean {
  const { requirement } = parseGroup((pattern.match(TOKEN) ?? []).values(), true);
  return (text) => isSatisfied(requirement, text);
}
