import type { MapData, MapItem } from '../server/src/protocol/context-map.ts';
import type { Directory } from './directories.ts';

/** The value of `highlight` for the files that no scoped instruction covers. No item has this id. */
export const UNCOVERED = 'uncovered';

/** What the user has chosen. It refers to the data by stable keys, so it survives an update. */
export interface State {
  isTable?: boolean;
  /** The id of the item whose coverage is highlighted, or `UNCOVERED`. */
  highlight?: string;
  /** The key of the chosen directory. */
  directory?: string;
  /** The keys of the nodes that each treemap is zoomed into, the outermost first. */
  contextZoom?: string[];
  directoryZoom?: string[];
}

export interface View {
  data: MapData;
  state: State;
  root: Directory;
  /** The directory that `state.directory` names, if it still exists. */
  directory?: Directory;
  setState(this: void, change: State): void;
  /** Undefined in the exported page, which has no files. */
  openSource?: (item: MapItem, line: number) => void;
  /** Registers a function to call when the elements have their size. */
  onLayout(this: void, draw: () => void): void;
}
