// Finds the paths, package scripts and build targets that a text assumes to exist.
import { memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { getBlockText, type Block, type Outline } from '../syntax/outline.ts';
import { getBlockFrames, MAX_SENTENCE_LENGTH, removeCodeSpans, splitSentences, type Frame } from './sentences.ts';
import { createLazySet, getFileLanguage, hasCue, splitPhrases, TOOLS } from './vocabulary.ts';

export interface Reference {
  kind: 'path' | 'script' | 'make' | 'just';
  name: string;
  span: Span;
  /** It is a link, a command, or the object of a verb such as "see" or "read". */
  isCited: boolean;
}

const BARE_PATH = '(?:\\./)?[\\w.][\\w.-]{0,60}(?:/[\\w.-]{1,60}){1,8}\\.[a-z]{2,4}(?=[.,;:)]{0,2}(?:[^!-~]|$))';
/** A code span, a link target, or a path in prose. */
const MENTION = new RegExp(
  `\`([^\`\\n]{1,200})\`|\\]\\(([^()\\s]{1,200})\\)|(?<![!-')-~\\u00c0-\\u1fff])(${BARE_PATH})`,
  'g',
);
const LETTER = '\\w\\u00c0-\\u1fff\\u3040-\\ud7ff';
const PATH = new RegExp(`^(?:\\.{1,2}/)*[${LETTER}.][${LETTER}.-]*(?:/[${LETTER}.-]+)*/[${LETTER}.-]*$`);
const PLACEHOLDER =
  /\.\.\.|(?:^|[/_.-])(?:foo|bar|baz|(?<=\/)[abx](?=\/)|x{2,}|y{3,}|n{3,}|my|your|some|path\/to|example|name|nome|naam|thing|new|description)(?:[/_.-]|$)|(?:[Mm]y|[Yy]our|Foo|Xxx)[A-Z.]|N(?:[ao]me|aam)\b|YYYY|NNN|XX|\/\d+$/;
/** Files that each user creates, and that no checkout has. */
const PRIVATE_FILE = /^\.env|\.local\b|^settings\.json$|\.(?:db|sqlite3?|log|tfvars|pem|key)$/;
/** An exported name of a Go package, such as `pkg/store.Client`. */
const QUALIFIED_NAME = /\/[a-z]\w*\.[A-Z]\w+$/;
const EXTENSION_LIST = /^(?:\.\w{1,5}\/)+\.\w{1,5}$/;
const DOMAIN = /^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|app|sh)\//;
/** The file name above a sample file. */
const CAPTION = /^\*{0,2}(?:(?!See |Read |Run |Use |Edit )\w{1,20} )?`[^`]{1,200}`\*{0,2}[:：]\*{0,2}$/;
/** The comment that marks a code block as a sample of right or wrong usage. */
const SAMPLE_MARKER = /^[ \t]{0,8}(?:#|\/\/) ?(?:DO|DON'T|GOOD|BAD|WRONG|CORRECT)\b/m;
const ISO_DATE = /(?<![\w/-])20\d\d-[01]\d-[0-3]\d(?![\w/-])/;
const MAY_HAVE_REFERENCE = /\/|\b(?:npm|pnpm|yarn|bun|make|just) /;
/** With one of these, a command runs in another directory or with another file. */
const OTHER_WORKING_DIRECTORY = /\bcd |--(?:filter|workspace|prefix|cwd|directory|justfile)| -[wFCrf]\b/;

const COMMAND_END = '(?=\\.?(?:[^!-~]|$))';
const COMMON_SCRIPTS = splitPhrases(TOOLS.commonScripts).join('|');
const COMMAND_PATTERNS: Record<Reference['kind'], RegExp> = {
  path: new RegExp(`(?:^|(?<![\\w.-])(?:bash|sh|node|python3?|tsx|ruby) )(?=(?<= )|\\./)(${BARE_PATH})`, 'gm'),
  script: new RegExp(
    `(?<![\\w-])(?:(?:${splitPhrases(TOOLS.scriptRunners).join('|')}) (?!script)([a-z](?:[\\w:-]{0,60}\\w)?)|(?:pnpm|yarn) ([a-z][\\w-]{0,30}:[\\w:-]{0,30}\\w|${COMMON_SCRIPTS})|npm (test))${COMMAND_END}`,
    'g',
  ),
  make: /(?:^[ \t$]{0,8}|&& )make ((?:[a-z]|[A-Z](?=[a-z]))(?:[\w-]{0,60}\w)?)(?=[ \t]*(?:$|#|&&|[A-Z_]+=))/gm,
  just: /(?:^[ \t$]{0,8}|&& )just ((?:[a-z]|[A-Z](?=[a-z]))(?:[\w-]{0,60}\w)?)(?=[ \t]|$)/gm,
};

const getGeneratedDirectories = createLazySet(TOOLS.generatedDirectories);

function isPath(name: string): boolean {
  if (!PATH.test(name) || [PLACEHOLDER, DOMAIN, QUALIFIED_NAME, EXTENSION_LIST].some((pattern) => pattern.test(name)))
    return false;
  const segments = name.split('/').filter((segment) => /[^.]/.test(segment));
  if (segments.some((segment) => getGeneratedDirectories().has(segment) || PRIVATE_FILE.test(segment))) return false;
  // `utils/` alone often names a kind of directory.
  return segments.length > 1 || (segments.length === 1 && !name.endsWith('/'));
}

/** Returns the scripts, targets and script files that shell commands start. */
function findCommandReferences(commands: string, offset: number): Reference[] {
  if (OTHER_WORKING_DIRECTORY.test(commands)) return [];
  return Object.entries(COMMAND_PATTERNS)
    .flatMap(([kind, pattern]) =>
      [...commands.matchAll(pattern)].map((match): Reference => {
        const name = match.slice(1).find(Boolean)!;
        const end = offset + match.index + match[0].length;
        return { kind: kind as Reference['kind'], name, span: { start: end - name.length, end }, isCited: true };
      }),
    )
    .filter(({ kind, name }) => kind !== 'path' || (isPath(name) && getFileLanguage(name) !== undefined));
}

function findMentions(sentence: string, offset: number): Reference[] {
  return [...sentence.matchAll(MENTION)].flatMap(({ 0: mention, 1: code, 2: linkTarget, 3: barePath, index }) => {
    // "React/Next.js" and "a.md/b.md" are not paths.
    if (
      !MAY_HAVE_REFERENCE.test(mention) ||
      (barePath && (/[A-Z]\w*\.js\b|\w\.\w+\//.test(barePath) || !getFileLanguage(barePath)))
    )
      return [];
    const written = code ?? linkTarget ?? barePath!;
    const start = offset + index + mention.indexOf(written);
    const name = written.replace(/(?::\d[\d:-]{0,12}|#[\w-]{0,100})$/, '');
    const isLinkLabel = code !== undefined && sentence.startsWith('](', index + mention.length);
    if (isLinkLabel || !isPath(name)) return findCommandReferences(name, start);
    const isCited = linkTarget !== undefined || hasCue(sentence.slice(0, index), 'usage');
    return { kind: 'path', name, span: { start, end: start + name.length }, isCited };
  });
}

/** Whether prose says that what it names may be absent: it is an example, optional, forbidden or elsewhere. */
function isHypothetical(prose: string): boolean {
  return (['example', 'optional', 'otherRepository'] as const).some((cue) => hasCue(prose, cue));
}

const mentionsAbsence = (prose: string) => hasCue(prose, 'absent') || hasCue(prose, 'negation');

/** Whether the words before a reference need it to exist, as "Run" and "Add routes to" do. */
function requiresExistence(before: string, { name }: Reference): boolean {
  if (!mentionsAbsence(before)) return hasCue(before, 'usage');
  return (
    getFileLanguage(name) !== undefined && /^\W*(?:add|append|adicione|voeg)\b.*\b(?:to|em|ao|aan)\s*$/i.test(before)
  );
}

/** Returns the references of one sentence, and adds the names that it says to create to `createdNames`. */
function findSentenceReferences(sentence: string, offset: number, createdNames: Set<string>): Reference[] {
  const mentions = findMentions(sentence, offset);
  const prose = sentence.replace(MENTION, (mention) => ' '.repeat(mention.length));
  // "npm run the tests" is prose.
  const proseScripts = prose.includes(' run ') ? findCommandReferences(prose, offset) : [];
  const references = [
    ...mentions,
    ...proseScripts.filter(
      ({ kind, name }) => kind === 'script' && (/[:-]/.test(name) || COMMON_SCRIPTS.includes(name)),
    ),
  ];
  if (references.length === 0 || isHypothetical(prose)) return [];
  return references.filter((reference) => {
    const before = prose.slice(0, reference.span.start - offset);
    if (mentionsAbsence(prose) && !requiresExistence(before, reference)) {
      if (hasCue(before.trimEnd().slice(-20), 'creation')) createdNames.add(reference.name);
      return false;
    }
    if (hasCue(prose, 'branch') && reference.kind === 'path' && !/\.\w+$|\/$/.test(reference.name)) return false;
    if (/\binto\s*$/.test(before)) return false;
    // "If `a/b.json` is there" does not assume that it is.
    return !hasCue(before.split(/[,，:：]/).at(-1)!, 'condition');
  });
}

const isHypotheticalFrame = memoizeWeak((frame: Frame): boolean => {
  const prose = removeCodeSpans(frame.text);
  return (
    frame.isExample ||
    frame.isPlanOrHistory ||
    (frame.kind !== 'title' && (mentionsAbsence(prose) || isHypothetical(prose)))
  );
});

/** Whether prose records a past event: it has a date, or a label such as "Origin:". */
function isHistoricalRecord(content: string): boolean {
  const labels = content.match(/^[^:：`\n]{1,30}(?=[:：])/gm) ?? [];
  return ISO_DATE.test(content) || labels.some((label) => hasCue(label, 'planOrHistory'));
}

