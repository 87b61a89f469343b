// The review state of a dependency's file, as both views show it.
import {
  createForeignSkill,
  getForeignFile,
  getKeptHashes,
  getKeptText,
  type ForeignFile,
  type KeepableFile,
} from '../../../analysis/foreign-files.ts';
import { FOREIGN_STATUS_LABELS } from '../../../format/foreign-status.ts';
import { escapeControlCharacters } from '../../../common/strings.ts';
import type { Explanation } from '../../../format/explanation.ts';
import { formatPath } from '../../../format/load-result.ts';
import { getImportRoot } from '../../../model/load-result.ts';
import { ClientCommand, type KeptChange, type RowAction } from '../../../protocol.ts';
import type { Package } from '../../../workspace/packages.ts';
import type { Project } from '../../../workspace/project.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getPartialProject } from '../projects.ts';
import type { RowNode } from './rows.ts';

export interface ForeignReview {
  status: ForeignFile['status'];
  /** Opens the difference from the kept text. Set if `status` is `changed`. */
  diffCommand?: RowNode['command'];
}

/** Returns the review of each foreign file and skill in the context, by path. An import has that of its importer. */
export function getForeignReviews(snapshot: Snapshot, { loaded, listed }: Explanation): Map<string, ForeignReview> {
  const reviews = new Map<string, ForeignReview>();
  for (const { result } of loaded.filter((entry) => entry.package))
    reviews.set(result.path, reviewFile(snapshot, getImportRoot(result).path));
  for (const { result, path, package: dependency } of listed) {
    if (!dependency || result.definition.origin.layer !== 'nested') continue;
    const project = getPartialProject(snapshot, path);
    const skill = createForeignSkill(project, result, dependency);
    reviews.set(path, createReview(project, skill, skill));
  }
  return reviews;
}

function reviewFile(snapshot: Snapshot, path: string): ForeignReview {
  const project = getPartialProject(snapshot, path);
  const file = project.getFile(path);
  if (!file?.package) return { status: 'imported' };
  return createReview(project, file, getForeignFile(project, file) ?? { status: 'unreviewed', package: file.package });
}

export function createReview(
  project: Project,
  file: KeepableFile,
  { status, package: dependency }: Pick<ForeignFile, 'status' | 'package'>,
): ForeignReview {
  if (status !== 'changed') return { status };
  const change = createKeptChange(project, file, dependency);
  return { status, diffCommand: { command: ClientCommand.showKeptChange, arguments: [change] } };
}

export function createKeptChange(project: Project, file: KeepableFile, dependency: Package): KeptChange {
  return {
    label: escapeControlCharacters(formatPath(project.launch, file.path)),
    hashes: getKeptHashes(project, file, dependency),
    now: getKeptText(project, file),
  };
}

export function formatReview({ status }: ForeignReview): string {
  return status === 'unreviewed' || status === 'quiet' ? 'foreign' : FOREIGN_STATUS_LABELS[status];
}

export function getReviewActions({ status }: ForeignReview): RowAction[] {
  if (status === 'imported') return [];
  return [status === 'kept' ? 'unkeep' : 'keep'];
}
