// Converts a `.claudeignore`, which Claude Code does not read, to deny rules and excludes.
import { applyEdits } from '../common/edits.ts';
import type { Span } from '../common/span.ts';
import { createGitignoreMatcher } from '../syntax/glob-matcher.ts';
import { addJsonItems } from '../syntax/json-edits.ts';
import { getStringsAt } from '../syntax/json.ts';
import { canLoad, type Project } from '../workspace/project.ts';
import { getPackagePatterns, getPathPattern } from './exclude-patterns.ts';
import { createDisabledFix, readEditableText, type Fix } from './fix.ts';
import { createSettingsFix, getSettingsPath } from './settings-file.ts';

export interface IgnorePattern {
  written: string;
  span: Span;
  /** The equivalent pattern from the launch directory. It starts with `/` or `**`, after any `!`. */
  glob: string;
}

const MAX_PATTERNS = 1000;

function parseIgnoreFile({ host, launch }: Project, path: string): IgnorePattern[] {
  const subpath = host.paths.getSubpath(launch.cwd, host.paths.dirname(path));
  const base = subpath ? `/${subpath.replace(/[[\]*?]/g, '\\$&')}` : '';
  const lines = (readEditableText(host, path) ?? '').matchAll(/^[^#\s\p{Cc}](?:[^\p{Cc}]*[^\s\p{Cc}])?(?= *$)/gmu);
  return Array.from(lines.take(MAX_PATTERNS), ({ 0: written, index }) => {
    const [, negation = '', pattern = ''] = /^(!?)(.*)$/s.exec(written)!;
    // As in .gitignore, a slash before the end anchors a pattern to the file's directory.
    const relative = /\/./.test(pattern) ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
    const glob = `${negation}${base}/${relative.replace(/\/$/, '/**')}`.replace(/^(!?)\/(?=\*\*\/)/, '$1');
    return { written, glob, span: { start: index, end: index + written.length } };
  });
}

/** Returns the patterns of the ignore file at `path` that no deny rule enforces. */
export function findUnenforcedPatterns(project: Project, path: string): IgnorePattern[] {
  const { host, launch } = project;
  const rules = new Set(launch.settings.flatMap(({ values }) => getStringsAt(values, 'permissions', 'deny')));
  return parseIgnoreFile(project, path).filter(({ glob }) => {
    const examplePath = host.paths.join(launch.cwd, glob.replaceAll('**/', '').replace(/\*+|\?/g, 'x'));
    return !glob.startsWith('!') && !rules.has(formatDenyRule(glob)) && !launch.findDenyRule(examplePath);
  });
}

/** A negation applies only to rules without a leading `/`, so that is omitted where an inner slash anchors the pattern. */
function formatDenyRule(glob: string): string {
  return `Read(${glob.replace(/^(!?)\/(?=[^/~!][^/]*\/(?!\*\*$))/, '$1')})`;
}

export function convertIgnoreFile(project: Project, path: string): Fix {
  const { host, launch } = project;
  const globs = parseIgnoreFile(project, path).map(({ glob }) => glob);
  const matches = createGitignoreMatcher(globs);
  const isIgnored = (file: string) => {
    const subpath = host.paths.getSubpath(launch.cwd, file);
    return subpath !== undefined && matches(subpath);
  };
  const nestedFiles = project.files
    .filter(canLoad)
    .filter((file) => file.result.layer === 'nested' && isIgnored(file.path));
  const excludes = nestedFiles.flatMap((file) =>
    file.package ? getPackagePatterns(project, file.package, 'project') : getPathPattern(project, file.path, 'project'),
  );
  const title = `Convert to deny rules${excludes.length > 0 ? ' and excludes' : ''} in project settings`;
  const rules = globs.map(formatDenyRule);
  const rootWildcard = rules.find((rule) => /^Read\(\/[^/]*[*?]/.test(rule));
  if (rootWildcard && globs.some((glob) => glob.startsWith('!')))
    return createDisabledFix(title, `Cannot convert the negated patterns: they would not apply to ${rootWildcard}.`);
  const fix = createSettingsFix(
    launch,
    { path: getSettingsPath(launch, 'project'), scope: 'project' },
    title,
    (text) => {
      const withRules = applyEdits(text, addJsonItems(text, ['permissions', 'deny'], rules));
      const newText = applyEdits(withRules, addJsonItems(withRules, ['claudeMdExcludes'], excludes));
      return [{ span: { start: 0, end: text.length }, text: newText }];
    },
  );
  return {
    ...fix,
    isSafe: false,
    needsPreview: true,
    note: 'Claude can no longer read these files, even when you ask it to.',
    mayUnload: (file) => nestedFiles.some((nested) => nested.path === file),
    isResolved: (after) => findUnenforcedPatterns(after, path).length === 0,
  };
}