function findBlockReferences(outline: Outline, block: Block, createdNames: Set<string>): Reference[] {
  const content = getBlockText(outline, block);
  if (!MAY_HAVE_REFERENCE.test(content) || CAPTION.test(content)) return [];
  if (block.kind === 'code')
    return SAMPLE_MARKER.test(content) ? [] : findCommandReferences(content, block.content.start);
  if (isHistoricalRecord(content)) return [];
  return splitSentences(content).flatMap(({ start, end }) => {
    const sentence = content.slice(start, Math.min(end, start + MAX_SENTENCE_LENGTH));
    return MAY_HAVE_REFERENCE.test(sentence)
      ? findSentenceReferences(sentence, block.content.start + start, createdNames)
      : [];
  });
}

/** Returns the references of a file. A file name without a directory could be anywhere, so it is not one. */
export function findReferences(outline: Outline): Reference[] {
  const frames = getBlockFrames(outline);
  const createdNames = new Set<string>();
  let isHypotheticalTable = false;
  const references = outline.blocks.flatMap((block, index) => {
    if (block.header) {
      const columnNames = getBlockText(outline, block).slice(0, MAX_SENTENCE_LENGTH);
      isHypotheticalTable = isHypothetical(columnNames) || hasCue(columnNames, 'absent');
    }
    const frame = frames[index];
    const isSkipped =
      block.kind === 'quote' || block.kind === 'heading' || (block.kind === 'row' && isHypotheticalTable);
    return isSkipped || (frame && isHypotheticalFrame(frame)) ? [] : findBlockReferences(outline, block, createdNames);
  });
  return references.filter(({ name }) => !createdNames.has(name));
}
