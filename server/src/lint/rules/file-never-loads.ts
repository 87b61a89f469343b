import { isTextInContext } from '../../analysis/imports.ts';
import { getLaunchShadowReason } from '../../claude-code/agents-md.ts';
import { convertRuleToSkill, createScopeFix, type ParsedFile } from '../../fixes/convert-rule.ts';
import { createLoadCheck, type Fix } from '../../fixes/fix.ts';
import { getMarkdownPath } from '../../fixes/path-syntax.ts';
import { formatPath, formatSkippedResult } from '../../format/load-result.ts';
import type { SkipReason } from '../../model/load-result.ts';
import type { Project, ProjectFile } from '../../workspace/project.ts';
import { getDeclaredTrigger } from '../../syntax/declared-trigger.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';

const REPORTED_REASONS: SkipReason['kind'][] = [
  'misnamed',
  'not-markdown',
  'external',
  'broken-link',
  'too-large',
  'special',
  'unreadable',
];

export const fileNeverLoads = defineRule({
  meta: {
    code: 'file-never-loads',
    severity: 'warning',
    summary: 'An instruction file cannot load because of its name, location, size or symlink.',
    wholeFile: true,
    dependsOnLaunch: true,
    help: `Claude Code does not load:

- \`claude.md\` on a case-sensitive file system, \`CLAUDE.md.txt\` or \`.claude/CLAUDE.local.md\`
- a rule that does not end in \`.md\`, or that is in \`.claude/Rules\` or \`.claude/rule\`
- a broken symlink, or a rule that is a symlink to a file outside the launch directory
- a file over 4 MiB

A copy of a file that loads is not reported.

Fix: rename the file. A Cursor rule's \`globs\` become \`paths\`. A Cursor rule with neither \`globs\` nor \`alwaysApply: true\` would load in every session, so convert it to a skill instead; \`--fix\` does not change it.`,
    messages: {
      skipped: '{{path}} never loads: {{reason}}.',
      letterCase: '{{path}} never loads on a case-sensitive file system, as on Linux: {{reason}}.',
      differentCopy: '{{path}} never loads: {{reason}}. Its text differs from {{sibling}}, so merge the two files.',
    },
  },
  checkOwnFile(project, file) {
    const { launch } = project;
    const { path, result } = file;
    const { skipReason } = result;
    if (!skipReason || result.importSite || !REPORTED_REASONS.includes(skipReason.kind)) return [];
    const sibling = skipReason.kind === 'not-markdown' ? findMarkdownSibling(project, path) : undefined;
    const isDocumentation = skipReason.kind === 'not-markdown' && /[\\/](?:readme|licen[cs]e)\.\w+$/i.test(path);
    if (isDocumentation || isTextInContext(project, file) || (sibling && isCoveredBy(project, file, sibling)))
      return [];

    const differsInCase = skipReason.kind === 'misnamed' && skipReason.expected.toLowerCase() === path.toLowerCase();
    // With the correct name it would be shadowed, so it is probably meant for other tools.
    const wouldBeShadowed = result.role === 'agents-md' && getLaunchShadowReason(launch) !== undefined;
    return [
      {
        span: getFirstLineSpan(file),
        severity: wouldBeShadowed ? 'info' : undefined,
        messageId: sibling ? 'differentCopy' : differsInCase ? 'letterCase' : 'skipped',
        data: {
          path: formatPath(launch, result.source ?? path),
          reason: formatSkippedResult(launch, result),
          sibling: sibling ? formatPath(launch, sibling.path) : '',
        },
        fixes: () => createRenameFixes(project, file),
      },
    ];
  },
});

function findMarkdownSibling(project: Project, path: string): ProjectFile | undefined {
  const siblingPath = getMarkdownPath(path);
  return createLoadCheck(siblingPath)(project) ? project.getFile(siblingPath) : undefined;
}

/** Returns whether `sibling` contains the body of `file`, or that body is one line that refers to `sibling`. */
function isCoveredBy({ host }: Project, file: ProjectFile, sibling: ProjectFile): boolean {
  const getNormalizedBody = ({ document }: ProjectFile) => document?.text.replace(/\s+/g, ' ').trim() ?? '';
  const body = getNormalizedBody(file);
  const isReference = !file.document?.text.trim().includes('\n') && body.includes(host.paths.basename(sibling.path));
  return isReference || getNormalizedBody(sibling).includes(body);
}

function createRenameFixes(project: Project, file: ProjectFile): Fix[] {
  const { fs, paths } = project.host;
  const { path, document, result } = file;
  const to = result.skipReason?.kind === 'misnamed' ? result.skipReason.expected : getMarkdownPath(path);
  // In another directory, a relative symlink or import would resolve differently.
  const changesDirectory = paths.dirname(to) !== paths.dirname(path);
  if (to === path || result.source || (changesDirectory && fs.isLink(path))) return [];
  const rename: Fix = {
    title: `Rename to ${formatPath(project.launch, to)}`,
    changes: [{ kind: 'rename', path, to }],
    isSafe: (!changesDirectory || document?.imports.length === 0) && !path.endsWith('.txt'),
    isResolved: createLoadCheck(to),
  };
  return result.role === 'rule' && document ? preserveRuleTrigger(project, { ...file, document }, rename) : [rename];
}

/** A renamed rule without `paths` loads unconditionally. That is safe only if its author declared so. */
function preserveRuleTrigger(project: Project, rule: ParsedFile, rename: Fix): Fix[] {
  const declared = getDeclaredTrigger(rule.document);
  const isClaudeRule = declared.kind === 'none' && /\.md$/i.test(rule.path);
  if (rule.document.scope || declared.kind === 'always' || isClaudeRule) return [rename];
  const trigger = rule.result.layer === 'nested' ? 'for every file in its directory' : 'in every session';
  const unscopedRename = { ...rename, title: `${rename.title}, so that it loads ${trigger}`, isSafe: false };
  if (declared.kind !== 'paths') return [...convertRuleToSkill(project, rule), unscopedRename];
  const scopeFix = createScopeFix(project, rule, declared.scope);
  if (!scopeFix) return [unscopedRename];
  return [
    {
      ...scopeFix,
      title: `${rename.title} and ${scopeFix.title.replace(/^./, (initial) => initial.toLowerCase())}`,
      changes: [...scopeFix.changes, ...rename.changes],
      isSafe: rename.isSafe && scopeFix.isSafe,
      isResolved: rename.isResolved,
    },
  ];
}
