// Fixes that keep a dependency's skills out of the listing. `claudeMdExcludes` and deny rules do not affect skills.
import { findForeignSkill, type ForeignSkill } from '../analysis/foreign-files.ts';
import { applyEdits } from '../common/edits.ts';
import { formatList } from '../common/strings.ts';
import { getOwnDefinitions } from '../analysis/definitions.ts';
import { isListed } from '../model/context.ts';
import { setJsonValue } from '../syntax/json-edits.ts';
import { isTrackedByGit } from '../vfs/git-queries.ts';
import type { Project } from '../workspace/project.ts';
import { appendToFile, type Fix } from './fix.ts';
import { createSettingsFix, getSettingsPath } from './settings-file.ts';

/** `skills` belong to one package. */
export function hideForeignSkills(project: Project, skills: readonly ForeignSkill[]): Fix[] {
  const isResolved = (after: Project) => skills.every(({ path }) => !findForeignSkill(after, path));
  return [...ignorePackage(project, skills[0]!), ...turnOffSkills(project, skills)].map((fix) => ({
    ...fix,
    isResolved,
  }));
}

/** An ignore rule for a committed package would keep its new files out of later commits. */
function ignorePackage({ host, root, launch: { checkout }, fileIndex }: Project, skill: ForeignSkill): Fix[] {
  const { paths } = host;
  const candidates = [
    ...paths.getAncestors(skill.path).filter((path) => fileIndex.dependencyDirectories.has(path)),
    skill.package.directory,
  ];
  const directory = candidates.find((candidate) => !isTrackedByGit(host, candidate));
  const subpath = directory && paths.getSubpath(root, directory);
  if (!checkout || !subpath || /[\r\n]/.test(subpath)) return [];
  const pattern = `/${subpath.replace(/[[\]*?\\]/g, '\\$&')}/`;
  const createFix = (label: string, path: string): Fix => ({
    title: `Add ${pattern} to ${label}`,
    changes: appendToFile(host, path, pattern, 1),
    saveImmediately: true,
  });
  return [
    createFix('.gitignore, for the whole team', paths.joinName(root, '.gitignore')),
    createFix('.git/info/exclude, for me', paths.join(checkout.commonDir, 'info', 'exclude')),
  ];
}

/** Uses the listed names, which are qualified by directory if an own skill at launch has the same name. */
function turnOffSkills(project: Project, skills: readonly ForeignSkill[]): Fix[] {
  const { launch } = project;
  const names = [...new Set(skills.map(({ name }) => name))];
  const ownSkills = getOwnDefinitions(project).filter(isListed);
  if (ownSkills.some(({ name, definition }) => definition.kind !== 'subagent' && names.includes(name))) return [];
  const addOverride = (text: string, name: string) =>
    applyEdits(text, [setJsonValue(text, ['skillOverrides', name], 'off')]);
  return (['local', 'project'] as const).map((scope) =>
    createSettingsFix(
      launch,
      { path: getSettingsPath(launch, scope), scope },
      `Turn off ${formatList(names)} with skillOverrides (${scope} settings)`,
      (text) => [{ span: { start: 0, end: text.length }, text: names.reduce(addOverride, text) }],
    ),
  );
}
