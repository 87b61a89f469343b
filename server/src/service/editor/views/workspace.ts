// The Instruction Files view: every instruction file in the workspace.
import { getFirstDirective } from '../../../analysis/file-directives.ts';
import {
  computeKeptHash,
  getForeignPackages,
  getKeptText,
  hasOwnInstructions,
  needsReview,
  type ForeignFile,
  type ForeignPackage,
  type ForeignSkill,
} from '../../../analysis/foreign-files.ts';
import { FOREIGN_STATUS_LABELS } from '../../../format/foreign-status.ts';
import { measureDocument, measureResult, sumSizes } from '../../../analysis/size.ts';
import { formatSize, formatTokenNumber } from '../../../format/size.ts';
import { maskSecrets } from '../../../claude-code/secrets.ts';
import { formatCount, truncateText } from '../../../common/strings.ts';
import { getKeepableFile } from '../../../fixes/keep.ts';
import { formatLoadResult, formatPackage, formatPath } from '../../../format/load-result.ts';
import { formatShortSkipReason } from '../../../format/short-reason.ts';
import type { RowAction, TreeParams, WorkspaceView } from '../../../protocol.ts';
import { canLoad, type Project, type ProjectFile } from '../../../workspace/project.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getWorkspaceProjects } from '../projects.ts';
import { createReview } from './foreign.ts';
import { getShortLoadReason } from './load-reason.ts';
import { createPackageSizesNode } from './package-sizes.ts';
import { abbreviatePath } from './row-layout.ts';
import { createFileNode, LAYER_ICONS, resolveRows, type Row, type RowNode } from './rows.ts';

const MAX_EXPANDED_PACKAGES = 3;
const MAX_QUOTE_LENGTH = 120;
const FOREIGN_ONLY_MESSAGE = 'All project instructions here come from dependencies.';

const GROUP_LABELS = {
  managed: 'Managed',
  user: 'User',
  ancestor: 'Parent directories',
  project: 'Project',
  local: 'Personal',
  scoped: 'Path rules',
  nested: 'Nested',
  added: 'Added directories',
  memory: 'Auto memory',
};
type Group = keyof typeof GROUP_LABELS;

export async function getWorkspaceView(
  snapshot: Snapshot,
  { parent }: TreeParams,
): Promise<Omit<WorkspaceView, 'rows'> & { rows: Row[] }> {
  if (!snapshot.workspace.fileIndexes) return { rows: [], message: 'Indexing…', badge: 0, kept: {} };
  const projects = getWorkspaceProjects(snapshot);
  const onlyProject = projects.length === 1 ? projects[0] : undefined;
  const nodes = onlyProject
    ? createProjectNodes(snapshot, onlyProject)
    : projects.flatMap((project) => createCheckoutNodes(snapshot, project));
  return {
    rows: await resolveRows(nodes, parent),
    message: onlyProject && hasOnlyForeignFiles(onlyProject) ? FOREIGN_ONLY_MESSAGE : undefined,
    badge: projects.flatMap(listForeignFiles).filter(needsReview).length,
    kept: Object.fromEntries(projects.flatMap(listKeptTexts)),
  };
}

function listEntries({ files, skills }: ForeignPackage): (ForeignFile | ForeignSkill)[] {
  return [...files, ...skills];
}

function listForeignFiles(project: Project): (ForeignFile | ForeignSkill)[] {
  return getForeignPackages(project).flatMap(listEntries);
}

function listKeptTexts(project: Project): [hash: string, text: string][] {
  return listForeignFiles(project)
    .filter(({ status }) => status === 'kept')
    .map(getKeepableFile)
    .map((file) => [computeKeptHash(project, file), getKeptText(project, file)]);
}

function hasOnlyForeignFiles(project: Project): boolean {
  return !hasOwnInstructions(project) && listForeignFiles(project).some(({ status }) => status !== 'quiet');
}

