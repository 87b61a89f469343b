// The messages of "Compare Context with…". All text is plain.
import { RequestType } from 'vscode-languageserver-protocol';
import type { TreeRow } from '../protocol.ts';

/** A row's command. Argument: a `ComparedContext`. */
export const SHOW_COMPARED_TEXT_COMMAND = 'effectiveContext.showComparedText';

export interface RepositoryParams {
  /** A file in the checkout. The default is the first workspace directory. */
  uri?: string;
}

export interface RevisionChoice {
  name: string;
  description: string;
}

export interface ComparisonView {
  title: string;
  rows: TreeRow[];
}

/** Identifies one context in a commit and in the working tree. The client passes it back unchanged. */
export interface ComparedContext {
  root: string;
  baseName: string;
  baseCommit: string;
  /** Undefined for the launch context. */
  filePath?: string;
}

export interface ComparedText {
  title: string;
  before: string;
  after: string;
}

/** `error` is a message for the user, such as how to fetch a missing revision. */
export type Fallible<Result> = { result: Result; error?: undefined } | { error: string };

export const revisionsRequest = new RequestType<RepositoryParams, Fallible<RevisionChoice[]>, void>(
  'effectiveContext/revisions',
);
/** Compares `base` with the saved files of the working tree. */
export const comparisonRequest = new RequestType<RepositoryParams & { base: string }, Fallible<ComparisonView>, void>(
  'effectiveContext/comparison',
);
export const comparedTextRequest = new RequestType<ComparedContext, Fallible<ComparedText>, void>(
  'effectiveContext/comparedText',
);
