// Refactorings that move one section to a path rule, a skill or the root instruction file.
import { getOutline, isProse } from '../analysis/file-directives.ts';
import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { spansOverlap, type Span } from '../common/span.ts';
import { formatList } from '../common/strings.ts';
import { detectFileLanguage } from '../directives/language.ts';
import { fillTemplate } from '../directives/vocabulary.ts';
import { formatPath } from '../format/load-result.ts';
import { getImportRoot } from '../model/load-result.ts';
import { getBlocksInSpan, getBlockText, MAX_OUTLINE_CHARACTERS, type Section } from '../syntax/outline.ts';
import { narrowProject, type LoadedProjectFile, type ProjectFile, type Project } from '../workspace/project.ts';
import {
  canBeSkillBody,
  createSkillFile,
  getNewSkillPath,
  proposeSkillDescription,
  withDescriptionInput,
} from './create-skill.ts';
import { formatLaunchSaving } from './effect.ts';
import { createDisabledFix, createLoadCheck, filterValidFixes, type FileOperation, type Fix } from './fix.ts';
import { formatFrontMatter } from './front-matter.ts';
import { findPatternError, proposePaths, splitPatterns } from './propose-paths.ts';
import { createSlug, relocateSection } from './relocate.ts';
import { editAndRemoveEmptyImports } from './remove-imports.ts';
import { getRootInstructionFiles, keepsLoading } from './root-instructions.ts';
import { findUnusedName } from './unused-name.ts';

/** A section, or a list that has no heading of its own. */
export type MovableSection = Pick<Section, 'title' | 'span'>;

export function getSectionMoves(project: Project, file: LoadedProjectFile, section: MovableSection): Fix[] {
  // A new rule or skill cannot stop the files of another directory from loading, but a new root CLAUDE.md can.
  const narrowedProject = narrowProject(project, file);
  return [
    ...moveToRule(narrowedProject, file, section),
    ...moveToSkill(narrowedProject, file, section),
    ...moveToRoot(project, file, section),
  ];
}

const UNSCOPED_RULE_TITLE = 'Move to a rule…';

/** Without proposed patterns, the fix has no changes until the user enters some. */
function moveToRule(project: Project, file: LoadedProjectFile, section: MovableSection): Fix[] {
  const claudeDirectory = getClaudeDirectory(project, file);
  if (!claudeDirectory || file.result.scoped) return [];
  const { fs, paths } = project.host;
  const getRulePath = (name: string) => paths.join(claudeDirectory, 'rules', `${name}.md`);
  const path = getRulePath(findUnusedName(fs, createSlug(section.title), 'section', (name) => [getRulePath(name)]));
  const move = prepareMove(project, file, section, {
    path,
    importNote: 'The files that this section imports still load at launch, whatever the patterns are.',
  });
  if (!move) return [];

  const lineEnding = detectLineEnding(file.document.source);
  const createFix = (patterns: string[]) => {
    const text = formatFrontMatter({ paths: patterns }, lineEnding) + move.text + lineEnding;
    return move.createFix(`Move to a rule for ${formatList(patterns, 2)}`, [{ kind: 'create', path, text }]);
  };
  const createValidatedFix = (value: string) => {
    const patterns = splitPatterns(value);
    const error = findPatternError(patterns);
    const [fix] = error ? [] : filterValidFixes(project, [createFix(patterns)]);
    return (
      fix ?? createDisabledFix(UNSCOPED_RULE_TITLE, error ?? 'Claude Code would not load a rule for these patterns.')
    );
  };
  const proposedPatterns = proposePaths(project, file, section.span);
  const input = {
    prompt: 'The section will load only after Claude reads a file that matches one of these comma-separated patterns.',
    value: proposedPatterns.join(', '),
    placeholder: 'src/api/**, **/*.sql',
    createFix: createValidatedFix,
  };
  // Without a proposal, any pattern shows whether a rule at this path can load.
  const isProposed = proposedPatterns.length > 0;
  return filterValidFixes(project, [createFix(isProposed ? proposedPatterns : ['**/*.md'])]).map((fix) =>
    isProposed ? { ...fix, input } : { title: UNSCOPED_RULE_TITLE, changes: [], input },
  );
}

export function moveToSkill(project: Project, file: LoadedProjectFile, section: MovableSection): Fix[] {
  const claudeDirectory = getClaudeDirectory(project, file);
  if (!claudeDirectory) return [];
  const path = getNewSkillPath(project.host, claudeDirectory, section.title);
  const move = prepareMove(project, file, section, {
    path,
    isSkill: true,
    importNote: 'Its imports become links, which Claude follows when it uses the skill.',
  });
  if (!move || !canBeSkillBody(move.text)) return [];

  const outline = getOutline(file.document);
  const firstBlock = getBlocksInSpan(outline, section.span).find(({ kind }) => kind === 'paragraph' || kind === 'item');
  const proposedDescription = proposeSkillDescription(section.title, firstBlock && getBlockText(outline, firstBlock));
  const lineEnding = detectLineEnding(file.document.source);
  const fix = withDescriptionInput(proposedDescription, (description) =>
    move.createFix('Move to a skill, where it no longer loads by itself', [
      createSkillFile(project.host, path, description, move.text, lineEnding),
    ]),
  );
  return filterValidFixes(project, [fix]);
}

