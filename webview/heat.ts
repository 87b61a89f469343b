// The colour scale for the tokens that a read adds.
import type { MapLoad } from '../server/src/protocol/context-map.ts';
import { countFiles, type Directory } from './directories.ts';

const THRESHOLD_COUNT = 4;
const ROUND_NUMBERS = [10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);
/** The top step holds at least this share of the covered files, so that one outlier does not flatten the scale. */
const MIN_TOP_SHARE = 0.01;

/** Returns the lower limits of the colour steps after the first. */
export function getThresholds(root: Directory): number[] {
  const countReads = (minTokens: number) => countFiles(root, ({ tokens }) => tokens >= minTokens);
  const reachedCount = ROUND_NUMBERS.filter((number) => countReads(number) > MIN_TOP_SHARE * countReads(1)).length;
  return ROUND_NUMBERS.slice(0, Math.max(reachedCount, THRESHOLD_COUNT)).slice(-THRESHOLD_COUNT);
}

export function getStepColor(step: number): string {
  return `var(--heat-${step})`;
}

/**
 * Returns a gradient with one stripe for each colour step, as wide as its share of the files, the heaviest first.
 * Uncovered files are transparent, and files that `isShown` rejects are neutral.
 */
export function formatStripes(
  directory: Directory,
  thresholds: number[],
  isShown?: (read: MapLoad) => boolean,
): string {
  const getColor = (read: MapLoad) => {
    if (isShown && !isShown(read)) return 'var(--surface)';
    return read.isCovered ? getStepColor(thresholds.filter((limit) => read.tokens >= limit).length) : 'transparent';
  };
  const stepColors = [0, ...thresholds].map((_, step) => getStepColor(step)).reverse();
  let end = 0;
  const stops = [...stepColors, 'transparent', 'var(--surface)'].map((color) => {
    const start = end;
    end += (100 * countFiles(directory, (read) => getColor(read) === color)) / directory.fileCount;
    return `${color} ${start}% ${end}%`;
  });
  return `linear-gradient(to right, ${stops.join()})`;
}
