// The part of `pattern-matches-nothing` that checks negated patterns.
import { findMatchingFiles } from '../analysis/pattern-matches.ts';
import { editFile, type Fix } from '../fixes/fix.ts';
import { replacePattern } from '../fixes/path-syntax.ts';
import { compilePatterns, type PathPattern } from '../syntax/path-scope.ts';
import type { Project } from '../workspace/project.ts';
import type { Report } from './rule.ts';
import { findScope, type ScopedFile } from './scoped-files.ts';

export const NEGATION_MESSAGES = {
  onlyNegations: '{{pattern}} excludes nothing: no other pattern includes a file, so this {{kind}} never loads.',
  negationFirst:
    '{{pattern}} excludes nothing: the last matching pattern wins. Move it after the patterns that it limits.',
  negationOverridden: '{{pattern}} excludes nothing: the later pattern {{laterPattern}} includes {{path}} again.',
  negationOfDirectory:
    '{{pattern}} excludes nothing: {{path}} still matches. As in .gitignore, a negation cannot undo the match of a parent directory, and a negated directory does not exclude the files in it.',
  unquotedNegation: '{{pattern}} excludes nothing: without quotes, YAML parses it as a tag.',
};

type NegationReport = Report<keyof typeof NEGATION_MESSAGES>;
type Replacement = [oldPattern: PathPattern, newPattern: string];

const MAX_SAMPLED_FILES = 200;

export function isNegated({ written }: PathPattern): boolean {
  return written.startsWith('!');
}

export function checkNegatedPattern(project: Project, file: ScopedFile, negation: PathPattern): NegationReport[] {
  const { kind, scope } = file;
  const { written: pattern, span } = negation;
  if (scope.patterns.every(isNegated)) return [{ span, messageId: 'onlyNegations', data: { pattern, kind } }];
  const index = scope.patterns.indexOf(negation);
  const inclusions = scope.patterns.slice(0, index).filter((other) => !isNegated(other));
  if (inclusions.length === 0) return [{ span, messageId: 'negationFirst', data: { pattern } }];

  const includedPaths = sampleNegatedFiles(project, file, negation).filter((sample) =>
    inclusions.some((inclusion) => inclusion.matches(sample)),
  );
  const [path] = includedPaths;
  if (!path || !includedPaths.every((sample) => scope.matches(sample))) return [];
  const laterPattern = scope.patterns.slice(index).find((other) => other.matches(path))?.written;
  if (laterPattern) return [{ span, messageId: 'negationOverridden', data: { pattern, laterPattern, path } }];
  const matchingInclusions = inclusions.filter((inclusion) => inclusion.matches(path));
  const fixes = () => createFileOnlyFixes(file, negation, matchingInclusions, path);
  return [{ span, messageId: 'negationOfDirectory', data: { pattern, path }, fixes }];
}

/** Returns files that `negation` names. If none exists, returns a hypothetical one. */
function sampleNegatedFiles(project: Project, { directory }: ScopedFile, { written }: PathPattern): string[] {
  const positive = compilePatterns(written.slice(1));
  const files = findMatchingFiles(project, directory, positive, MAX_SAMPLED_FILES) ?? [];
  const example = written
    .replace(/^!\/?/, '')
    .replace(/\/(?:\*\*)?$/, '/*')
    .replaceAll('**/', '')
    .replace(/\*+/g, 'file');
  return files.length === 0 && positive.matches(example) ? [example] : files;
}

/** Rewrites the patterns to match files instead of directories, so that the negation can exclude `samplePath`. */
function createFileOnlyFixes(
  { path, source }: ScopedFile,
  negation: PathPattern,
  inclusions: PathPattern[],
  samplePath: string,
): Fix[] {
  const negationReplacement: Replacement = [negation, negation.written.replace(/\/(?:\*\*)?$/, '/**/*')];
  const alternatives: Replacement[][] = [[negationReplacement]];
  const recursiveMatch = inclusions.length === 1 && /^(.*\/)?\*\*(?:\/\*)?$/.exec(inclusions[0]!.written);
  if (recursiveMatch) alternatives.push([[inclusions[0]!, `${recursiveMatch[1] ?? ''}**/*.*`], negationReplacement]);
  return alternatives.map((alternative) => {
    const replacements = alternative.filter(([oldPattern, newPattern]) => oldPattern.written !== newPattern);
    const edits = replacements.map(([oldPattern, newPattern]) => replacePattern(source, oldPattern, [newPattern]));
    return {
      title: `Change to ${replacements.map(([, newPattern]) => newPattern).join(' and ')}`,
      changes: editFile(path, ...edits),
      isResolved: (after) => findScope(after, path)?.matches(samplePath) === false,
    };
  });
}

/** YAML parses an unquoted `!name` as a tag, so it is not among the scope's patterns. */
export function checkUnquotedNegations({ path, source, frontMatter }: ScopedFile): NegationReport[] {
  const yaml = source.slice(0, frontMatter?.yaml.end);
  return Array.from(yaml.matchAll(/(?<=^[ \t]{0,20}- )![^\s#]+(?=[ \t]*(?:#|$))/gm), ({ 0: pattern, index }) => {
    const span = { start: index, end: index + pattern.length };
    const changes = editFile(path, { span, text: JSON.stringify(pattern) });
    return {
      span,
      messageId: 'unquotedNegation',
      data: { pattern },
      fixes: () => [{ title: 'Add quotes', changes, isSafe: true }],
    };
  });
}
