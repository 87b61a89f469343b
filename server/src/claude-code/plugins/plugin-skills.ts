import type { SkillDefinition } from '../../model/context-definition.ts';
import { getStringAt, getValueAt, isObject } from '../../syntax/json.ts';
import type { Host } from '../../vfs/host.ts';
import type { DefinitionDirectory } from '../definitions/definition-directories.ts';
import { getScalarText, readDefinitionFile } from '../definitions/definition-document.ts';
import {
  readCommand,
  readCommandDirectory,
  readSkill,
  readSkillDirectory,
  SKILL_FILE_NAME,
} from '../skills/skill-files.ts';
import { createPluginDirectory, listComponentPaths, resolvePluginPaths, type Plugin } from './plugin-manifest.ts';

/** Returns the plugin's commands, then its skills. */
export function readPluginSkills(host: Host, plugin: Plugin): SkillDefinition[] {
  const { fs, paths } = host;
  const commands = listComponentPaths(host, plugin, 'commands').flatMap((source) =>
    fs.getKind(source.path) === 'file'
      ? [readCommand(host, source, paths.basename(source.path, '.md'), source.path)]
      : readCommandDirectory(host, source),
  );
  const skillSources = listComponentPaths(host, plugin, 'skills').filter(({ path }) => fs.getKind(path));
  const rootSkill = plugin.isInSkillsDirectory
    ? undefined
    : readSingleSkill(host, createPluginDirectory(plugin, plugin.root));
  const skills =
    skillSources.length === 0
      ? (rootSkill ?? [])
      : skillSources.flatMap((source) => readSingleSkill(host, source) ?? readSkillDirectory(host, source));
  return [...commands, ...readMappedCommands(host, plugin), ...skills];
}

/** Reads a directory that is itself a skill. Its front matter's `name` replaces the directory's name. */
function readSingleSkill(host: Host, source: DefinitionDirectory): SkillDefinition[] | undefined {
  const path = host.paths.joinName(source.path, SKILL_FILE_NAME);
  if (host.fs.getKind(path) !== 'file') return undefined;
  const name = getScalarText(readDefinitionFile(host.fs, path).document, 'name') ?? host.paths.basename(source.path);
  return [readSkill(host, source, name, path)];
}

/** Reads the manifest's `commands` if it maps each name to a `source` file or to inline `content`. */
function readMappedCommands(host: Host, plugin: Plugin): SkillDefinition[] {
  const { path: manifestPath, value } = plugin.manifest;
  const commands = getValueAt(value, 'commands');
  const source = createPluginDirectory(plugin, plugin.root);
  return Object.entries(isObject(commands) ? commands : {}).map(([name, entry]) => {
    const [path] = resolvePluginPaths(host, plugin, getStringAt(entry, 'source'));
    const command = readCommand(host, source, name, path ?? manifestPath);
    const inlineContent = { text: getStringAt(entry, 'content') ?? '', bom: false };
    const document = path ? command.document : { content: inlineContent };
    const description = getStringAt(entry, 'description');
    if (!description || !document) return { ...command, document };
    return { ...command, document, description, descriptionFallback: undefined, defect: undefined };
  });
}
