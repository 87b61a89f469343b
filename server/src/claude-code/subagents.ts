// Finds the custom subagents, and decides which definition of each name is used.
import type { DefinitionDocument, ItemSkipReason, SubagentDefinition } from '../model/context-definition.ts';
import type { ListingResult } from '../model/context.ts';
import { isObject } from '../syntax/json.ts';
import { getMemoryDisabledReason } from './auto-memory.ts';
import { findToolDenyReason, getCustomizationDisabledReason, getPluginOnlyReason } from './customization-policy.ts';
import {
  findMarkdownFiles,
  listLaunchDirectories,
  readWithMisspellings,
  type DefinitionDirectory,
  type MarkdownFile,
} from './definitions/definition-directories.ts';
import {
  findField,
  getFieldNames,
  getFieldText,
  getScalarText,
  isDocumentationFile,
  readDefinitionFile,
} from './definitions/definition-document.ts';
import { memoizeAcrossEdits } from './edit-cache.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { listComponentPaths } from './plugins/plugin-manifest.ts';
import { resolvePlugins } from './plugins/plugins.ts';
import { validateSettings } from './settings-schema.ts';

const MAX_NAME_LENGTH = 256;
const MEMORY_SCOPES = ['user', 'project', 'local'] as const;
const MEMORY_TOOLS = ['Write', 'Edit', 'Read'];
const HOOK_KEYS = ['hooks', 'PreToolUse', 'PermissionRequest'];
/** From lowest to highest precedence. */
const LAYER_ORDER = ['user', 'added', 'project', 'managed'];

/** Returns a result for every subagent file that is found at launch. Of several with one name, the last is used. */
export const resolveSubagents = memoizeAcrossEdits((launch): ListingResult<SubagentDefinition>[] => {
  const sources = listLaunchDirectories(launch, 'agents');
  const sourcesByPrecedence = LAYER_ORDER.flatMap((layer) => {
    const inLayer = sources.filter(({ origin }) => origin.layer === layer);
    return layer === 'project' ? inLayer.reverse() : inLayer;
  });
  const entries = [
    ...resolvePlugins(launch).enabled.flatMap((plugin) =>
      // Of one plugin's files with the same name, Claude Code usually uses the first; it varies between runs.
      listComponentPaths(launch.host, plugin, 'agents')
        .flatMap((source) => readPluginSubagents(launch, source))
        .reverse(),
    ),
    ...sourcesByPrecedence.flatMap((source) => readSubagentDirectory(launch, source)),
  ].map((definition) => ({ definition, skipReason: definition.defect ?? getPolicyReason(launch, definition) }));
  const definitionsByName = new Map(
    entries.filter(({ skipReason }) => !skipReason).map(({ definition }) => [definition.name, definition]),
  );
  return entries.map(({ definition, skipReason }) => {
    const { name } = definition;
    if (skipReason) return { definition, name, skipReason };
    const used = definitionsByName.get(name) ?? definition;
    if (used === definition) return { definition, name, when: 'launch', text: formatSubagentEntry(definition) };
    const isSameFile = launch.host.fs.getRealPath(used.path) === launch.host.fs.getRealPath(definition.path);
    return { definition, name, skipReason: { kind: isSameFile ? 'same-file' : 'name-taken', by: used.path } };
  });
});

function getPolicyReason(launch: LaunchConfiguration, { name, origin }: SubagentDefinition) {
  return (
    getCustomizationDisabledReason(launch) ??
    getPluginOnlyReason(launch, 'agents', origin) ??
    findToolDenyReason(launch, [`Agent(${name})`, `Task(${name})`])
  );
}

export function readSubagentDirectory(launch: LaunchConfiguration, source: DefinitionDirectory): SubagentDefinition[] {
  return readWithMisspellings(launch.host, source, 'agents', (each) =>
    findMarkdownFiles(launch.host, each.path)
      .filter(({ fileName }) => fileName.endsWith('.md'))
      .map((file) => readSubagent(launch, each, file)),
  );
}

