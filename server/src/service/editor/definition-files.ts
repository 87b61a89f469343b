// Finds the engine's results for the files of skills, commands, subagents and output styles.
import { getProjectListings } from '../../analysis/definitions.ts';
import { readDefinitionFile } from '../../claude-code/definitions/definition-document.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { resolveAllListings } from '../../claude-code/listings.ts';
import { resolveOutputStyles } from '../../claude-code/prompts/output-styles.ts';
import { getScopedSkill, type ScopedFile } from '../../lint/scoped-files.ts';
import type { DefinitionDocument } from '../../model/context-definition.ts';
import type { ListingResult, PromptResult } from '../../model/context.ts';
import type { Host } from '../../vfs/host.ts';
import type { Project } from '../../workspace/project.ts';

/** A listing entry's result, or an output style's. */
export type DefinitionResult = ListingResult | PromptResult;

export interface DefinitionFile {
  /** The best result over all the reads that a session could make. */
  result: DefinitionResult;
  document?: DefinitionDocument;
  /** Set for a skill whose `paths` decides when it is listed. */
  scoped?: ScopedFile;
}

/** Reads only the launch layers and the directory of `path`, so it does not need the index. */
export function findDefinitionFile(project: Project, path: string): DefinitionFile | undefined {
  const { host, launch } = project;
  // Only an import can also be a definition, and resolving the listings for each keystroke in a rule would be slow.
  if ((project.getFile(path)?.result.role ?? 'import') !== 'import' || !/\.md$/i.test(path)) return undefined;
  const { listings } = resolveAllListings(launch, findOwnerDirectories(launch, path));
  const result = selectDefinitionResult(host, [...listings, ...listStyleFiles(launch)], path);
  if (!result) return undefined;
  if (!('definition' in result)) return { result, document: readDefinitionFile(host.fs, path).document };
  return { result, document: result.definition.document, scoped: getScopedSkill(project, result) };
}

export function listDefinitionResults(project: Project): DefinitionResult[] {
  return [...getProjectListings(project).listings, ...listStyleFiles(project.launch)];
}

export function getDefinitionPath(result: DefinitionResult): string {
  return 'definition' in result ? result.definition.path : result.path;
}

/** A file with several names has the result of the name under which it is sent, or else that of `path`. */
export function selectDefinitionResult({ fs, paths }: Host, results: DefinitionResult[], path: string) {
  const getFileKey = (filePath: string) => paths.getKey(fs.getRealPath(filePath) ?? filePath);
  const fileKey = getFileKey(path);
  const matches = results.filter((result) => getFileKey(getDefinitionPath(result)) === fileKey);
  return (
    matches.find(({ skipReason }) => !skipReason) ??
    matches.find((result) => paths.isSame(getDefinitionPath(result), path)) ??
    matches[0]
  );
}

/** A built-in or missing style has the path of the settings file that selects it. */
function listStyleFiles(launch: LaunchConfiguration): PromptResult[] {
  return resolveOutputStyles(launch).filter(({ path, declaration }) => path !== declaration?.path);
}

/** Returns each directory below the launch directory whose `.claude` directory contains `path`. */
function findOwnerDirectories({ host: { paths }, cwd }: LaunchConfiguration, path: string): string[] {
  return paths
    .getAncestors(paths.dirname(path))
    .filter((directory) => paths.basename(directory) === '.claude')
    .map((directory) => paths.dirname(directory))
    .filter((directory) => paths.getSubpath(cwd, directory));
}