function createCheckoutNodes(snapshot: Snapshot, project: Project): RowNode[] {
  const children = createProjectNodes(snapshot, project);
  if (children.length === 0) return [];
  const key = project.fileIndex.scanRoot;
  const details = [hasOnlyForeignFiles(project) && FOREIGN_ONLY_MESSAGE];
  return [{ key, label: project.host.paths.basename(key), icon: 'root-folder', details, expanded: true, children }];
}

function createProjectNodes(snapshot: Snapshot, project: Project): RowNode[] {
  const groups = createGroupNodes(project);
  const skippedDirectories = Array.from(project.fileIndex.skipped, ([path, reason]): RowNode => {
    const label = `${formatPath(project.launch, path)}/`;
    const tooltip = [`${label} was not searched for instruction files: ${reason}.`];
    return { label: `Skipped ${label}`, icon: 'warning', details: [reason], tooltip };
  });
  return [
    ...createDependencyNodes(project),
    ...groups,
    ...(groups.length > 0 ? [createPackageSizesNode(snapshot, project)] : []),
    ...skippedDirectories,
  ];
}

function createGroupNodes(project: Project): RowNode[] {
  const isRule = ({ result }: ProjectFile) => result.role === 'rule';
  const compareFiles = (a: ProjectFile, b: ProjectFile) =>
    Number(isRule(a)) - Number(isRule(b)) || (a.path < b.path ? -1 : 1);
  const filesByGroup = Map.groupBy(
    project.files.filter((file) => !file.package),
    (file): Group =>
      file.document?.scope && isRule(file) && file.result.layer === 'project' ? 'scoped' : file.result.layer,
  );
  return (Object.keys(GROUP_LABELS) as Group[]).flatMap((group) => {
    const files = filesByGroup.get(group);
    if (!files) return [];
    const skippedCount = files.filter((file) => !canLoad(file)).length;
    return {
      label: GROUP_LABELS[group],
      icon: group === 'scoped' ? 'law' : LAYER_ICONS[group],
      tokens: sumTokens(files),
      isSum: true,
      details: [formatCount(files.length, 'file'), skippedCount > 0 && `${skippedCount} not loading`],
      groupedFiles: files.map(({ path }) => path),
      children: () => files.toSorted(compareFiles).map((file) => createProjectFileNode(project, file)),
    };
  });
}

function createDependencyNodes(project: Project): RowNode[] {
  const packages = getForeignPackages(project);
  if (packages.length === 0) return [];
  const reviewCount = listForeignFiles(project).filter(needsReview).length;
  return [
    {
      label: 'From dependencies',
      icon: 'package',
      details: [
        reviewCount > 0 && `${formatCount(reviewCount, 'file')} can load`,
        formatCount(packages.length, 'package'),
      ],
      ...(reviewCount > 0 && { tone: 'foreign', actions: ['exclude-everywhere'] }),
      usesWorkspaceRoot: true,
      expanded: true,
      children: packages
        .toSorted((a, b) => Number(listEntries(b).some(needsReview)) - Number(listEntries(a).some(needsReview)))
        .map((item) => ({ ...createPackageNode(project, item), expanded: packages.length <= MAX_EXPANDED_PACKAGES })),
    },
  ];
}

function createPackageNode(project: Project, foreignPackage: ForeignPackage): RowNode {
  const { package: owner, files, skills } = foreignPackage;
  const projectFiles = files.map(({ projectFile }) => projectFile);
  const entries = listEntries(foreignPackage);
  const statuses = new Set(entries.map(({ status }) => status));
  if (statuses.size > 1) statuses.delete('quiet');
  const isAllExcluded = skills.length === 0 && projectFiles.every(isExcluded);
  const statusLabels = isAllExcluded ? ['excluded'] : Array.from(statuses, (status) => FOREIGN_STATUS_LABELS[status]);
  const children = [
    ...files.map((file) => createForeignFileNode(project, file)),
    ...skills.map((skill) => createForeignSkillNode(project, skill)),
  ];
  const diffCommands = children.flatMap(({ command }) => command ?? []);
  return {
    label: formatPackage(owner),
    abbreviations: { preferred: [owner.name], fallbacks: [] },
    path: owner.directory,
    isDirectory: true,
    icon: 'package',
    tone: entries.some(needsReview) ? 'foreign' : 'muted',
    details: [...statusLabels, skills.length > 0 && formatCount(skills.length, 'skill')],
    tooltip: [formatPackage(owner), `${formatPath(project.launch, owner.directory)}/`],
    command: diffCommands.length === 1 ? diffCommands[0] : undefined,
    actions: getActions(projectFiles, entries),
    usesWorkspaceRoot: true,
    children,
  };
}

