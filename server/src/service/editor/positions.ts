// Converts between the engine's offsets and an editor's positions.
import { LineIndex, type Position, type Range } from '../../common/line-index.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import type { Span } from '../../common/span.ts';
import type { Host } from '../../vfs/host.ts';
import { readEditableText } from '../../vfs/operations.ts';
import { findOpenDocument, type Snapshot } from '../snapshot.ts';

export interface FileParams {
  path: string;
}

export interface PositionParams extends FileParams {
  position: Position;
}

export interface Location extends FileParams {
  range: Range;
}

const getLineIndexCache = memoizeWeak<Host, Map<string, LineIndex>>(() => new Map());

/** `host` must be the one that the spans were computed on. */
export function getLineIndex(snapshot: Snapshot, path: string, host = snapshot.host): LineIndex {
  const cache = getLineIndexCache(host);
  const bomLength = findOpenDocument(snapshot.workspace, path)?.hasBom ? 1 : 0;
  const lineIndex = cache.get(path) ?? new LineIndex(readEditableText(host, path) ?? '', bomLength);
  cache.set(path, lineIndex);
  return lineIndex;
}

export function getLocation(snapshot: Snapshot, path: string, span: Span, host = snapshot.host): Location {
  return { path, range: getLineIndex(snapshot, path, host).getRange(span) };
}