function readSubagent(launch: LaunchConfiguration, source: DefinitionDirectory, file: MarkdownFile) {
  const definition = readCommonFields(launch, source, file);
  const { document } = definition;
  const defect = definition.defect ?? findDefect(document);
  // A file without front matter in a subdirectory is usually a subagent's supporting file.
  const isSupportingFile = file.parents.length > 0 && document !== undefined && !document.frontMatter;
  return {
    ...definition,
    name: getFieldText(document, 'name') || definition.name,
    description: getFieldText(document, 'description')?.replaceAll('\\n', '\n') ?? '',
    defect,
    isDeliberate: defect && (isDocumentationFile(file.fileName) || isSupportingFile),
  };
}

function findDefect(document: DefinitionDocument | undefined): ItemSkipReason | undefined {
  if (document?.frontMatter?.broken) return { kind: 'invalid-front-matter' };
  for (const field of ['name', 'description'] as const) {
    const value = findField(document, field)?.value ?? '';
    if (value === '') return { kind: 'missing-field', field };
    if (typeof value !== 'string') return { kind: 'invalid-field', field };
    if (field === 'name' && (/^-|:/.test(value) || value.length > MAX_NAME_LENGTH)) return { kind: 'invalid-name' };
  }
  return hasInvalidHooks(document) ? { kind: 'invalid-field', field: 'hooks' } : undefined;
}

/** As in a settings file, a malformed or misplaced hook that could block a tool invalidates the whole file. */
function hasInvalidHooks(document: DefinitionDocument | undefined): boolean {
  const fields = HOOK_KEYS.flatMap((key) => findField(document, key) ?? []).filter(({ value }) => value !== null);
  if (fields.length === 0) return false;
  const values = Object.fromEntries(fields.map(({ key, value }) => [key, value]));
  return !isObject(values.hooks ?? {}) || validateSettings(values).length > 0;
}

/** A plugin's subagent is accepted without a name or a description. */
function readPluginSubagents(launch: LaunchConfiguration, source: DefinitionDirectory): SubagentDefinition[] {
  const { host } = launch;
  const { path, origin } = source;
  const files =
    host.fs.getKind(path) === 'file'
      ? [{ path, parents: [], fileName: host.paths.basename(path) }]
      : findMarkdownFiles(host, path);
  return files.map((file) => {
    const definition = readCommonFields(launch, source, file);
    const { document } = definition;
    const declared = ['description', 'when_to_use', 'when-to-use'].map((key) => getScalarText(document, key));
    const description = declared.find(Boolean) ?? `Agent from ${origin.plugin} plugin`;
    return {
      ...definition,
      name: [origin.plugin, ...file.parents, getFieldText(document, 'name') || definition.name].join(':'),
      description: description.replace(/\p{Cf}/gu, '').replaceAll('<', '&lt;'),
    };
  });
}

function readCommonFields(
  launch: LaunchConfiguration,
  { origin, directory }: DefinitionDirectory,
  { path, fileName }: MarkdownFile,
): Omit<SubagentDefinition, 'description'> {
  const { document, defect } = readDefinitionFile(launch.host.fs, path);
  const getToolList = (key: string) => {
    const names = getFieldNames(document, key);
    return names?.includes('*') ? undefined : names;
  };
  const memory = MEMORY_SCOPES.find((scope) => scope === findField(document, 'memory')?.value);
  const tools = getToolList('tools');
  const memoryTools = memory && !getMemoryDisabledReason(launch) ? MEMORY_TOOLS : [];
  const model = getScalarText(document, 'model');
  return {
    kind: 'subagent',
    name: fileName.replace(/\.md$/, ''),
    path,
    origin,
    directory,
    document,
    defect,
    tools: tools?.concat(memoryTools.filter((tool) => !tools.includes(tool))),
    disallowedTools: getToolList('disallowedTools') ?? [],
    model,
    memory,
    omitsClaudeMd: getFieldText(document, 'omitClaudeMd') === 'true',
  };
}

function formatSubagentEntry(definition: SubagentDefinition): string {
  return `- ${definition.name}: ${definition.description} (Tools: ${formatTools(definition)})`;
}

function formatTools({ tools = [], disallowedTools }: SubagentDefinition): string {
  if (tools.length > 0) return tools.filter((tool) => !disallowedTools.includes(tool)).join(', ') || 'None';
  return disallowedTools.length > 0 ? `All tools except ${disallowedTools.join(', ')}` : 'All tools';
}
