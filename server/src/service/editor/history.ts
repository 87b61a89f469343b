// When each file last loaded in past sessions. No transcript is read until the user opens the Past Sessions view.
import { resolveInMainCheckout } from '../../analysis/sessions/past-files.ts';
import { formatCount } from '../../common/strings.ts';
import { formatTime } from '../../format/timeline.ts';
import type { Project } from '../../workspace/project.ts';
import type { Snapshot } from '../snapshot.ts';

/** Returns a sentence for a hover, or undefined if no session that was read could have loaded `path`. */
export function describeLastLoad({ hints }: Snapshot, { host, root, launch }: Project, path: string) {
  if (hints.sessionLoads.size === 0) return undefined;
  const mainPath = resolveInMainCheckout(host, launch.checkout, path);
  const sessions = [...hints.sessionLoads.values()].filter(
    ({ loadTimes, isComplete, cwd }) => mainPath in loadTimes || (isComplete && host.paths.contains(root, cwd)),
  );
  if (sessions.length === 0) return undefined;
  const times = sessions.flatMap(({ loadTimes }) => loadTimes[mainPath] ?? []).sort();
  const sessionCount = formatCount(sessions.length, 'recent session');
  const lastTime = times.at(-1);
  return lastTime
    ? `Last loaded ${formatTime(lastTime, 'date')}. It loaded in ${times.length} of ${sessionCount}.`
    : `It did not load in ${sessionCount}.`;
}
