import { parseFrontMatter } from '../../syntax/front-matter.ts';
import type { Paths } from '../../vfs/paths.ts';

/** The share of lines that a renamed file keeps, as in git's default. */
const MIN_SIMILARITY = 0.5;

/**
 * Pairs `removedPaths` with the `addedPaths` that they probably moved to, and returns the old path of each new path.
 * It compares only names, because an edited or untracked file has no object id to compare. The longest common ending
 * wins, and a changed extension is the last resort.
 */
export function detectRenames(paths: Paths, removedPaths: string[], addedPaths: string[]): Map<string, string> {
  const getEnding = (segmentCount: number) => (path: string) => path.split(paths.sep).slice(-segmentCount).join('/');
  const removeExtension = (path: string) => path.slice(0, path.length - paths.extname(path).length);
  const oldPathsByNewPath = new Map<string, string>();
  const unpairedPaths = new Set(removedPaths);
  for (const getKey of [...[4, 3, 2, 1].map(getEnding), removeExtension]) {
    const candidates = Map.groupBy(unpairedPaths, getKey);
    for (const newPath of addedPaths.toReversed()) {
      const oldPath = oldPathsByNewPath.has(newPath) ? undefined : candidates.get(getKey(newPath))?.pop();
      if (oldPath === undefined) continue;
      oldPathsByNewPath.set(newPath, oldPath);
      unpairedPaths.delete(oldPath);
    }
  }
  return oldPathsByNewPath;
}

/**
 * Returns the old path of each of `newTexts` whose body mostly equals that of one of `oldTexts`. Both are keyed by path.
 * Front matter is not compared, because unrelated files often share it.
 */
export function detectRenamesByContent(
  oldTexts: ReadonlyMap<string, string>,
  newTexts: ReadonlyMap<string, string>,
): Map<string, string> {
  const oldFiles = Array.from(oldTexts, ([path, text]) => ({ path, lines: getBodyLines(text) }));
  const oldFilesByLine = Map.groupBy(
    oldFiles.flatMap((file) => Array.from(file.lines, (line) => ({ line, file }))),
    ({ line }) => line,
  );
  const pairedPaths = new Set<string>();
  const oldPathsByNewPath = new Map<string, string>();
  for (const [newPath, text] of newTexts) {
    const lines = getBodyLines(text);
    const sharedLines = [...lines].flatMap((line) => oldFilesByLine.get(line) ?? []);
    const [best] = Array.from(
      Map.groupBy(sharedLines, ({ file }) => file),
      ([file, shared]) => ({ path: file.path, similarity: shared.length / Math.max(lines.size, file.lines.size) }),
    )
      .filter(({ path, similarity }) => similarity >= MIN_SIMILARITY && !pairedPaths.has(path))
      .sort((a, b) => b.similarity - a.similarity);
    if (!best) continue;
    oldPathsByNewPath.set(newPath, best.path);
    pairedPaths.add(best.path);
  }
  return oldPathsByNewPath;
}

/** Returns the distinct lines that are not blank. A file without a body is represented by its front matter. */
function getBodyLines(text: string): Set<string> {
  const body = text.slice(parseFrontMatter(text)?.span.end ?? 0).trim() || text.trim();
  return new Set(body.split('\n').flatMap((line) => line.trim() || []));
}
