import {
  computeKeptHash,
  getForeignPackages,
  getKeptHashes,
  getKeptName,
  type ForeignFile,
  type ForeignSkill,
  type KeepableFile,
} from '../analysis/foreign-files.ts';
import { findJsonSyntaxProblems, formatJsonProblem } from '../claude-code/settings-problems.ts';
import { applyEdits } from '../common/edits.ts';
import { setJsonValue } from '../syntax/json-edits.ts';
import { readEditableText } from '../vfs/operations.ts';
import { CONFIG_VERSION } from '../workspace/configuration-schema.ts';
import { CONFIG_NAME, type Configuration } from '../workspace/configuration.ts';
import type { Project } from '../workspace/project.ts';
import { createDisabledFix, editFile, type Fix } from './fix.ts';

type ForeignEntry = ForeignFile | ForeignSkill;

/** Writes the hashes of `files` to `kept`. They replace the hashes of versions that are no longer installed. */
export function keepForeignFiles(project: Project, files: readonly ForeignEntry[]): Fix {
  const title = 'Keep these instructions';
  const path = project.host.paths.joinName(project.root, CONFIG_NAME);
  const oldText = readEditableText(project.host, path);
  const error = findBlockingError(project.config, oldText);
  if (error) return createDisabledFix(title, `Cannot update ${CONFIG_NAME}: ${error}. Correct that first.`);

  const getName = (file: ForeignEntry) => getKeptName(project, getKeepableFile(file), file.package);
  const computeHash = (file: ForeignEntry) => computeKeptHash(project, getKeepableFile(file));
  // Includes the files that this user has excluded, which can still load for the rest of the team.
  const alreadyKept = getForeignPackages(project)
    .flatMap((foreign) => [...foreign.files, ...foreign.skills])
    .filter((file) => getKeptHashes(project, getKeepableFile(file), file.package).includes(computeHash(file)));
  const filesByName = Map.groupBy([...alreadyKept, ...files], getName);
  let text = oldText?.trim() ? oldText : applyEdits('', [setJsonValue('', ['version'], CONFIG_VERSION)]);
  for (const name of new Set(files.map(getName))) {
    const hashes = [...new Set(filesByName.get(name)!.map(computeHash))];
    text = applyEdits(text, [setJsonValue(text, ['kept', name], hashes)]);
  }
  const changes: Fix['changes'] =
    oldText === undefined
      ? [{ kind: 'create', path, text }]
      : editFile(path, { span: { start: 0, end: oldText.length }, text });
  return { title, changes, saveImmediately: true };
}

export function getKeepableFile(entry: ForeignEntry): KeepableFile {
  return 'projectFile' in entry ? entry.projectFile : entry;
}

/** Returns the error in the configuration file that makes an edit of `kept` unsafe. */
function findBlockingError({ errors }: Configuration, text: string | undefined): string | undefined {
  const error = errors.find(({ path }) => ['', 'version', 'kept'].includes(path.join('.')));
  if (!error) return undefined;
  if (error.path.length > 0) return `${error.path.join('.')} ${error.message}`;
  return text === undefined ? 'it cannot be read' : formatJsonProblem(text, findJsonSyntaxProblems(text)[0]!);
}
