import type { Claim } from './claims.ts';
import type { Directive, Sentence } from './sentences.ts';

/** The text of one loaded file. */
export interface Source {
  path: string;
  sentences: readonly Sentence[];
  directives: readonly Directive[];
  /** Higher is more specific: user, then root, then a nested file or path rule. */
  specificity: number;
  /** The directory below the root, or the `paths` patterns, that the file is limited to. Empty if it always loads. */
  scope: readonly string[];
  /** The file loads in every project, as the user's own file does. */
  isGlobal?: boolean;
  /** The text defines a subagent, whose role may differ from the main agent's. */
  isSubagentPrompt?: boolean;
}

/** One side of a conflict. */
export interface Side<S extends Source = Source> {
  source: S;
  directive: Directive;
  claim: Claim;
}
