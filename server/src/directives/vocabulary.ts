// Typed access to the word lists in data/.
import { memoizeOnce } from '../common/memoize.ts';
import grammar from './data/grammar.json' with { type: 'json' };
import en from './data/languages/en.json' with { type: 'json' };
import nl from './data/languages/nl.json' with { type: 'json' };
import pt from './data/languages/pt.json' with { type: 'json' };
import zh from './data/languages/zh.json' with { type: 'json' };
import tools from './data/tools.json' with { type: 'json' };

/** Phrases separated by commas. */
type PhraseList = string;

/** Maps a canonical phrase to the phrases that it replaces. */
export type PhraseTable = Readonly<Record<string, PhraseList>>;

/** A kind of keyword that classifies a sentence or a heading. */
export type Cue = keyof typeof en.cues;

/** One file in data/languages. docs/directives.md describes the fields. */
export interface Language {
  markers: string;
  cues: Partial<Record<Cue, PhraseList>>;
  rewrites: readonly (readonly string[])[];
  glossary: PhraseTable;
  topicNames: Readonly<Record<string, string>>;
  sentences: Record<keyof typeof en.sentences, string>;
}

/** Rival tools for one job in one ecosystem. */
export interface ToolFamily {
  id: string;
  job: string;
  language: string;
  tools: readonly Tool[];
}

export interface Tool {
  name: string;
  names?: PhraseList;
  /** Names that are also ordinary words, such as "black". */
  ambiguous?: PhraseList;
  /** Names of a tool with several jobs, which count when the sentence names the job. */
  shared?: PhraseList;
  /** A shared name means this job when the sentence names no job. */
  usual?: boolean;
  files?: PhraseList;
  packages?: PhraseList;
}

export const LANGUAGES = { en, pt, nl, zh } satisfies Record<string, Language>;
export const ENGLISH: Language = en;
export const GRAMMAR = grammar;
export const TOOLS = tools;
export const TOOL_FAMILIES: readonly ToolFamily[] = tools.families;

export function splitPhrases(list: PhraseList | undefined): string[] {
  return list ? list.split(', ') : [];
}

/** Returns a function that builds the set on its first call. */
export function createLazySet(list: PhraseList): () => ReadonlySet<string> {
  return memoizeOnce(() => new Set(splitPhrases(list)));
}

/** Maps each listed phrase to its key in `table`. */
export function invertTable(table: PhraseTable): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([key, list]) => splitPhrases(list).map((phrase) => [phrase, key])));
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** Returns a regular expression source that matches any of `phrases`, the longest first. */
export function joinAlternatives(phrases: Iterable<string>): string {
  return [...phrases]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|');
}

export function fillTemplate(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? '');
}

export const HAN_CHARACTER = /[\u4e00-\u9fff]/;

const cuePatterns = new Map<Cue, RegExp>();

/** Whether `text` contains one of the cue's phrases, in any language. */
export function hasCue(text: string, cue: Cue): boolean {
  let pattern = cuePatterns.get(cue);
  if (!pattern) {
    pattern = new RegExp(getCueSource(cue), 'i');
    cuePatterns.set(cue, pattern);
  }
  return pattern.test(text);
}

export function getCueSource(cue: Cue): string {
  const phrases = Object.values<Language>(LANGUAGES).flatMap(({ cues }) => splitPhrases(cues[cue]));
  const spaced = phrases.filter((phrase) => !HAN_CHARACTER.test(phrase));
  const unspaced = phrases.filter((phrase) => HAN_CHARACTER.test(phrase));
  return [`(?<![\\wà-ÿ-])(?:${joinAlternatives(spaced)})(?![\\wà-ÿ-])`, ...unspaced].join('|');
}

const getVerbs = memoizeOnce(() => new Set(GRAMMAR.verbs.split(' ')));

/** Whether `word` is the base form of a listed English verb. */
export function isVerb(word: string | undefined): boolean {
  return word !== undefined && getVerbs().has(word);
}

const getLanguagesByExtension = memoizeOnce(() =>
  invertTable(Object.fromEntries(Object.entries(TOOLS.languages).map(([id, { extensions }]) => [id, extensions]))),
);

/** Returns the programming language of a file name or glob, by its extension. */
export function getFileLanguage(name: string): string | undefined {
  return getLanguagesByExtension().get(/\.(\w+)$/.exec(name)?.[1] ?? '');
}

const getLanguagesByName = memoizeOnce(() =>
  invertTable(Object.fromEntries(Object.entries(TOOLS.languages).map(([id, { names }]) => [id, names]))),
);

/** Returns the programming language that a lower-case word names. */
export function getNamedLanguage(word: string): string | undefined {
  return getLanguagesByName().get(word) ?? (/^\*?\./.test(word) ? getFileLanguage(word) : undefined);
}
