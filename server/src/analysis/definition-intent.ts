// Heuristics for whether a file that Claude Code does not list is meant to be listed. They never decide what loads.
import { isTemplate } from '../claude-code/author-intent.ts';
import { findField } from '../claude-code/definitions/definition-document.ts';
import { resolvePlugins } from '../claude-code/plugins/plugins.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { isListed, type ListingDefinition } from '../model/context.ts';
import { canLoad, type Project } from '../workspace/project.ts';
import { getOwnDefinitions } from './definitions.ts';

const SUPPORTING_DIRECTORY =
  /^(?:[_.].*|(?:.*[-_])?(?:archived?|backups?|deprecated|disabled|inactive|legacy|retired|drafts?|examples?|samples?|old|templates?|fixtures)|references?|resources|assets)$/i;
const SUPPORTING_FILE =
  /^(?:example|sample|template)[-_]|(?:^|[-_.])(?:template|example|sample|bak|backup|old|disabled)\.md$/i;
const DOCUMENT_NAME =
  /^readme|(?:^|[-_])(?:guide|overview|reference|notes|summary|usage|common|shared|registry|catalog|context)\.md$/i;
const EXAMPLE_PROJECT = /(?:^|\/)(?:examples?|samples?)(?:\/|$)/i;
const TEMPLATE_SKILL_NAME = /^(?:_.*|(?:skill-)?template(?:-skill)?)$/i;
const SKILL_FILE = /^skill\.md$/i;
const MARKDOWN_PATH = /(?<![\w./-])[\w./-]{1,300}\.md\b/g;

/** Returns whether a definition that Claude Code rejects is documentation, a template or another file's supporting file. */
export function isSupportingFile(project: Project, definition: ListingDefinition): boolean {
  const file = project.getFile(definition.path);
  if (definition.isDeliberate || (file && canLoad(file)) || isExampleOrArchive(project, definition)) return true;
  const { fileName, parents } = splitDefinitionPath(project, definition);
  if (SKILL_FILE.test(fileName)) return isInPluginDirectory(project, definition);
  if (!lacksMetadata(definition)) return false;
  return (
    /^[A-Z\d_-]+\.md$/.test(fileName) ||
    DOCUMENT_NAME.test(fileName) ||
    (definition.kind === 'subagent' && parents.length > 0) ||
    findReferrers(project, definition).some(({ isDefinition }) => isDefinition)
  );
}

/** Returns whether the file's path marks it as a template, an example or a retired definition. */
export function isExampleOrArchive(project: Project, definition: ListingDefinition): boolean {
  const { host, launch, root } = project;
  const directory = host.paths.getSubpath(root, definition.directory) ?? '';
  if (isTemplate(launch, host.paths.joinName(definition.directory, '.claude')) || EXAMPLE_PROJECT.test(directory))
    return true;
  const { fileName, parents } = splitDefinitionPath(project, definition);
  // The last directory of a skill is its name, which can be almost any word.
  const skillName = SKILL_FILE.test(fileName) ? parents.pop() : undefined;
  return (
    parents.some((name) => SUPPORTING_DIRECTORY.test(name)) ||
    SUPPORTING_FILE.test(fileName) ||
    TEMPLATE_SKILL_NAME.test(skillName ?? '')
  );
}

/** Returns whether the file is readable, and shows no attempt to declare a name or a description. */
export function lacksMetadata({ document }: ListingDefinition): boolean {
  if (!document || findField(document, 'name') || findField(document, 'description')) return false;
  return !/^(?:name|description) *:/m.test(document.content.text.slice(0, 1000).replace(/```[^]*/, ''));
}

/** Returns the directories between a directory such as `.claude/skills` and the file, and the file's name. */
function splitDefinitionPath({ host: { paths } }: Project, { directory, path }: ListingDefinition) {
  const segments = (paths.getSubpath(directory, path) ?? '').replace(/^\.claude\//, '').split('/');
  return { parents: segments.slice(1, -1), fileName: paths.basename(path) };
}

/** A plugin in the skills directory has its own layout, and loads once the project is trusted. */
function isInPluginDirectory({ host: { fs, paths } }: Project, { directory, path }: ListingDefinition): boolean {
  return paths
    .getAncestors(paths.dirname(path))
    .some((ancestor) => paths.getSubpath(directory, ancestor) && fs.getKind(paths.join(ancestor, '.claude-plugin')));
}

export interface Referrer {
  path: string;
  /** False for an instruction file. */
  isDefinition: boolean;
}

/** Returns the loading instruction files and listed definitions that contain the path of `definition`. */
export function findReferrers(project: Project, { path }: ListingDefinition): Referrer[] {
  return getReferrersByTarget(project).get(project.host.paths.getKey(path)) ?? [];
}

const getReferrersByTarget = memoizeWeak((project: Project) => {
  const { paths } = project.host;
  const instructionFiles = project.files
    .filter(canLoad)
    .filter((file) => !file.package)
    .map(({ path, document }) => ({ path, text: document.source, isDefinition: false }));
  const definitions = getOwnDefinitions(project)
    .filter(isListed)
    .map(({ definition: { path, document } }) => ({ path, text: document?.content.text ?? '', isDefinition: true }));
  const references = [...instructionFiles, ...definitions].flatMap(({ path, text, isDefinition }) =>
    [...new Set(text.match(MARKDOWN_PATH))].flatMap((written) =>
      [project.root, paths.dirname(path)].map((base) => ({ path, isDefinition, target: paths.join(base, written) })),
    ),
  );
  return Map.groupBy(references, ({ target }) => paths.getKey(target));
});

/** Returns whether a plugin that is not installed here could provide the skill or output style `name`. */
export function mayComeFromPlugin({ launch }: Project, name: string): boolean {
  const { enabled, skipped } = resolvePlugins(launch);
  if (name.includes(':')) return !enabled.some((plugin) => name.startsWith(`${plugin.name}:`));
  return skipped.some(
    ({ skipReason }) => skipReason?.kind === 'unknown-marketplace' || skipReason?.kind === 'not-installed',
  );
}
