// The messages of "Why Was This Ignored?" and "Find Related Instructions". All text is plain.
import { RequestType, type Location, type Position } from 'vscode-languageserver-protocol';
import type { ContextParams, ResolvedFix } from '../protocol.ts';

export interface SearchParams extends ContextParams {
  text: string;
}

/** One row of a quick pick. A row has at most one action: `matchId`, `fix`, `locations` or `location`. */
export interface SearchRow<Target = Location, Fix = ResolvedFix> {
  label: string;
  detail?: string;
  /** A codicon's name. */
  icon?: string;
  /** The row is the heading of the rows below it. */
  isSeparator?: boolean;
  /** Identifies a match for `diagnosisRequest`. */
  matchId?: string;
  fix?: Fix;
  /** The text to open, or at which to show `locations`. */
  location?: Target;
  /** The texts to show in a peek view. */
  locations?: Target[];
}

/** Lists the matches, best first. If there are none, the rows have fixes that add the text to a file. */
export const searchRequest = new RequestType<SearchParams, SearchRow[], void>('effectiveContext/search');
/** Returns the four steps for one match. Empty if the text no longer matches there. */
export const diagnosisRequest = new RequestType<SearchParams & { matchId: string }, SearchRow[], void>(
  'effectiveContext/diagnosis',
);
/** Returns the instructions on the subject of the line at `position` in `target`, best first. */
export const relatedRequest = new RequestType<ContextParams & { target: string; position: Position }, Location[], void>(
  'effectiveContext/related',
);
