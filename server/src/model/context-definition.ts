// Skills, commands, subagents and output styles as their files define them, before precedence and settings apply.
import type { FrontMatter } from '../syntax/front-matter.ts';
import type { PathScope } from '../syntax/path-scope.ts';
import type { FileContent } from '../vfs/file-system.ts';
import type { Layer, SkipReason } from './load-result.ts';

export interface Origin {
  layer: Layer | 'plugin' | 'built-in';
  /** The plugin's name, which is the prefix of its entries. */
  plugin?: string;
}

/** A Markdown file of which only the front matter has been parsed. */
export interface DefinitionDocument {
  content: FileContent;
  frontMatter?: FrontMatter;
}

export interface Definition {
  name: string;
  path: string;
  origin: Origin;
  /** The directory that contains the definition's `.claude` directory, or the plugin's root. */
  directory: string;
  /** Undefined if the file is unreadable. */
  document?: DefinitionDocument;
  /** Why Claude Code rejects the file regardless of settings and of other files. */
  defect?: ItemSkipReason;
  /** Set if the file with `defect` is probably not meant to be listed: a README among subagents, an archived skill. */
  isDeliberate?: boolean;
}

export interface SkillDefinition extends Definition {
  kind: 'skill' | 'command';
  /** The front matter's `name`, if it is valid and differs from `name`. */
  alias?: string;
  /** Sanitised as in the listing. */
  description: string;
  /** Set if `description` is the body's first line or a default text. */
  descriptionFallback?: DescriptionFallback;
  whenToUse?: string;
  scope?: PathScope;
}

export type DescriptionFallback = 'broken-front-matter' | 'unrecognized-front-matter' | 'wrong-type' | 'no-description';

export interface SubagentDefinition extends Definition {
  kind: 'subagent';
  description: string;
  /** Undefined means all tools. */
  tools?: string[];
  disallowedTools: string[];
  model?: string;
  memory?: 'user' | 'project' | 'local';
  omitsClaudeMd: boolean;
}

export type ItemSkipReason =
  | SkipReason
  | { kind: 'misplaced'; mistake: PlacementMistake; expected: string }
  | { kind: 'name-taken' | 'same-file' | 'beside-skill-file'; by: string }
  | { kind: 'built-in-name' | 'invalid-name' | 'invalid-front-matter' | 'model-invocation-disabled' }
  | { kind: 'missing-field' | 'invalid-field'; field: 'name' | 'description' | 'hooks' }
  | { kind: 'size-limit'; part: 'file' | 'front-matter'; limit: number }
  | { kind: 'git-ignored' | 'launch-directory-only' | 'awaits-tool-call' | 'main-agent-only' | 'not-selected' }
  | { kind: 'tool-unavailable'; tool: string; subagent: string }
  | { kind: 'not-found'; similarName?: string }
  | { kind: 'forced-style'; plugin: string }
  | { kind: 'hook-matcher'; matcher: string }
  | { kind: 'hook-option'; option: 'async' | 'if' }
  | { kind: 'hook-file-unreadable'; file: string }
  | { kind: 'no-hook-output' | 'duplicate-hook' | 'untrusted-directory' }
  | { kind: 'unknown-marketplace' | 'not-in-marketplace' | 'not-installed' }
  | { kind: 'invalid-manifest'; field?: string };

export type PlacementMistake = 'flat-file' | 'category-directory' | 'file-name' | 'directory-name';
