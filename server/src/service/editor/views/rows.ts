// Builds the rows of the tree views.
import type { LaunchConfiguration } from '../../../claude-code/launch-configuration.ts';
import { escapeControlCharacters } from '../../../common/strings.ts';
import { formatPath } from '../../../format/load-result.ts';
import { escapeMarkdown, joinParagraphs } from '../../../format/markdown.ts';
import { POLICY_PATH, type FileCandidate } from '../../../model/load-result.ts';
import type { TreeRow } from '../../../protocol.ts';
import type { Package } from '../../../workspace/packages.ts';
import { abbreviatePath, layOutRows, type RowText } from './row-layout.ts';

/** More sibling rows of one kind than this are grouped under one row. */
export const MAX_UNGROUPED_ROWS = 12;

/** VS Code replaces the icon `folder` with the file icon theme's, and misaligns the row if the theme has none. */
export const DIRECTORY_ICON = 'file-directory';

export const LAYER_ICONS = {
  managed: 'organization',
  user: 'account',
  ancestor: 'arrow-up',
  project: 'repo',
  local: 'lock',
  nested: DIRECTORY_ICON,
  added: 'new-folder',
  memory: 'database',
};

/** A `TreeRow` with paths instead of URIs, in `holds` too. */
export interface Row extends Omit<TreeRow, 'uri' | 'children'> {
  path?: string;
  children?: Row[];
}

/** A row as a view defines it. Its text is not escaped yet, and its children can be computed on demand. */
export interface RowNode extends RowText, Omit<Row, 'id' | 'children' | 'description' | 'tooltip' | 'hasMore'> {
  /** Identifies the row among its siblings while its text changes. Defaults to `path`, then `label`. */
  key?: string;
  /** Paragraphs of plain text. */
  tooltip?: (string | false | undefined)[];
  children?: RowNode[] | (() => RowNode[] | Promise<RowNode[]>);
}

/** Returns the rows of `nodes`, or the children of the row with `parentId`. */
export async function resolveRows(nodes: RowNode[], parentId = '', idPrefix = '', depth = 0): Promise<Row[]> {
  if (idPrefix === parentId) return createRows(nodes, idPrefix, depth);
  const ancestor = assignIds(nodes, idPrefix).find(({ id }) => parentId.startsWith(id));
  const children = ancestor?.node.children;
  if (!children) return [];
  return resolveRows(Array.isArray(children) ? children : await children(), parentId, ancestor.id, depth + 1);
}

export function countVisibleRows(nodes: RowNode[]): number {
  const countChildren = ({ expanded, children }: RowNode) =>
    expanded && Array.isArray(children) ? countVisibleRows(children) : 0;
  return nodes.reduce((count, node) => count + 1 + countChildren(node), 0);
}

function createRows(nodes: RowNode[], idPrefix: string, depth: number): Row[] {
  const identifiedNodes = assignIds(nodes, idPrefix).map(({ id, node }) => ({ ...node, id }));
  return layOutRows(identifiedNodes, depth).map(({ id, label, description, tooltip, path, children, ...rest }) => {
    return {
      ...rest,
      id,
      label: escapeControlCharacters(label),
      description: description && escapeControlCharacters(description),
      tooltip: tooltip && joinParagraphs(...tooltip.map((text) => text && escapeMarkdown(text))),
      path: path === POLICY_PATH ? undefined : path,
      children: Array.isArray(children) && children.length > 0 ? createRows(children, id, depth + 1) : undefined,
      hasMore: typeof children === 'function' || undefined,
    };
  });
}

/** An id starts with the id of its parent. */
function assignIds(nodes: RowNode[], idPrefix: string): { id: string; node: RowNode }[] {
  const keyCounts = new Map<string, number>();
  return nodes.map(({ key: explicitKey, ...node }) => {
    const key = explicitKey ?? node.path ?? node.label;
    keyCounts.set(key, (keyCounts.get(key) ?? 0) + 1);
    return { id: `${idPrefix}${JSON.stringify(key)}${keyCounts.get(key)}/`, node };
  });
}

/** Returns the label, icon and path that every view shows for an instruction file. */
export function createFileNode(
  launch: LaunchConfiguration,
  { path, layer = 'project', role, source }: Pick<FileCandidate, 'path'> & Partial<FileCandidate>,
  owner?: Package,
): RowNode {
  const pathInPackage = owner && launch.host.paths.getSubpath(owner.directory, path);
  const displayPath = pathInPackage ? `${owner.name}/${pathInPackage}` : formatPath(launch, path);
  const name = role === 'memory' ? 'MEMORY.md' : displayPath;
  // The icon says that the file is a rule.
  const label = name.startsWith('~/')
    ? name
    : name.replace(/^\.claude\/rules\//, '').replace('/.claude/rules/', '/rules/');
  const isProjectRule = role === 'rule' && (layer === 'project' || layer === 'nested');
  const ownIcon = role === 'import' ? 'mention' : isProjectRule ? 'law' : LAYER_ICONS[layer];
  return {
    label,
    abbreviations: abbreviatePath(label, pathInPackage !== undefined),
    path: path === POLICY_PATH ? source : path,
    icon: owner ? 'package' : ownIcon,
    tone: owner && 'foreign',
    showsWarnings: true,
  };
}
