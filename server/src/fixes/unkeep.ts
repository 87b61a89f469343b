import { getKeptNames, type ForeignFile, type ForeignSkill } from '../analysis/foreign-files.ts';
import { removeJsonProperties } from '../syntax/json-edits.ts';
import { readEditableText } from '../vfs/operations.ts';
import { CONFIG_NAME } from '../workspace/configuration.ts';
import type { Project } from '../workspace/project.ts';
import { editFile, type Fix } from './fix.ts';
import { getKeepableFile } from './keep.ts';

/** Removes the entries of `files` from `kept`, so that they need a review again. */
export function unkeepForeignFiles(project: Project, files: readonly (ForeignFile | ForeignSkill)[]): Fix {
  const path = project.host.paths.joinName(project.root, CONFIG_NAME);
  const names = files.flatMap((file) => getKeptNames(project, getKeepableFile(file), file.package));
  const edits = removeJsonProperties(readEditableText(project.host, path) ?? '', ['kept'], names);
  return { title: 'Stop keeping these instructions', changes: editFile(path, ...edits), saveImmediately: true };
}
