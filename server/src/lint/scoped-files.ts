// Presents rules and skills with `paths` in one form, so that the pattern rules check both.
import { findOwnDefinition } from '../analysis/definitions.ts';
import type { Origin } from '../model/context-definition.ts';
import type { ListingResult } from '../model/context.ts';
import type { FrontMatter } from '../syntax/front-matter.ts';
import type { PathScope } from '../syntax/path-scope.ts';
import { canLoad, type Project, type ProjectFile } from '../workspace/project.ts';
import type { Report, RuleVisitors } from './rule.ts';

export interface ScopedFile {
  kind: 'rule' | 'skill';
  path: string;
  source: string;
  frontMatter?: FrontMatter;
  scope: PathScope;
  /** The directory that the patterns are relative to. */
  directory: string;
  layer: Origin['layer'];
}

export function createScopeVisitors<MessageId extends string>(
  check: (project: Project, file: ScopedFile) => Report<MessageId>[],
): RuleVisitors<MessageId> {
  const checkIfScoped = (project: Project, file: ScopedFile | undefined) => (file ? check(project, file) : []);
  return {
    checkLoadedFile: (project, file) => checkIfScoped(project, getScopedRule(file)),
    checkDefinition: (project, result) => checkIfScoped(project, getScopedSkill(project, result)),
  };
}

/** Returns the `paths` of the rule or skill at `path`. */
export function findScope(project: Project, path: string): PathScope | undefined {
  const result = findOwnDefinition(project, path);
  return project.getFile(path)?.document?.scope ?? (result && getScopedSkill(project, result)?.scope);
}

function getScopedRule(file: ProjectFile): ScopedFile | undefined {
  if (!canLoad(file) || !file.result.scoped) return undefined;
  const { source, frontMatter, scope } = file.document;
  const { directory, layer } = file.result;
  return scope && { kind: 'rule', path: file.path, source, frontMatter, scope, directory, layer };
}

/** `paths` has no effect in a nested skill. */
export function getScopedSkill({ launch }: Project, { definition, skipReason }: ListingResult): ScopedFile | undefined {
  if (skipReason || definition.kind !== 'skill') return undefined;
  const {
    path,
    document,
    scope,
    origin: { layer },
  } = definition;
  if (!document || !scope || layer === 'nested') return undefined;
  const { content, frontMatter } = document;
  return { kind: 'skill', path, source: content.text, frontMatter, scope, directory: launch.cwd, layer };
}

/** Returns true for a file that applies to many projects, whose patterns need not match in this one. */
export function isSharedBetweenProjects({ layer }: ScopedFile): boolean {
  return layer === 'user' || layer === 'managed';
}