function moveToRoot(project: Project, file: LoadedProjectFile, section: MovableSection): Fix[] {
  if (file.result.when === 'launch' || file.result.layer === 'user' || !getClaudeDirectory(project, file)) return [];
  const scopeSentence = formatScopeSentence(project, file, section);
  for (const { path, add } of getRootInstructionFiles(project)) {
    const move = prepareMove(project, file, section, { path });
    if (!move) continue;
    const title = `Move to ${formatPath(project.launch, path)}, which survives compaction`;
    const changes = add(`${move.text}\n\n${scopeSentence}`.replaceAll('\r\n', '\n'));
    const fixes = filterValidFixes(project, [move.createFix(title, changes)]);
    if (fixes.length > 0) return fixes;
  }
  return [];
}

/** States in prose the scope that the file's directory or `paths` gave the section. */
function formatScopeSentence(
  { host, root }: Project,
  { result, document }: LoadedProjectFile,
  { title }: MovableSection,
): string {
  const subpath = host.paths.getSubpath(root, result.directory);
  const prefix = subpath ? `${subpath}/` : '';
  const rebasePattern = (pattern: string) => {
    const anyDepth = pattern.includes('/') ? '' : '**/';
    return prefix ? pattern.replace(/^(!?)\/?/, (_, negation: string) => negation + prefix + anyDepth) : pattern;
  };
  const patterns = result.scoped && document.scope?.patterns.map(({ written }) => rebasePattern(written));
  return fillTemplate(detectFileLanguage(getOutline(document)).sentences.scope, {
    // An @ in the title would be a second import.
    title: title.replace(/[@[\]]/g, ''),
    paths: (patterns ?? [prefix]).map((pattern) => `\`${pattern}\``).join(', '),
  });
}

interface Destination {
  path: string;
  isSkill?: boolean;
  /** Shown if the section has imports. */
  importNote?: string;
}

interface PreparedMove {
  /** The section as it must be written in the destination. */
  text: string;
  /** Combines `destinationChanges` with the removal of the section. */
  createFix(title: string, destinationChanges: FileOperation[]): Fix;
}

/** Returns undefined if the move would put git-ignored text under version control, or split a wrapper. */
function prepareMove(
  project: Project,
  file: LoadedProjectFile,
  { span }: MovableSection,
  { path, isSkill = false, importNote }: Destination,
): PreparedMove | undefined {
  const { host, launch } = project;
  const [isSourceIgnored, isDestinationIgnored] = [isIgnoredByGit(host, file.path), isIgnoredByGit(host, path)];
  if (isSourceIgnored && !isDestinationIgnored) return undefined;
  const { document } = file;
  const relocated = relocateSection({ host, from: file.path, to: path, document, span, importsAsLinks: isSkill });
  if (!relocated) return undefined;

  const { changes: removal, emptiedPaths } = editAndRemoveEmptyImports(project, file, relocated.edits, path);
  const mayUnload = (otherPath: string) =>
    emptiedPaths.has(otherPath) || (isSkill && isImportedFromSpan(project.getFile(otherPath), file.path, span));
  const leavesGit = isDestinationIgnored && !isSourceIgnored;
  const hasImports = file.imports.some(
    ({ skipReason, importSite }) => !skipReason && spansOverlap(importSite!.written.span, span),
  );
  const notes = [
    leavesGit && `Git ignores ${formatPath(launch, path)}, so others will lose this section unless you add that file.`,
    hasImports && importNote,
    removal.length > 1 && `${formatPath(launch, file.path)} has no other instructions, so its import is removed.`,
  ];
  const createFix = (title: string, destinationChanges: FileOperation[]): Fix => {
    const changes = [...destinationChanges, ...removal];
    return {
      title: `${title}${leavesGit ? ', in a file that git ignores' : ''} (${formatLaunchSaving(project, { changes })})`,
      changes,
      needsPreview: true,
      isResolved: (after) => (isSkill || createLoadCheck(path)(after)) && keepsLoading(project, after, mayUnload),
      mayUnload,
      note: notes.filter(Boolean).join(' ') || undefined,
    };
  };
  return { text: relocated.text, createFix };
}

/** Whether `file` is imported, at any depth, from `span` of the file at `importerPath`. */
function isImportedFromSpan(file: ProjectFile | undefined, importerPath: string, span: Span): boolean {
  for (let importSite = file?.result.importSite; importSite; importSite = importSite.importer.importSite)
    if (importSite.importer.path === importerPath) return spansOverlap(importSite.written.span, span);
  return false;
}

/** Returns the `.claude` directory with the same readers as `file`. Personal, managed and foreign files have none. */
function getClaudeDirectory({ host: { paths }, launch, root }: Project, file: LoadedProjectFile): string | undefined {
  if (file.package || file.document.source.length > MAX_OUTLINE_CHARACTERS || !isProse(launch, file.result))
    return undefined;
  const { layer, directory } = getImportRoot(file.result);
  const isInProject = paths.contains(root, file.path) && !paths.contains(launch.configDirectory, file.path);
  if (layer === 'user') return isInProject ? undefined : launch.configDirectory;
  return (layer === 'project' || layer === 'nested') && isInProject ? paths.joinName(directory, '.claude') : undefined;
}
