import { sumSizes } from '../analysis/size.ts';
import { formatSize } from '../format/size.ts';
import { resolveLaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { resolveLaunchFiles } from '../claude-code/launch-files.ts';
import { isLoaded } from '../model/load-result.ts';
import { canLoad, type LoadedProjectFile, type Project } from '../workspace/project.ts';
import { applyToOverlay, previewFix, type Fix } from './fix.ts';
import { isUnintendedUnload } from './side-effects.ts';

/** The files that stop or start loading when a fix is applied. */
export interface FixEffect {
  stops: LoadedProjectFile[];
  starts: LoadedProjectFile[];
  /** The files in `stops` that the user wrote or imports, and that `Fix.mayUnload` does not accept. */
  unintended: LoadedProjectFile[];
}

export function computeFixEffect(project: Project, fix: Fix): FixEffect {
  const after = previewFix(project, fix);
  const stops = subtractLoadableFiles(project, after);
  const unintended = stops.filter((file) => isUnintendedUnload(project, file, fix.mayUnload));
  return { stops, starts: subtractLoadableFiles(after, project), unintended };
}

function subtractLoadableFiles(project: Project, other: Project): LoadedProjectFile[] {
  const otherPaths = new Set(other.files.filter(canLoad).map(({ path }) => path));
  return project.files.filter(canLoad).filter(({ path }) => !otherPaths.has(path));
}

/** Returns how `changes` alter the size of the launch context, such as "every session saves 8 lines, ~20 tokens". */
export function formatLaunchSaving(
  { host, launch, root, options }: Project,
  { changes }: Pick<Fix, 'changes'>,
): string {
  const launchAfter = resolveLaunchConfiguration(applyToOverlay(host, changes), {
    ...launch,
    top: options.repositoryOnly ? root : undefined,
  });
  const before = sumSizes(resolveLaunchFiles(launch).filter(isLoaded));
  const after = sumSizes(resolveLaunchFiles(launchAfter).filter(isLoaded));
  const [lines, tokens] = [before.lines - after.lines, before.tokens - after.tokens];
  if (lines === 0 && tokens === 0) return 'every session stays the same size';
  const sign = Math.sign(tokens || lines);
  const size = { lines: Math.max(0, sign * lines), tokens: Math.abs(tokens) };
  return `every session ${sign > 0 ? 'saves' : 'gains'} ${formatSize(size, ', ')}`;
}
