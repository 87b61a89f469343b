// Converts a rule so that it loads when its author intends it to.
import { matchesAnyFile } from '../analysis/pattern-matches.ts';
import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { formatPath } from '../format/load-result.ts';
import { hasCarriageReturnLineEndings, replaceCarriageReturns } from '../syntax/declared-trigger.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import type { IntendedScope } from '../syntax/intended-scope.ts';
import type { Project, ProjectFile } from '../workspace/project.ts';
import { isLinkTarget } from '../workspace/source-files.ts';
import { canBeSkillBody, getNewSkillPath, proposeSkillDescription, withDescriptionInput } from './create-skill.ts';
import { editFile, type Fix } from './fix.ts';
import { formatFrontMatter } from './front-matter.ts';
import { repairFrontMatter } from './intended-scope.ts';
import { relocateSection } from './relocate.ts';

export type ParsedFile = ProjectFile & { document: InstructionDocument };

const METADATA_LINE = /^\s*(?:$|(?:description|always_?apply|name|title|trigger|inclusion) *:)/i;

/** Returns the edit after which Claude Code reads `scope` from the file. */
export function createScopeFix(project: Project, file: ParsedFile, scope: IntendedScope): Fix | undefined {
  const { path, document, result } = file;
  const { source } = document;
  const isResolved = (after: Project) => after.getFile(path)?.document?.scope !== undefined;
  // If the patterns match no file, the rule would stop loading altogether.
  const staysLoadable = matchesAnyFile(project, result.directory, scope.patterns);
  const titleSuffix = staysLoadable ? '' : ' (no file matches the patterns, so the rule will not load)';
  if (hasCarriageReturnLineEndings(source)) {
    const changes = editFile(path, { span: { start: 0, end: source.length }, text: replaceCarriageReturns(source) });
    return { title: `Repair the line endings${titleSuffix}`, changes, isSafe: staysLoadable };
  }

  const edit = repairFrontMatter(source, scope);
  if (!edit) return undefined;
  const isSharedKey = scope.key !== 'paths' && (result.source !== undefined || isLinkTarget(project, path));
  const hidesText = movesTextIntoFrontMatter(document, scope);
  return {
    title: (scope.key === 'paths' ? 'Repair the front matter' : `Change ${scope.key} to paths`) + titleSuffix,
    changes: editFile(path, edit),
    isSafe: staysLoadable && scope.patterns.every(looksLikeGlob) && !hidesText && !isSharedKey,
    needsPreview: hidesText,
    note: isSharedKey ? `This file is linked, and another tool may need ${scope.key}.` : undefined,
    isResolved,
  };
}

/** Rejects prose such as `applies_to: all backend code`. */
function looksLikeGlob(pattern: string): boolean {
  return /[*/.]/.test(pattern) && !/^[^*]* /.test(pattern);
}

/** Claude does not receive front matter, so a line that moves into it leaves the context. */
function movesTextIntoFrontMatter({ frontMatter }: InstructionDocument, { lines, fieldLines }: IntendedScope): boolean {
  const bodyLines = lines.filter(({ span }) => span.start >= (frontMatter?.span.end ?? 0));
  return bodyLines.some((line) => !fieldLines.includes(line) && !METADATA_LINE.test(line.text));
}

/** A skill is Claude Code's equivalent of a rule that loads on request. */
export function convertRuleToSkill(project: Project, { path, document, result }: ParsedFile): Fix[] {
  const { host, launch } = project;
  const { paths } = host;
  const { source, frontMatter } = document;
  const claudeDirectory =
    result.layer === 'user' ? launch.configDirectory : paths.joinName(result.directory, '.claude');
  const ruleName = paths.basename(path).replace(/\..*/, '');
  const to = getNewSkillPath(host, claudeDirectory, ruleName);
  const isShared = result.source !== undefined || result.layer === 'managed' || isLinkTarget(project, path);
  const wouldBeCommitted = isIgnoredByGit(host, path) && !isIgnoredByGit(host, to);
  if (isShared || wouldBeCommitted || !canBeSkillBody(source)) return [];
  const span = { start: frontMatter?.span.end ?? 0, end: source.length };
  const body = relocateSection({ host, from: path, to, document, span, importsAsLinks: true })?.text;
  if (!body) return [];

  const lineEnding = detectLineEnding(source);
  const createFix = (description: string): Fix => {
    const skillFrontMatter = formatFrontMatter({ name: paths.basename(paths.dirname(to)), description }, lineEnding);
    const text = skillFrontMatter + body.trimEnd() + lineEnding;
    return {
      title: `Convert to the skill ${formatPath(launch, to)}, which loads only on request`,
      changes: [...editFile(path, { span: { start: 0, end: source.length }, text }), { kind: 'rename', path, to }],
    };
  };
  const description = frontMatter?.fields.findLast(({ key }) => key === 'description')?.strings[0]?.value.trim();
  return [withDescriptionInput(description || proposeSkillDescription(ruleName.replace(/[-_]/g, ' ')), createFix)];
}
