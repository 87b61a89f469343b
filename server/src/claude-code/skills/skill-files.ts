// Finds the skills and commands in one directory, including files that are meant as skills but are misplaced.
import type { PlacementMistake, SkillDefinition } from '../../model/context-definition.ts';
import type { Host } from '../../vfs/host.ts';
import {
  findMarkdownFiles,
  type DefinitionDirectory,
  type MarkdownFile,
} from '../definitions/definition-directories.ts';
import { findField, isDocumentationFile } from '../definitions/definition-document.ts';
import { readSkillDefinition } from './skill-definition.ts';

export const SKILL_FILE_NAME = 'SKILL.md';
const ANY_CASE_SKILL_FILE = /^skill\.md$/i;
const ARCHIVE_DIRECTORY = /^(?:_|(?:archived?|backups?|deprecated|disabled|drafts?|examples?|old|templates?)$)/i;
/** How many category directories are searched for a misplaced SKILL.md. */
const MAX_CATEGORY_DEPTH = 3;

/** The usual characters of a name, in the order of the collator, which is slow to initialize. */
const COLLATION_ORDER = ' _-:./0123456789abcdefghijklmnopqrstuvwxyz';
const PLAIN_NAME = /^[\w :./-]*$/;

/** The order of Claude Code's listing. */
export function compareNames({ name: a }: { name: string }, { name: b }: { name: string }): number {
  return (PLAIN_NAME.test(a + b) && comparePlainNames(a.toLowerCase(), b.toLowerCase())) || a.localeCompare(b, 'en');
}

function comparePlainNames(a: string, b: string): number {
  for (let index = 0; index < a.length && index < b.length; index += 1)
    if (a[index] !== b[index]) return COLLATION_ORDER.indexOf(a[index]!) - COLLATION_ORDER.indexOf(b[index]!);
  return a.length - b.length;
}

/** Returns the skills in `source`, sorted by name. */
export function readSkillDirectory(host: Host, source: DefinitionDirectory): SkillDefinition[] {
  const { fs, paths } = host;
  return (fs.readDirectory(source.path) ?? []).toSorted(compareNames).flatMap(({ name }) => {
    const entryPath = paths.joinName(source.path, name);
    const path = paths.joinName(entryPath, SKILL_FILE_NAME);
    if (fs.readFile(path).problem !== 'missing') return [readSkill(host, source, name, path)];
    const kind = fs.getKind(entryPath);
    if (kind === 'directory') return name.startsWith('.') ? [] : findMisplacedSkills(host, source, name);
    if (!kind) return [{ ...readSkill(host, source, name, entryPath), defect: { kind: 'broken-link' } }];
    if (!name.endsWith('.md') || isDocumentationFile(name)) return [];
    const skill = readSkill(host, source, name.slice(0, -'.md'.length), entryPath);
    // A name in capitals, such as NOTES.md, is the convention for documentation.
    if (/^[A-Z_-]+$/.test(skill.name) && !skill.document?.frontMatter) return [];
    const skillName = ANY_CASE_SKILL_FILE.test(name) ? (skill.alias ?? 'skill') : skill.name;
    return [markMisplaced(host, source, skill, 'flat-file', skillName)];
  });
}

export function readSkill(host: Host, source: DefinitionDirectory, name: string, path: string): SkillDefinition {
  const { plugin } = source.origin;
  const fullName = plugin ? `${plugin}:${name.replace(/[^\w-]/g, '-')}` : name;
  return readSkillDefinition(host.fs, source, { kind: 'skill', name: fullName, path });
}

/** Searches the directory `name`, which has no SKILL.md. Files beside or below another skill file are not reported. */
function findMisplacedSkills(host: Host, source: DefinitionDirectory, name: string): SkillDefinition[] {
  const files = findMarkdownFiles(host, host.paths.joinName(source.path, name), MAX_CATEGORY_DEPTH);
  const ownFiles = files.filter(({ parents }) => parents.length === 0);
  const misnamed =
    ownFiles.find(({ fileName }) => /^skills?(?:\.md)+$/i.test(fileName)) ??
    ownFiles.find(({ fileName }) => fileName === `${name}.md`);
  if (misnamed) return [markMisplaced(host, source, readSkill(host, source, name, misnamed.path), 'file-name', name)];

  const skillFiles = files.filter(({ fileName }) => ANY_CASE_SKILL_FILE.test(fileName));
  const skillDirectories = new Set(skillFiles.map(({ parents }) => parents.join('/')));
  const categorized = skillFiles
    .filter((file) => !hasAncestorIn(skillDirectories, file))
    .map(({ path, parents }) => {
      const skillName = parents.at(-1) ?? name;
      return markMisplaced(host, source, readSkill(host, source, skillName, path), 'category-directory', skillName);
    });
  const flat = ownFiles
    .filter(({ fileName }) => !isDocumentationFile(fileName))
    .map(({ path, fileName }) => ({ path, skillName: fileName.slice(0, -'.md'.length) }))
    .map(({ path, skillName }) =>
      markMisplaced(host, source, readSkill(host, source, skillName, path), 'flat-file', skillName),
    )
    .filter(({ document }) => findField(document, 'name') && findField(document, 'description'));
  return [...categorized, ...flat].map((skill) => ({ ...skill, isDeliberate: ARCHIVE_DIRECTORY.test(name) }));
}

/** Whether a directory above the one that contains `file` is in `directories`. */
function hasAncestorIn(directories: ReadonlySet<string>, { parents }: MarkdownFile): boolean {
  return parents.some((_, index) => directories.has(parents.slice(0, index).join('/')));
}

function markMisplaced(
  { paths }: Host,
  source: DefinitionDirectory,
  skill: SkillDefinition,
  mistake: PlacementMistake,
  directoryName: string,
): SkillDefinition {
  const expected = paths.join(source.path, directoryName, SKILL_FILE_NAME);
  return { ...skill, defect: { kind: 'misplaced', mistake, expected } };
}

/** Returns the commands in `source`. A SKILL.md takes its directory's name and hides the files beside it. */
export function readCommandDirectory(host: Host, source: DefinitionDirectory): SkillDefinition[] {
  const { plugin } = source.origin;
  const files = findMarkdownFiles(host, source.path).filter(({ fileName }) => plugin ?? fileName.endsWith('.md'));
  const skillFiles = new Map(
    files.filter(({ fileName }) => ANY_CASE_SKILL_FILE.test(fileName)).map((file) => [file.parents.join('/'), file]),
  );
  const findSkillFile = ({ parents }: MarkdownFile) => {
    // In a plugin, a SKILL.md also hides the subdirectories.
    const depths = plugin ? [...parents.keys(), parents.length] : [parents.length];
    return depths.map((depth) => skillFiles.get(parents.slice(0, depth).join('/'))).find(Boolean);
  };
  return files.map((file) => {
    const skillFile = findSkillFile(file);
    const directoryName = file.parents.length > 0 ? file.parents : [host.paths.basename(source.path)];
    const segments = skillFile === file ? directoryName : [...file.parents, file.fileName.replace(/\.md$/, '')];
    const command = readCommand(host, source, segments.join(':'), file.path);
    const isHidden = skillFile && skillFile !== file;
    return isHidden ? { ...command, defect: { kind: 'beside-skill-file', by: skillFile.path } } : command;
  });
}

export function readCommand(host: Host, source: DefinitionDirectory, name: string, path: string): SkillDefinition {
  const { plugin } = source.origin;
  return readSkillDefinition(host.fs, source, { kind: 'command', name: plugin ? `${plugin}:${name}` : name, path });
}
