// Moves a misplaced skill, command or subagent to the path at which Claude Code finds it.
import { findReferrers, lacksMetadata } from '../analysis/definition-intent.ts';
import { findOwnDefinition, getOwnDefinitions } from '../analysis/definitions.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { formatList } from '../common/strings.ts';
import { formatPath } from '../format/load-result.ts';
import type { ListingDefinition } from '../model/context.ts';
import type { Project } from '../workspace/project.ts';
import { getSourceFiles } from '../workspace/source-files.ts';
import type { FileOperation, Fix } from './fix.ts';

const RELATIVE_LINK = /\]\((?![a-z]+:|[#/])|(?<![\w./])\.\.?\/[\w.]/i;
const MAX_MOVED_FILES = 200;

const groupByExpectedPath = memoizeWeak((project: Project) =>
  Map.groupBy(getOwnDefinitions(project), ({ skipReason }) => skipReason?.kind === 'misplaced' && skipReason.expected),
);

export function moveDefinition(project: Project, definition: ListingDefinition, expectedPath: string): Fix[] {
  const { host, launch } = project;
  const { path, document } = definition;
  const changesDirectory = host.paths.dirname(path) !== host.paths.dirname(expectedPath);
  const supportingMoves = changesDirectory ? moveSupportingFiles(project, definition, expectedPath) : [];
  if (!document || !supportingMoves) return [];
  const changes: FileOperation[] = [{ kind: 'rename', path, to: expectedPath }, ...supportingMoves];
  // A relative symlink would resolve differently in another directory.
  if (changesDirectory && changes.some((change) => host.fs.isLink(change.path))) return [];

  const referrers = [
    ...new Set(findReferrers(project, definition).map((referrer) => formatPath(launch, referrer.path))),
  ];
  const hasRelativeLinks = changesDirectory && RELATIVE_LINK.test(document.content.text);
  const hasNameCollision = (groupByExpectedPath(project).get(expectedPath)?.length ?? 0) > 1;
  // A SKILL.md directly inside `skills` has no name of its own to give its directory.
  const lacksName = host.paths.basename(host.paths.dirname(expectedPath)) === 'skill';
  const notes = [
    lacksName && 'Rename its directory, which sets the name of the skill.',
    hasNameCollision && 'Another misplaced file has the same name, and needs a different one.',
    referrers.length > 0 && `Update its path in ${formatList(referrers)}.`,
    hasRelativeLinks && 'Check its relative links.',
  ].filter(Boolean);
  const suffix = supportingMoves.length > 0 ? ', with its supporting files' : '';
  return [
    {
      title: `${changesDirectory ? 'Move' : 'Rename'} to ${formatPath(launch, expectedPath)}${suffix}`,
      changes,
      isSafe: notes.length === 0 && supportingMoves.length === 0 && !(changesDirectory && lacksMetadata(definition)),
      note: notes.join(' ') || undefined,
      isResolved: (after) => isAccepted(after, expectedPath),
    },
  ];
}

/** Returns undefined if the skill's directory is not indexed or has more than `MAX_MOVED_FILES` files. */
function moveSupportingFiles(project: Project, { kind, path }: ListingDefinition, expectedPath: string) {
  const { paths } = project.host;
  const [directory, newDirectory] = [paths.dirname(path), paths.dirname(expectedPath)];
  if (kind !== 'skill' || paths.basename(directory) !== paths.basename(newDirectory)) return [];
  const subpaths = getSourceFiles(project).listFiles(directory);
  if (!subpaths || subpaths.length > MAX_MOVED_FILES) return undefined;
  return subpaths
    .filter((subpath) => subpath !== paths.basename(path))
    .map((subpath): FileOperation => ({
      kind: 'rename',
      path: paths.join(directory, subpath),
      to: paths.join(newDirectory, subpath),
    }));
}

/** Returns whether Claude Code registers the definition at `path`. Its author can still hide it from the model. */
export function isAccepted(project: Project, path: string): boolean {
  const result = findOwnDefinition(project, path);
  return result !== undefined && !result.definition.defect && result.skipReason?.kind !== 'name-taken';
}
