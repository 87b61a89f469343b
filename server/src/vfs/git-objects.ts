// Reads a repository's blobs on demand, in batches.
import { posix } from 'node:path';
import { MAX_FILE_BYTES } from '../common/limits.ts';
import { runGitOrThrow, type Repository, type TreeEntry } from './git-repository.ts';

/** Undefined if the repository lacks the blob, as a partial clone does. */
export type BlobReader = (entry: TreeEntry, maxBytes?: number) => Buffer | 'too-large' | undefined;

/** By object id. Revisions of one repository share it. */
export type BlobCache = Map<string, { size: number; bytes?: Buffer }>;

const MAX_BATCH_BLOBS = 2000;
const MAX_BATCH_BYTES = 32 * 1024 * 1024;

/** A read also fetches the entries that are likely to be read next, so that git starts only a few times. */
export function createBlobReader(repository: Repository, entries: readonly TreeEntry[], cache: BlobCache): BlobReader {
  return (entry, maxBytes = MAX_FILE_BYTES) => {
    const { objectId } = entry;
    if (!cache.has(objectId)) {
      const related = findRelatedEntries(entries, entry).slice(0, MAX_BATCH_BLOBS);
      const objectIds = [entry, ...related].map((other) => other.objectId);
      prefetchBlobs(repository, [...new Set(objectIds).difference(cache)], cache);
    }
    const blob = cache.get(objectId);
    if (!blob) return undefined;
    if (blob.size > maxBytes) return 'too-large';
    if (!blob.bytes) fetchBlobs(repository, [objectId], cache);
    return blob.bytes;
  };
}

/** Returns the other symlinks for a symlink. For a file, those with its name or with its parent's name and extension. */
function findRelatedEntries(entries: readonly TreeEntry[], { path, kind }: TreeEntry): TreeEntry[] {
  if (kind === 'link') return entries.filter((entry) => entry.kind === 'link');
  const [nameSuffix, extension] = [`/${posix.basename(path)}`, posix.extname(path)];
  const getParentName = (file: string) => posix.basename(posix.dirname(file));
  const parentName = getParentName(path);
  const isRelated = (other: string) =>
    other.endsWith(nameSuffix) || (other.endsWith(extension) && getParentName(other) === parentName);
  return entries.filter((entry) => entry.kind === 'file' && isRelated(entry.path));
}

/** Records the size of each blob, and fetches as many as fit in one batch. */
function prefetchBlobs({ directory, runGit }: Repository, objectIds: string[], cache: BlobCache): void {
  // In a partial clone, git may exit at the first missing blob. The sizes before it are still valid.
  const { stdout } = runGit({ directory, args: ['cat-file', '--batch-check'], input: `${objectIds.join('\n')}\n` });
  const batch: string[] = [];
  let totalBytes = 0;
  for (const [, objectId = '', sizeText] of stdout.toString().matchAll(/^(\w+) blob (\d+)$/gm)) {
    const size = Number(sizeText);
    cache.set(objectId, { size });
    if (size <= MAX_FILE_BYTES && (totalBytes += size) <= MAX_BATCH_BYTES) batch.push(objectId);
  }
  if (batch.length > 0) fetchBlobs({ directory, runGit }, batch, cache);
}

function fetchBlobs(repository: Repository, objectIds: string[], cache: BlobCache): void {
  const output = runGitOrThrow(repository, ['cat-file', '--batch', '--buffer'], `${objectIds.join('\n')}\n`);
  // Each blob is printed as a header line, its bytes and a line feed.
  let offset = 0;
  for (const objectId of objectIds) {
    const blob = cache.get(objectId)!;
    const start = output.indexOf('\n', offset) + 1;
    blob.bytes = output.subarray(start, start + blob.size);
    offset = start + blob.size + 1;
  }
}
