// The rows that rank the project's own packages by context size.
import { measurePackages, type PackageSize } from '../../../analysis/package-sizes.ts';
import { formatSize, formatTokenNumber } from '../../../format/size.ts';
import { formatPath } from '../../../format/load-result.ts';
import type { Project } from '../../../workspace/project.ts';
import { createCheckpoint } from '../../scheduling.ts';
import type { Snapshot } from '../../snapshot.ts';
import { abbreviatePath } from './row-layout.ts';
import { DIRECTORY_ICON, type RowNode } from './rows.ts';

export function createPackageSizesNode({ signal }: Snapshot, project: Project): RowNode {
  return {
    label: 'Heaviest packages',
    icon: 'graph',
    details: ['at launch'],
    tooltip: ['Sorted by the context of a session started in the package, then by what reading a file there adds.'],
    children: async () => (await rankPackages(project, signal)).map((size) => createSizeNode(project, size)),
  };
}

async function rankPackages(project: Project, signal?: AbortSignal): Promise<PackageSize[]> {
  const checkpoint = createCheckpoint(signal);
  const sizes: PackageSize[] = [];
  for (const size of measurePackages(project)) {
    sizes.push(size);
    await checkpoint();
  }
  return sizes.sort(
    (a, b) =>
      b.launch.tokens - a.launch.tokens || b.read.tokens - a.read.tokens || (a.directory < b.directory ? -1 : 1),
  );
}

function createSizeNode(project: Project, { directory, launch, read, heaviestPath }: PackageSize): RowNode {
  const label = `${formatPath(project.launch, directory)}/`;
  return {
    label,
    abbreviations: abbreviatePath(label),
    icon: DIRECTORY_ICON,
    tokens: launch.tokens,
    details: [read.tokens > 0 && `+${formatTokenNumber(read.tokens)} on read`],
    tooltip: [
      `A session started in ${label} loads ${formatSize(launch, ', ')}.`,
      heaviestPath &&
        `In a session started at the root, reading ${formatPath(project.launch, heaviestPath)} adds the most: ${formatSize(read, ', ')}.`,
    ],
  };
}
