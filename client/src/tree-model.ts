// The rows of a tree view. VS Code closes the tooltip of a refreshed row and can drop a click on it, so each row keeps
// one element for as long as its id exists, and only changed elements are reported.
import { isDeepStrictEqual } from 'node:util';
import type { TreeRow } from '../../server/src/protocol.ts';

interface TreeParent {
  /** Undefined for the root. */
  row?: TreeRow;
  children: TreeElement[];
  /** The version of `children`, if they were loaded on demand. An older response never replaces a newer one. */
  version?: number;
}

export interface TreeElement extends TreeParent {
  row: TreeRow;
  /** The server's part of the tooltip, once it has been requested. */
  details?: string;
}

export interface TreeSource {
  /** Requests the children of the row `parentId`, or the top rows. Undefined if the request failed. */
  requestRows(parentId?: string): Promise<TreeRow[] | undefined>;
  requestDetails(row: TreeRow): Promise<string>;
  /** Called with each element to redraw, or with undefined if the list of top rows changed. */
  notifyChanged(element: TreeElement | undefined): void;
}

export class TreeModel {
  private readonly root: TreeParent = { children: [] };
  private readonly source: TreeSource;
  private lastVersion = 0;

  constructor(source: TreeSource) {
    this.source = source;
  }

  async getChildren(element?: TreeElement): Promise<TreeElement[]> {
    const parent = element ?? this.root;
    const isLazy = element === undefined || element.row.hasMore === true;
    // The view is waiting for this result, so it needs no notification.
    if (isLazy && parent.version === undefined) await this.loadChildren(parent);
    return parent.children;
  }

  async getDetails(element: TreeElement): Promise<string> {
    return (element.details ??= await this.source.requestDetails(element.row));
  }

  /** Replaces the top rows, and requests again all children and details that were loaded on demand. */
  setRows(rows: readonly TreeRow[]): void {
    this.root.version = this.lastVersion += 1;
    if (this.updateChildren(this.root, rows)) this.source.notifyChanged(undefined);
  }

  /** Like `setRows`, with rows requested from the source. */
  async reload(): Promise<void> {
    if (await this.loadChildren(this.root)) this.source.notifyChanged(undefined);
  }

  /** Returns whether the list of children changed. */
  private async loadChildren(parent: TreeParent): Promise<boolean> {
    const version = (this.lastVersion += 1);
    const rows = await this.source.requestRows(parent.row?.id);
    if (version < (parent.version ?? 0)) return false;
    parent.version = version;
    return this.updateChildren(parent, rows ?? []);
  }

  /** Returns whether the list of children changed. */
  private updateChildren(parent: TreeParent, rows: readonly TreeRow[]): boolean {
    const previousChildren = parent.children;
    const elementsById = new Map(previousChildren.map((element) => [getItemId(element.row), element]));
    parent.children = rows.map((row) => {
      const element = elementsById.get(getItemId(row));
      if (!element) return createElement(row);
      this.updateElement(element, row);
      return element;
    });
    return (
      rows.length !== previousChildren.length ||
      parent.children.some((child, index) => child !== previousChildren[index])
    );
  }

  private updateElement(element: TreeElement, row: TreeRow): void {
    const isRowChanged = !isDeepStrictEqual({ ...element.row, children: [] }, { ...row, children: [] });
    element.row = row;
    if (!row.hasMore) element.version = undefined;
    const isListChanged = !row.hasMore && this.updateChildren(element, row.children ?? []);
    if (isRowChanged || isListChanged) this.source.notifyChanged(element);
    void this.revalidate(element);
  }

  private async revalidate(element: TreeElement): Promise<void> {
    if (element.version !== undefined && (await this.loadChildren(element))) this.source.notifyChanged(element);
    if (element.details === undefined) return;
    const details = await this.source.requestDetails(element.row);
    if (details === element.details) return;
    element.details = details;
    this.source.notifyChanged(element);
  }
}

export function hasChildren(row: TreeRow): boolean {
  return row.hasMore ?? row.children !== undefined;
}

/** VS Code stores the expansion state by id, so a row that gains children needs a new id to start expanded. */
export function getItemId(row: TreeRow): string {
  return `${row.id}${hasChildren(row)}`;
}

function createElement(row: TreeRow): TreeElement {
  return { row, children: (row.children ?? []).map(createElement) };
}
