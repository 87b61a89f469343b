// Derives the parts of a listing entry from a skill's or command's file.
import { memoizeWeak } from '../../common/memoize.ts';
import type {
  DefinitionDocument,
  DescriptionFallback,
  ItemSkipReason,
  SkillDefinition,
} from '../../model/context-definition.ts';
import { parsePathScope } from '../../syntax/path-scope.ts';
import type { FileSystem } from '../../vfs/file-system.ts';
import type { DefinitionDirectory } from '../definitions/definition-directories.ts';
import {
  findField,
  getDefinitionBody,
  getFieldText,
  getScalarText,
  MAX_SKILL_BYTES,
  readDefinitionFile,
} from '../definitions/definition-document.ts';
import { sanitizeDescription } from './sanitize-description.ts';

const MAX_FALLBACK_LENGTH = 100;
const VALID_ALIAS = /^[\p{L}\p{N}_.:-]+$/u;
const INVALID_NAME = /[<>\p{Cc}]|^\s|\s$/u;
const RESERVED_DIRECTORY_NAME = /^(?:synced|anthropic-skills)$/i;

export function readSkillDefinition(
  fs: FileSystem,
  { origin, directory }: DefinitionDirectory,
  { kind, name, path }: Pick<SkillDefinition, 'kind' | 'name' | 'path'>,
): SkillDefinition {
  const { document, defect } = readDefinitionFile(fs, path, kind === 'skill' ? MAX_SKILL_BYTES : undefined);
  const fields = document && parseSkillFields(document);
  const defaultDescription = origin.plugin ? `Plugin ${kind}` : kind === 'skill' ? 'Skill' : 'Custom command';
  const definition: SkillDefinition = {
    kind,
    name,
    path,
    origin,
    directory,
    document,
    description: fields?.description ?? defaultDescription,
    descriptionFallback: fields?.descriptionFallback,
    whenToUse: fields?.whenToUse,
    scope: kind === 'skill' && !origin.plugin ? fields?.scope : undefined,
  };
  return { ...definition, alias: getAlias(definition), defect: defect ?? findDefect(definition) };
}

const parseSkillFields = memoizeWeak((document: DefinitionDocument) => {
  const declared = getScalarText(document, 'description');
  const description = declared ?? getFirstLine(getDefinitionBody(document));
  const whenToUse = getFieldText(document, 'when_to_use');
  return {
    description: description && sanitizeDescription(description),
    descriptionFallback: declared === undefined ? getDescriptionFallback(document) : undefined,
    whenToUse: whenToUse && sanitizeDescription(whenToUse),
    scope: parsePathScope(document.content.text, document.frontMatter),
  };
});

function getFirstLine(body: string): string | undefined {
  const line = body
    .split('\n', 1)[0]
    ?.trim()
    .replace(/^#+\s+/, '');
  if (!line) return undefined;
  return line.length > MAX_FALLBACK_LENGTH ? `${line.slice(0, MAX_FALLBACK_LENGTH - 3)}...` : line;
}

function getDescriptionFallback(document: DefinitionDocument): DescriptionFallback {
  const { frontMatter, content } = document;
  if (frontMatter?.broken) return 'broken-front-matter';
  if (!frontMatter && hasUnrecognizedFrontMatter(content.text)) return 'unrecognized-front-matter';
  const value = findField(document, 'description')?.value;
  return value && typeof value === 'object' ? 'wrong-type' : 'no-description';
}

/** Detects front matter that is not closed, or that does not start on the first line. */
function hasUnrecognizedFrontMatter(text: string): boolean {
  return /^---[ \t]*\r?\n(?:[\w-]+:.*\r?\n){0,20}description:/m.test(text.slice(0, 2000).replace(/```[^]*/, ''));
}

function getAlias({ kind, name, origin: { plugin }, document }: SkillDefinition): string | undefined {
  const declared = kind === 'skill' || plugin ? getFieldText(document, 'name') : undefined;
  if (!declared || !VALID_ALIAS.test(declared)) return undefined;
  const alias = plugin && !declared.startsWith(`${plugin}:`) ? name.replace(/[^:]*$/, declared) : declared;
  return alias === name ? undefined : alias;
}

function findDefect(definition: SkillDefinition): ItemSkipReason | undefined {
  const { kind, name, origin, descriptionFallback, whenToUse } = definition;
  if (INVALID_NAME.test(name) || (kind === 'skill' && RESERVED_DIRECTORY_NAME.test(name))) {
    return { kind: 'invalid-name' };
  }
  if (!origin.plugin || !descriptionFallback || whenToUse) return undefined;
  return descriptionFallback === 'broken-front-matter'
    ? { kind: 'invalid-front-matter' }
    : { kind: 'missing-field', field: 'description' };
}

/** Returns the text that an invocation without arguments adds to the context. Shell substitutions are not run. */
export function getSkillBody({ document, path, origin, directory }: SkillDefinition, cwd: string): string {
  const variables: Record<string, string | undefined> = {
    CLAUDE_SKILL_DIR: path.replace(/[/\\][^/\\]*$/, ''),
    CLAUDE_PROJECT_DIR: cwd,
    CLAUDE_PLUGIN_ROOT: origin.plugin && directory,
  };
  return getDefinitionBody(document).replace(/\$\{(CLAUDE_\w+)\}/g, (match, name: string) => variables[name] ?? match);
}
