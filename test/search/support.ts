import { createMemoryTree } from '../support/memory.ts';

/** Searches a project in memory. `params.file` is relative to the tree. */
export async function search(files, text, { file = undefined, ...params } = {}) {
  const { analysis, at, cwd } = createMemoryTree(files);
  return analysis().searchInstructions({ text, launchDirectory: cwd, filePath: file && at(file), ...params });
}

export async function findBestMatch(files, text, params = {}) {
  return (await search(files, text, params)).matches[0];
}

export const formatLocation = ({ display, line }) => `${display.label}:${line}`;

export const createDefinition = (name, body, fields = 'description: Helps.') =>
  `---\nname: ${name}\n${fields}\n---\n${body}\n`;
