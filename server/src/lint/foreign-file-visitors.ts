// The visitors that `foreign-instructions` and `foreign-changed` share.
import { excludeDependencies, excludePackage } from '../fixes/exclude.ts';
import type { Fix } from '../fixes/fix.ts';
import { hideForeignSkills } from '../fixes/hide-skills.ts';
import type { Package } from '../workspace/packages.ts';
import { keepForeignFiles } from '../fixes/keep.ts';
import { isSecretFile } from '../claude-code/secrets.ts';
import {
  computeKeptHash,
  getForeignPackages,
  getPathInPackage,
  type ForeignFile,
  type ForeignSkill,
  type KeepableFile,
} from '../analysis/foreign-files.ts';
import { collectImportTree } from '../analysis/imports.ts';
import { getFirstDirective } from '../analysis/file-directives.ts';
import { formatPath, formatPackage, formatLoadTrigger } from '../format/load-result.ts';
import { formatList, truncateText } from '../common/strings.ts';
import { findDependents } from '../workspace/dependents.ts';
import { canLoad, type Project } from '../workspace/project.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { getFirstLineSpan, type Related, type Report, type RuleVisitors } from './rule.ts';

const MAX_QUOTE_CHARACTERS = 100;

type MessageId = 'canLoad' | 'listsSkills';

/** Reports each foreign file and skill with `status`, and its package on the manifest line that declares it. */
export function createForeignFileVisitors(status: ForeignFile['status']): RuleVisitors<MessageId> {
  const getDeclarationsByManifest = memoizeWeak((project: Project) => {
    const declarations = getForeignPackages(project).flatMap((foreign) => {
      const files = foreign.files.filter((file) => file.status === status);
      const skills = foreign.skills.filter((skill) => skill.status === status);
      return files.length + skills.length === 0
        ? []
        : findDependents(project, foreign.package).map((dependent) => ({ ...dependent, files, skills }));
    });
    return Map.groupBy(declarations, ({ path }) => path);
  });
  return {
    checkForeignFile: (project, projectFile, file) =>
      file?.status === status ? [{ ...createReport(project, [file]), span: getFirstLineSpan(projectFile) }] : [],
    checkForeignSkill: (project, skill) =>
      skill.status === status ? [{ ...createSkillReport(project, [skill]), span: getFirstLineSpan(skill) }] : [],
    checkManifest: (project, path) =>
      (getDeclarationsByManifest(project).get(path) ?? []).flatMap(
        ({ span, directDependency: through, files, skills }) => {
          const reports: Report<MessageId>[] = [];
          const related = locateFiles(
            project,
            files.map(({ projectFile }) => projectFile),
          );
          if (files.length > 0) reports.push({ ...createReport(project, files, through), span, related });
          if (skills.length > 0)
            reports.push({
              ...createSkillReport(project, skills, through),
              span,
              related: locateFiles(project, skills),
            });
          return reports;
        },
      ),
  };
}

function locateFiles({ launch }: Project, files: KeepableFile[]): Related[] {
  return files.map((file) => ({
    path: file.path,
    span: getFirstLineSpan(file),
    message: formatPath(launch, file.path),
  }));
}

/** Identifies a finding by the files' text, so that a baseline does not hide a later change. */
function joinContentHashes(project: Project, files: KeepableFile[]): string {
  return files
    .map((file) => computeKeptHash(project, file))
    .sort()
    .join();
}

function formatDependency(dependency: Package, directDependency: string | undefined): string {
  return formatPackage(dependency) + (directDependency ? `, which comes with ${directDependency},` : '');
}

/** `skills` belong to one package, which `directDependency` requires if it is transitive. */
function createSkillReport(
  project: Project,
  skills: ForeignSkill[],
  directDependency?: string,
): Omit<Report<'listsSkills'>, 'span'> {
  return {
    messageId: 'listsSkills',
    subject: joinContentHashes(project, skills),
    data: {
      package: formatDependency(skills[0]!.package, directDependency),
      skills: formatList(skills.map(({ name }) => name)),
    },
    fixes: () => [...hideForeignSkills(project, skills), keepForeignFiles(project, skills)],
  };
}

/** `files` belong to one package, which `directDependency` requires if it is transitive. */
function createReport(
  project: Project,
  files: ForeignFile[],
  directDependency?: string,
): Omit<Report<'canLoad'>, 'span'> {
  const { package: dependency, projectFile } = files[0]!;
  const directive = canLoad(projectFile) && getFirstDirective(project.launch, projectFile.result);
  const quote = directive ? ` They start with: “${truncateText(directive, MAX_QUOTE_CHARACTERS)}”` : '';
  return {
    messageId: 'canLoad',
    subject: joinContentHashes(
      project,
      files.map((file) => file.projectFile),
    ),
    data: {
      package: formatDependency(dependency, directDependency),
      files: formatList(files.map((file) => getPathInPackage(project, file.projectFile.path, dependency))),
      trigger: canLoad(projectFile) ? formatLoadTrigger(project.launch, projectFile.result) : '',
      details: formatImportedSecrets(project, files) + quote,
    },
    fixes: () => createFixes(project, files),
  };
}

function formatImportedSecrets(project: Project, files: ForeignFile[]): string {
  const secretFiles = files
    .flatMap(({ projectFile }) => (canLoad(projectFile) ? collectImportTree(project, projectFile.result) : []))
    .filter(({ path }) => isSecretFile(project.host, path))
    .map(({ path }) => formatPath(project.launch, path));
  return secretFiles.length > 0 ? ` They import secrets from ${formatList([...new Set(secretFiles)])}.` : '';
}

function createFixes(project: Project, files: ForeignFile[]): Fix[] {
  const dependency = files[0]!.package;
  return [
    excludePackage(project, dependency, 'local'),
    excludeDependencies(project, 'user'),
    excludePackage(project, dependency, 'project'),
    excludeDependencies(project, 'local'),
    excludeDependencies(project, 'project'),
    excludePackage(project, dependency, 'user'),
    keepForeignFiles(project, files),
  ];
}