function createForeignFileNode(project: Project, file: ForeignFile): RowNode {
  const { projectFile, package: owner, status } = file;
  const node = createProjectFileNode(project, projectFile);
  const label = project.host.paths.getSubpath(owner.directory, projectFile.path) ?? node.label;
  const statusLabel = status !== 'unreviewed' && FOREIGN_STATUS_LABELS[status];
  return {
    ...node,
    label,
    abbreviations: abbreviatePath(label),
    ...(canLoad(projectFile) && {
      icon: 'markdown',
      details: [statusLabel, quoteFirstDirective(project, projectFile)],
    }),
    command: createReview(project, projectFile, file).diffCommand,
    actions: getActions([projectFile], [{ status }]),
  };
}

function createForeignSkillNode(project: Project, skill: ForeignSkill): RowNode {
  const { name, path, status, document } = skill;
  const size = document && measureDocument(document);
  return {
    label: name,
    path,
    icon: 'tools',
    tone: 'foreign',
    details: [
      size && `${formatTokenNumber(size.tokens)} on use`,
      status !== 'unreviewed' && FOREIGN_STATUS_LABELS[status],
    ],
    tooltip: [
      `${formatPath(project.launch, path)}: a skill that is listed to Claude after a read in its directory.`,
      size && `Its text loads when it is used: ${formatSize(size, ', ')}.`,
      'claudeMdExcludes does not stop a skill. The quick fixes in its file do.',
    ],
    command: createReview(project, skill, skill).diffCommand,
    actions: getActions([], [skill]),
    usesWorkspaceRoot: true,
  };
}

function createProjectFileNode(project: Project, file: ProjectFile): RowNode {
  const { launch } = project;
  const { path, result, document } = file;
  const quote = quoteFirstDirective(project, file);
  const size = result.skipReason ? document && measureDocument(document) : measureResult(result);
  return {
    ...createFileNode(launch, result, file.package),
    ...(!canLoad(file) && { icon: 'circle-slash', tone: 'muted' }),
    tokens: size?.tokens,
    details: [
      document?.content.unsaved && 'unsaved',
      result.skipReason ? formatShortSkipReason(result.skipReason) : getShortLoadReason({ launch }, result),
    ],
    tooltip: [
      `${formatPath(launch, path)}: ${canLoad(file) ? 'loads ' : ''}${formatLoadResult(launch, result)}.`,
      size && `${formatSize(size)}.`,
      quote && `First instruction: ${quote}`,
    ],
    actions: getActions([file], []),
    usesWorkspaceRoot: true,
  };
}

function quoteFirstDirective({ launch }: Project, { path, document }: ProjectFile): string | undefined {
  const directive = document && getFirstDirective(launch, { path, document });
  return directive && `“${truncateText(maskSecrets(directive), MAX_QUOTE_LENGTH)}”`;
}

function sumTokens(files: ProjectFile[]): number {
  return sumSizes(files.filter(canLoad).map(({ result }) => result)).tokens;
}

function isExcluded({ result }: ProjectFile): boolean {
  return result.skipReason?.kind === 'excluded';
}

function getActions(files: ProjectFile[], foreignEntries: Pick<ForeignFile, 'status'>[]): RowAction[] {
  const actions: RowAction[] = [];
  if (files.some((file) => canLoad(file) && file.result.layer !== 'memory')) actions.push('exclude');
  if (files.some(isExcluded)) actions.push('include');
  if (foreignEntries.some(needsReview)) actions.push('keep');
  else if (foreignEntries.some(({ status }) => status === 'kept')) actions.push('unkeep');
  return actions;
}
