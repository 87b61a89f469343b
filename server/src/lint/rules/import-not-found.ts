import { isInContextWith } from '../../analysis/imports.ts';
import { getWildcardDirectory, isTemplate } from '../../claude-code/author-intent.ts';
import { isIgnoredByGit } from '../../claude-code/git-ignore.ts';
import { truncateText } from '../../common/strings.ts';
import { createLoadCheck, editFile, type Fix } from '../../fixes/fix.ts';
import { importMarkdownFiles, isInNegatedSentence, listMarkdownFiles, replaceImport } from '../../fixes/imports.ts';
import { formatImport } from '../../fixes/path-syntax.ts';
import { formatPath } from '../../format/load-result.ts';
import type { LoadedProjectFile, Project } from '../../workspace/project.ts';
import { getImportFailures, isHiddenTarget, isUnverifiableImport, type MissingImport } from '../import-failures.ts';
import { defineRule, type Report } from '../rule.ts';

const messages = {
  missing: 'Cannot resolve {{import}}: {{path}} does not exist, so Claude Code ignores this import.{{advice}}',
  outsideRepository: 'Cannot resolve {{import}}: the path leads outside the repository.{{advice}}',
  wildcard: 'Cannot resolve {{import}}: imports do not support wildcards, so Claude Code ignores this one.',
};
type ImportReport = Report<keyof typeof messages>;

export const importNotFound = defineRule({
  meta: {
    code: 'import-not-found',
    severity: 'warning',
    summary: 'An import names a file that does not exist.',
    help: `Claude Code ignores such an import and reports no error. The usual cause is a path relative to the repository root: imports are relative to the importing file's directory. \`@docs/*.md\` is reported too, because imports do not support wildcards.

Handles, email addresses, decorators and \`@scope/package\` are not reported. Neither are \`*.local.md\`, git-ignored files and packages that are not installed. The finding is info if the file loads anyway, or if the import is in a \`templates\` or \`fixtures\` directory.

Fix: use the suggested path. \`--fix\` does so if only the base directory, the letter case or \`.md\` was wrong.`,
    messages,
  },
  checkLoadedFile: (project, file) =>
    getImportFailures(project, file).flatMap((failure) => {
      if (failure.kind !== 'missing' || isUnverifiableImport(project, failure)) return [];
      const directory = getWildcardDirectory(failure.result.importSite!.written.target);
      if (directory) return reportWildcard(project, file, failure, directory);
      return isOptionalImport(project, file, failure) ? [] : reportMissingFile(project, file, failure);
    }),
});

function reportMissingFile(project: Project, file: LoadedProjectFile, failure: MissingImport): ImportReport {
  const { host, launch } = project;
  const { span, result, suggestions } = failure;
  const [bestMatch] = suggestions.files;
  const loadsAnyway = bestMatch && suggestions.isCertain && isInContextWith(project, file, bestMatch);
  const advice = [
    suggestions.isCertain && " Imports are relative to the importing file's directory.",
    bestMatch && ` Did you mean ${formatImport(host, file.path, bestMatch)}?`,
    loadsAnyway && ' That file already loads without this import.',
  ];
  return {
    span,
    messageId: isHiddenTarget(project, failure) ? 'outsideRepository' : 'missing',
    data: {
      import: truncateText(file.document.source.slice(span.start, span.end), 200),
      path: truncateText(formatPath(launch, result.path), 300),
      advice: advice.filter(Boolean).join(''),
    },
    severity: loadsAnyway || (!bestMatch && isTemplate(launch, file.path)) ? 'info' : undefined,
    fixes: () => suggestions.files.map((target) => changeTarget(project, file, failure, target)),
  };
}

function changeTarget(project: Project, file: LoadedProjectFile, failure: MissingImport, target: string): Fix {
  const { span, result, suggestions } = failure;
  const importText = formatImport(project.host, file.path, target);
  // `@../docs/a.md` may be a working import of a file that this run cannot see.
  const mayExist = isHiddenTarget(project, failure) && !result.importSite!.written.target.startsWith('/');
  return {
    title: `Change to ${importText}`,
    changes: editFile(file.path, replaceImport(file.document.source, span, importText)),
    isSafe: suggestions.isCertain && !mayExist && !isInNegatedSentence(file, span),
    isResolved: createLoadCheck(target),
  };
}

function reportWildcard(
  project: Project,
  file: LoadedProjectFile,
  { span, result }: MissingImport,
  relativeDirectory: string,
): ImportReport[] {
  const { fs, paths } = project.host;
  const directory = [paths.dirname(file.path), project.root]
    .map((base) => paths.resolve(base, relativeDirectory))
    .find((candidate) => fs.getKind(candidate) === 'directory');
  if (!directory || listMarkdownFiles(project, directory).every((path) => isInContextWith(project, file, path)))
    return [];
  const data = { import: `@${result.importSite!.written.target}` };
  return [{ span, messageId: 'wildcard', data, fixes: () => importMarkdownFiles(project, file, span, directory) }];
}

/** Returns whether the target is a personal, generated or installed file, which a fresh clone does not have. */
function isOptionalImport(
  project: Project,
  file: LoadedProjectFile,
  { result: { path }, suggestions }: MissingImport,
): boolean {
  const { host, root } = project;
  if (suggestions.isCertain || !host.paths.contains(root, path)) return false;
  const dependency = project.getPackage(path);
  if (dependency) return !host.fs.readDirectory(dependency.directory)?.length;
  return path.endsWith('.local.md') || (isIgnoredByGit(host, path) && !isIgnoredByGit(host, file.path));
}
