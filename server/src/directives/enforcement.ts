// Finds prohibitions that a permission rule or a hook can enforce.
import { memoizeOnce } from '../common/memoize.ts';
import { getBlockText } from '../syntax/outline.ts';
import { isUnderProhibition } from './polarity.ts';
import { parseClauses } from './clauses.ts';
import { normalizeIdioms, normalizeText } from './language.ts';
import { getFrames, isNeutralWord } from './restrictions.ts';
import { MAX_SENTENCE_LENGTH, type Directive } from './sentences.ts';
import { createLazySet, hasCue, joinAlternatives, splitPhrases, TOOLS } from './vocabulary.ts';

export interface Enforcement {
  action: 'run' | 'read';
  /** The commands or paths. `denyRule` is set if a rule in `permissions.deny` would forbid exactly the same. */
  targets: { written: string; denyRule?: string }[];
}

const getPrograms = createLazySet(TOOLS.commands);
const getCodeObjects = createLazySet(TOOLS.codeObjects);
const getSecretFileNames = createLazySet(TOOLS.secretFiles);

/** A command outside a code span: a known program with subcommands or flags. */
const getBareCommandPattern = memoizeOnce(
  () =>
    new RegExp(
      `(?<![\\w./-])(?:${joinAlternatives(splitPhrases(TOOLS.commands))})(?: [a-z][\\w:-]*){0,2}(?: --?[a-z][\\w-]*)*`,
      'g',
    ),
);
/** Programs whose names are also words that follow "don't". */
const AMBIGUOUS_PROGRAM = /^(?:just|make|go|task) /;
/** A negation after a dash or a comma contrasts two tools, as in "It installs with curl — never `git clone`". */
const CONTRAST = /\S+ \S+ \S+(?:,| [-–—]+) (?:never|not) `/;
const CODE_SPAN_OR_DOTFILE = /`([^`]+)`|(?<![!-~])\.env\b[\w.*]*?(?=\.?(?:[^!-~]|[,;]|$))/g;
/** The targets are replaced with `ref0`, `ref1` and so on before this is matched. */
const PROHIBITION =
  /^ (?:gated )?(?:you |claude )?(?:must |should |do )?(?:never|not) (?:(run|running|execute|use|read|open|access)(?: (?:,|or) (?:edit|modify|commit|print|write|read|run))* )?(?:(?:the|a|any|files?|command|anything|in|contents of) )*((?:ref\d+ (?:files? |, |or |and )*)+)(.*)/;
const PRODUCTION_PROHIBITION =
  /^ (?:do )?(?:never|not) run (?:\S+ ){1,3}(?:against|on|in) (?:the )?prod(?:uction)? (?:database )?$/;
/** The text after the target, when it still forbids the whole action in some cases. */
const ENFORCEABLE_CONDITION =
  /^(?:(?:gated|yourself|automatically|here|ever) )*(?:(?:on|against|to) (?:the )?(?:main|master|prod|production)\b.*)?$/;
const SHELL_WORD = /(?:"[^"]*"?|'[^']*'?|[^\s"']+)+/g;

/** Returns a command without the values of its arguments, which may be secrets. */
export function removeArgumentValues(command: string): string {
  const words = command.match(SHELL_WORD) ?? [];
  const programIndex = words.findIndex((word) => !/^\w+=/.test(word));
  const [program = '', ...rest] = programIndex < 0 ? [] : words.slice(programIndex);
  const subcommandCount = rest.findIndex((word) => !/^[a-z][a-z:-]*$/.test(word));
  const subcommands = rest.slice(0, Math.min(3, subcommandCount < 0 ? rest.length : subcommandCount));
  const flags = rest.flatMap((word) => /^--[a-z][a-z-]*|^(?:-[a-zA-Z]{1,3}|--|\.)$|^-[a-zA-Z]/.exec(word)?.[0] ?? []);
  return [program.replace(/["']/g, ''), ...subcommands, ...flags].join(' ');
}

function isKnownCommand(text: string): boolean {
  return getPrograms().has(text.split(' ', 1)[0]!) || /^\.\/|^\S+\.sh(?: |$)/.test(text);
}

function isRunnable(text: string): boolean {
  return (
    isKnownCommand(text) ||
    /^[\w./-]+\.(?:py|rb|[cm]?[jt]s|php|ps1)(?: |$)|^[a-z][\w-]*(?: [\w:-]+)* --?[a-z]/.test(text)
  );
}

function isFilePath(text: string): boolean {
  // `/api/orders` is a route, and `process.env` is code.
  if (/\s|^\/(?!(?:etc|var|home|root)\/)[^.]*$/.test(text) || getCodeObjects().has(text.split('.', 1)[0]!))
    return false;
  return (
    getSecretFileNames().has(text) ||
    /\/|^\*?\.(?:env|npmrc|netrc|pem|key)|\w\.(?:env|pem|key|lock|log|csv|db|sqlite|tfstate|tfvars|json|ya?ml)$/.test(
      text,
    )
  );
}

/** Wraps a command that is written as prose in a code span. It ends before the first function word. */
function markBareCommands(text: string): string {
  if (text.includes('`')) return text;
  return text.replace(getBareCommandPattern(), (match: string, offset: number) => {
    const words = match.split(' ');
    if (AMBIGUOUS_PROGRAM.test(match) && !/\b(?:run|execute) $/i.test(text.slice(0, offset))) return match;
    const proseIndex = words.findIndex(
      (word, index) =>
        index > 0 && !/^(?:-|apply$)/.test(word) && (isNeutralWord(word) || /[^s]s$|^(?:against|uit)$/.test(word)),
    );
    const length = proseIndex < 0 ? words.length : proseIndex;
    return length < 2 ? match : [`\`${words.slice(0, length).join(' ')}\``, ...words.slice(length)].join(' ');
  });
}

function createDenyRule(action: Enforcement['action'], target: string): string | undefined {
  if (action === 'run')
    return isKnownCommand(target) && removeArgumentValues(target) === target ? `Bash(${target} *)` : undefined;
  if (!/^(?:~\/)?[\w.*][\w.*/-]*$/.test(target) || target.includes('..')) return undefined;
  const pattern = target.endsWith('/') ? `${target}**` : target;
  const isAnchored = target.slice(0, -1).includes('/') && !/^[~*]|^\.\//.test(target);
  return `Read(${isAnchored ? './' : ''}${pattern})`;
}

/** In "Don't run `pytest`. Run `pytest tests/unit`.", a rule for the first command would deny the second. */
function allowsVariant({ outline, block }: Directive, target: string, targets: readonly string[]): boolean {
  const parts = getBlockText(outline, block).slice(0, MAX_SENTENCE_LENGTH).split('`');
  const prefix = /\*|\/$/.test(target) ? target.replace(/\*.*/, '') : `${target} `;
  const isAllowed = (code: string, index: number) =>
    index % 2 === 1 && code.startsWith(prefix) && !targets.includes(code) && !hasCue(parts[index - 1]!, 'example');
  return prefix !== '' && parts.some(isAllowed);
}

function selectTargets(verb: string | undefined, names: string[]): { action: Enforcement['action']; names: string[] } {
  if (verb === 'read' || verb === 'open' || verb === 'access')
    return { action: 'read', names: names.filter(isFilePath) };
  if (verb !== 'use' && verb !== undefined) return { action: 'run', names: names.filter(isRunnable) };
  // "Don't use `npm install`" chooses a tool, and names no danger.
  const isDangerous = (name: string) =>
    isKnownCommand(name) && name.includes(' ') && !/^(?:npm|npx|pnpm|yarn|bun|pip|uv|poetry|python3?|node) /.test(name);
  return { action: 'run', names: names.filter(isDangerous) };
}

/** Returns the "never run" or "never read" that `directive` states, if a setting can enforce it. */
export function findEnforcement(directive: Directive): Enforcement | undefined {
  const text = directive.text.slice(0, MAX_SENTENCE_LENGTH);
  const isUnderBan = isUnderProhibition(directive);
  if (!isUnderBan && !hasCue(text, 'negation')) return undefined;
  const references: string[] = [];
  const masked = markBareCommands(text).replace(
    CODE_SPAN_OR_DOTFILE,
    (match, code?: string) => ` ref${references.push((code ?? match).trim()) - 1} `,
  );
  if (!references.some((name) => isRunnable(name) || isFilePath(name)) && !text.includes('produ')) return undefined;

  const clauses = parseClauses(normalizeIdioms(normalizeText(masked, directive.outline)));
  for (const [index, { prefix, body }] of clauses.entries()) {
    const clauseText = isUnderBan && index === 0 && !/ (?:never|not) /.test(body) ? ` never${body}` : body;
    if (PRODUCTION_PROHIBITION.test(clauseText)) return { action: 'run', targets: [] };
    const [, verb, list, condition] = PROHIBITION.exec(clauseText) ?? [];
    if (list === undefined || !ENFORCEABLE_CONDITION.test(condition!)) continue;
    if (verb === undefined && (index > 0 || CONTRAST.test(text))) continue;
    const isConditional = (words: string) => /^ (?:if|when|while|in|for|on|before|after|during) /.test(words);
    if (
      isConditional(prefix) ||
      getFrames(directive).some((frame) => frame.kind !== 'title' && hasCue(frame.text, 'condition'))
    )
      continue;
    const { action, names } = selectTargets(
      verb,
      list.match(/\d+/g)!.map((number) => references[Number(number)] ?? ''),
    );
    // A prohibition with an allowed variant is advice on usage, which a deny rule cannot express.
    // So is a prohibition of an output filter, as in `npm test | tail`.
    const targets = names.filter(
      (name) => !allowsVariant(directive, name, names) && !/\| *(?:tail|head|grep|less)\b/.test(name),
    );
    const isUnconditional = condition === '' && !clauseText.includes(' gated ');
    if (targets.length > 0)
      return {
        action,
        targets: targets.map((written) => ({
          written,
          denyRule: isUnconditional ? createDenyRule(action, written) : undefined,
        })),
      };
  }
  return undefined;
}
