// Finds directories whose instruction files are copies of an ancestor directory's, such as a project template.
import { memoizeWeak } from '../common/memoize.ts';
import type { Sentence } from '../directives/sentences.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import type { Paths } from '../vfs/paths.ts';
import type { LoadedSource } from './file-directives.ts';

export interface Mirror {
  directory: string;
  originalDirectory: string;
  /** The files that have the same relative path in both directories. */
  pairs: { copy: LoadedSource; original: LoadedSource; isIdentical: boolean }[];
}

const MIN_MIRRORED_FILES = 3;

function pairFiles(paths: Paths, copies: LoadedSource[], originals: LoadedSource[]): Mirror['pairs'] {
  const getRelativePath = ({ path, result }: LoadedSource) => paths.getSubpath(result.directory, path) ?? path;
  const originalsByPath = new Map(originals.map((original) => [getRelativePath(original), original]));
  return copies.flatMap((copy) => {
    const original = originalsByPath.get(getRelativePath(copy));
    return original && original.path !== copy.path
      ? { copy, original, isIdentical: getText(copy.result.document) === getText(original.result.document) }
      : [];
  });
}

const getText = memoizeWeak(({ source }: InstructionDocument) => source.replaceAll('\r\n', '\n').trim());
const getSentenceTexts = memoizeWeak((sentences: readonly Sentence[]) => new Set(sentences.map(({ text }) => text)));

/** Whether at least half of the copy's sentences are in the original. */
function isCopy({ copy, original, isIdentical }: Mirror['pairs'][number]): boolean {
  if (isIdentical) return true;
  const originalTexts = getSentenceTexts(original.sentences);
  return copy.sentences.filter(({ text }) => originalTexts.has(text)).length * 2 > copy.sentences.length;
}

export function findMirrors(paths: Paths, sources: readonly LoadedSource[]): Mirror[] {
  const sourcesByDirectory = Map.groupBy(
    sources.filter(({ isForeign, isGlobal }) => !isForeign && !isGlobal),
    ({ result }) => result.directory,
  );
  return [...sourcesByDirectory].flatMap(([directory, copies]) => {
    if (copies.length < MIN_MIRRORED_FILES) return [];
    const candidates = paths
      .getAncestors(directory)
      .filter((ancestor) => ancestor !== directory)
      .map((originalDirectory) => ({
        directory,
        originalDirectory,
        pairs: pairFiles(paths, copies, sourcesByDirectory.get(originalDirectory) ?? []),
      }));
    const minCount = Math.max(MIN_MIRRORED_FILES, copies.length / 2);
    return candidates.find(({ pairs }) => pairs.filter(isCopy).length >= minCount) ?? [];
  });
}
