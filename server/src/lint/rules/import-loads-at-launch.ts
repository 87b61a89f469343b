import { getImportResults } from '../../analysis/imports.ts';
import { measureResult } from '../../analysis/size.ts';
import { formatSize } from '../../format/size.ts';
import { classifyInstructionPath } from '../../claude-code/instruction-paths.ts';
import { insertAt } from '../../common/edits.ts';
import { detectLineEnding } from '../../common/line-index.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import { formatFrontMatter, formatFrontMatterFields } from '../../fixes/front-matter.ts';
import { replaceImportWithName } from '../../fixes/imports.ts';
import { formatLoadTrigger, formatPath } from '../../format/load-result.ts';
import { canLoad, type LoadedProjectFile, type Project, type ProjectFile } from '../../workspace/project.ts';
import { defineRule } from '../rule.ts';

export const importLoadsAtLaunch = defineRule({
  meta: {
    code: 'import-loads-at-launch',
    severity: 'warning',
    summary: "A path rule's import loads in every session.",
    dependsOnLaunch: true,
    help: `Claude Code applies an imported file's own front matter, not the importing rule's \`paths\`. A file that a path rule imports therefore loads in every session, or, for a nested rule, on any read in that directory.

Fix: give the file the same \`paths\`, or name it without importing it.`,
    messages: {
      unscoped:
        "{{path}} ({{size}}) loads {{trigger}}. Claude Code applies an imported file's own front matter, not this rule's paths.",
    },
  },
  checkLoadedFile(project, rule) {
    if (!rule.result.scoped) return [];
    const { launch } = project;
    return getImportResults(rule).flatMap(({ path, importSite }) => {
      const target = project.getFile(path);
      if (!importSite || !target || !canLoad(target) || !escapesScope(project, rule, target)) return [];
      const { span } = importSite.written;
      const label = formatPath(launch, path);
      return {
        span,
        messageId: 'unscoped',
        data: {
          path: label,
          size: formatSize(measureResult(target.result), ', '),
          trigger: formatLoadTrigger(launch, target.result),
        },
        fixes: () => [
          ...copyImporterPaths(project, target),
          replaceImportWithName('Only name the file, so that Claude reads it when needed', rule, span, label),
        ],
      };
    });
  },
});

/** Returns whether `target` loads without a pattern match, although only path rules request it. */
function escapesScope(project: Project, rule: LoadedProjectFile, target: LoadedProjectFile): boolean {
  const { paths } = project.host;
  const { directory } = rule.result;
  const { path, result } = target;
  if (result.scoped || !result.importSite || !paths.isSame(result.directory, directory)) return false;
  const candidate = classifyInstructionPath(paths, path);
  if (candidate?.role === 'rule' || (candidate?.role === 'claude-md' && paths.contains(candidate.directory, directory)))
    return false;
  return getImporters(project, target)
    .filter(canLoad)
    .every((importer) => importer.result.scoped || !paths.contains(importer.result.directory, directory));
}

function getImporters(project: Project, { importedAs }: LoadedProjectFile): ProjectFile[] {
  return importedAs.flatMap(({ importSite }) => project.getFile(importSite!.importer.path) ?? []);
}

function copyImporterPaths(project: Project, target: LoadedProjectFile): Fix[] {
  const { path, document } = target;
  if (!path.endsWith('.md') || target.package) return [];
  const patterns = getImporters(project, target).flatMap((importer) => importer.document?.scope?.patterns ?? []);
  const data = { paths: [...new Set(patterns.map(({ written }) => written))] };
  const lineEnding = detectLineEnding(document.source);
  const edit = document.frontMatter
    ? insertAt(document.frontMatter.yaml.end, formatFrontMatterFields(data, lineEnding))
    : insertAt(0, formatFrontMatter(data, lineEnding));
  const isResolved = (after: Project) => {
    const file = after.getFile(path);
    return file !== undefined && canLoad(file) && file.result.scoped !== undefined;
  };
  const title = `Give ${formatPath(project.launch, path)} the same paths`;
  return [{ title, changes: editFile(path, edit), isResolved, saveImmediately: true }];
}
