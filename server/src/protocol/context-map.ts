// The Context Map's messages. All text is plain.
import { RequestType } from 'vscode-languageserver-protocol';
import type { ContextParams } from '../protocol.ts';

/** What the page draws. It has no absolute paths, and no instruction text except headings. */
export interface MapData {
  /** The launch directory, starting with the project's name. */
  title: string;
  /** The agent, its model and its access method. */
  reader: string;
  fileLabel?: string;
  /** In tokens. */
  contextWindow: number;
  /** The number of items whose size is unknown. No total includes them. */
  unknownCount: number;
  items: MapItem[];
  launch: MapLoad;
  /** What a read of the file adds. Undefined without a file. */
  read?: MapLoad;
  /** The distinct results of reading a source file. */
  reads: MapLoad[];
  /** The directories that directly contain source files. */
  directories: MapDirectory[];
}

export interface MapItem {
  /** Unique, and stable across edits. */
  id: string;
  kind: string;
  kindLabel: string;
  label: string;
  /** True for the listing entry of a skill, command or subagent. */
  isListing: boolean;
  tokens: number;
  sections: MapSection[];
}

export interface MapSection {
  /** Undefined for the text before the first heading. */
  title?: string;
  /** Counts from 1. */
  line: number;
  tokens: number;
}

/** What is sent at launch, or by one read. */
export interface MapLoad {
  tokens: number;
  /** Indexes in `items`. */
  items: number[];
  /** Whether a scoped instruction applies to the file that is read. */
  isCovered?: boolean;
  /** `tokens` counts only the files inside the checkout. Undefined if the budget is not set. */
  budget?: { limit: number; tokens: number };
}

export interface MapDirectory {
  /** The directory names below the launch directory. */
  segments: string[];
  /** `read` is an index in `reads`. */
  files: { read: number; count: number }[];
}

export interface MapResponse {
  data: MapData;
  /** The URI of each item that has a file, by the item's id. */
  uris: Record<string, string>;
}

/** From the editor to the page. `data` is undefined if the server did not respond. */
export interface MapUpdate {
  type: 'update';
  data?: MapData;
}

/** From the page to the editor. */
export type MapMessage = { type: 'ready' } | { type: 'open'; id: string; line: number };

export const mapRequest = new RequestType<ContextParams, MapResponse, void>('effectiveContext/map');
