import {
  getForeignPackages,
  getOwnInstructions,
  needsReview,
  serializePackage,
  type ForeignFile,
  type ForeignSkill,
} from '../analysis/foreign-files.ts';
import { FOREIGN_STATUS_LABELS } from '../format/foreign-status.ts';
import { formatLoadResult, formatPackage, formatPath } from '../format/load-result.ts';
import { readCheckout } from '../vfs/git-checkout.ts';
import { createFileIndex, splitByCheckout, type FileIndex } from '../workspace/file-index.ts';
import type { Package } from '../workspace/packages.ts';
import { canLoad, openProject, type Project, type ProjectFile } from '../workspace/project.ts';
import { scanWorkspace } from '../workspace/scanner.ts';
import { resolveDirectory } from './directories.ts';
import type { Snapshot } from './snapshot.ts';

export interface AuditParams {
  directories: string[];
  /** Called after each scanned directory. */
  onProgress?: (directoryCount: number, directory: string) => void;
}

export interface AuditResult {
  checkouts: CheckoutAudit[];
  summary: { checkouts: number; withoutProjectInstructions: number; withForeign: number; withOnlyForeign: number };
  /** The directories that could not be read. */
  skipped: { path: string; reason: string }[];
}

export interface CheckoutAudit {
  root: string;
  hasProjectInstructions: boolean;
  files: AuditedFile[];
  skills: AuditedSkill[];
}

/** A dependency's skill that a read lists. */
export interface AuditedSkill extends AuditedFile {
  name: string;
}

export interface AuditedPath {
  path: string;
  package?: object;
  display: { label: string; packageLabel?: string };
}

export interface AuditedFile extends AuditedPath {
  origin: 'own' | 'foreign';
  canLoad: boolean;
  kept?: boolean;
  status?: ForeignFile['status'];
  reason: string;
  display: AuditedPath['display'] & { statusLabel?: string; needsReview: boolean };
}

export function auditDependencies(snapshot: Snapshot, params: AuditParams): AuditResult {
  const fileIndexes = scanDirectories(snapshot, params);
  const checkouts = fileIndexes.flatMap((fileIndex) => auditCheckouts(snapshot, fileIndex));
  const withForeign = checkouts.filter(({ files, skills }) =>
    [...files, ...skills].some((file) => file.origin === 'foreign' && file.canLoad),
  );
  const lacksInstructions = (checkout: CheckoutAudit) => !checkout.hasProjectInstructions;
  return {
    checkouts,
    summary: {
      checkouts: checkouts.length,
      withoutProjectInstructions: checkouts.filter(lacksInstructions).length,
      withForeign: withForeign.length,
      withOnlyForeign: withForeign.filter(lacksInstructions).length,
    },
    skipped: fileIndexes.flatMap(({ skipped }) => Array.from(skipped, ([path, reason]) => ({ path, reason }))),
  };
}

/** Scans repeated and nested directories once. Directories of one checkout share a file index. */
function scanDirectories({ host, signal }: Snapshot, { directories, onProgress }: AuditParams): FileIndex[] {
  const requested = directories.map((directory) => createFileIndex(host, resolveDirectory(host, directory)));
  const outermost = requested.filter(
    ({ scanRoot }) => !requested.some((other) => host.paths.getSubpath(other.scanRoot, scanRoot)),
  );
  let directoryCount = 0;
  return Array.from(
    Map.groupBy(outermost, ({ root }) => root),
    ([root, group]) => {
      const scanRoots = new Set(group.map(({ scanRoot }) => scanRoot));
      const fileIndex = scanRoots.size > 1 ? createFileIndex(host, root) : group[0]!;
      for (const scanRoot of scanRoots) {
        for (const directory of scanWorkspace(host, fileIndex, scanRoot)) {
          signal?.throwIfAborted();
          onProgress?.(++directoryCount, directory);
        }
      }
      return fileIndex;
    },
  );
}

function auditCheckouts({ host }: Snapshot, fileIndex: FileIndex): CheckoutAudit[] {
  const projects = splitByCheckout(host.paths, fileIndex).map((checkoutIndex) => openProject(host, checkoutIndex));
  // A directory that only contains checkouts is not reported as one.
  return projects
    .filter(
      (project) => projects.length === 1 || getForeignPackages(project).length > 0 || readCheckout(host, project.root),
    )
    .map(auditProject);
}

function auditProject(project: Project): CheckoutAudit {
  const describePath = (path: string, owner?: Package): AuditedPath => ({
    path,
    package: owner && serializePackage(owner),
    display: { label: formatPath(project.launch, path), packageLabel: owner && formatPackage(owner) },
  });
  const describeFile = (file: ProjectFile, foreign?: ForeignFile): AuditedFile => {
    const { display, ...location } = describePath(file.path, foreign?.package);
    return {
      ...location,
      origin: foreign ? 'foreign' : 'own',
      canLoad: canLoad(file),
      kept: foreign && foreign.status === 'kept',
      status: foreign?.status,
      reason: formatLoadResult(project.launch, file.result),
      display: {
        ...display,
        statusLabel: foreign && FOREIGN_STATUS_LABELS[foreign.status],
        needsReview: foreign !== undefined && needsReview(foreign),
      },
    };
  };
  const describeSkill = (skill: ForeignSkill): AuditedSkill => {
    const { name, status } = skill;
    const { display, ...location } = describePath(skill.path, skill.package);
    return {
      ...location,
      name,
      origin: 'foreign',
      canLoad: true,
      kept: status === 'kept',
      status,
      reason: 'a skill, listed to Claude after a read in the package',
      display: { ...display, statusLabel: FOREIGN_STATUS_LABELS[status], needsReview: needsReview(skill) },
    };
  };
  const ownFiles = getOwnInstructions(project);
  const packages = getForeignPackages(project);
  return {
    root: project.root,
    hasProjectInstructions: ownFiles.some(canLoad),
    files: [
      ...ownFiles.map((file) => describeFile(file)),
      ...packages.flatMap(({ files }) => files.map((foreign) => describeFile(foreign.projectFile, foreign))),
    ],
    skills: packages.flatMap(({ skills }) => skills.map(describeSkill)),
  };
}
