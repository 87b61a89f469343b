// Converts a context map to the page's data. Each field is copied by name, so that no path or text is included by accident.
import type { MappedItem } from '../analysis/token-map.ts';
import { maskSecrets } from '../claude-code/secrets.ts';
import { capitalizeText, escapeControlCharacters, truncateText } from '../common/strings.ts';
import { ITEM_KIND_LABELS } from '../format/context-size.ts';
import type { MapData, MapItem } from '../protocol/context-map.ts';
import type { Machine } from '../vfs/host.ts';
import type { ContextMapResult } from './context-map.ts';

/** `redactText` receives every name and heading. */
export function createMapData({ paths }: Machine, map: ContextMapResult, redactText = (text: string) => text): MapData {
  const { root, cwd, file, reader } = map;
  const formatText = (text: string) => escapeControlCharacters(redactText(text));
  const listSegments = (base: string, path: string) => paths.getSubpath(base, path)?.split('/').map(formatText) ?? [];
  const formatLabel = ({ name, path, layer }: MappedItem) =>
    name === undefined ? (paths.getSubpath(root, path) ?? `${paths.basename(path)} (${layer})`) : maskSecrets(name);

  const countsById = new Map<string, number>();
  const createItem = (item: MappedItem): MapItem => {
    const label = formatText(formatLabel(item));
    const id = `${item.kind}:${item.when}:${label}`;
    const count = (countsById.get(id) ?? 0) + 1;
    countsById.set(id, count);
    return {
      id: `${count}:${id}`,
      kind: item.kind,
      kindLabel: `${capitalizeText(ITEM_KIND_LABELS[item.kind])}s`,
      label,
      isListing: item.isListing,
      tokens: item.tokens,
      sections: item.sections.map(({ title, line, tokens }) => ({
        title: title && truncateText(formatText(title)),
        line,
        tokens,
      })),
    };
  };

  const agent = reader.subagent === null ? 'Main session' : `Subagent ${reader.subagent}`;
  return {
    title: [formatText(paths.basename(root) || 'Project'), ...listSegments(root, cwd)].join('/'),
    reader: formatText([agent, reader.model, ...(reader.via === 'read' ? [] : [`via ${reader.via}`])].join(' · ')),
    fileLabel: file === null ? undefined : formatText(paths.getSubpath(root, file) ?? paths.basename(file)),
    contextWindow: reader.contextWindow,
    unknownCount: map.totals.unknownCount,
    items: map.items.map(createItem),
    launch: map.launch,
    read: map.read ?? undefined,
    reads: map.reads,
    directories: map.directories.map(({ path, files }) => ({
      segments: listSegments(cwd, path),
      files: files.map(({ read, count }) => ({ read, count })),
    })),
  };
}
