import fs from 'node:fs';
import path from 'node:path';
import { installRealPackage } from '../../support/packages.ts';
import { mapTexts } from '../check.ts';

export const MEMORY = 'home/.claude/projects/${SLUG}-ws/memory/MEMORY.md';

export const createPathRule = (pattern, text) => `---\npaths: ${JSON.stringify(pattern)}\n---\n${text}\n`;

export const createLines = (count, line) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');

/** Returns a fixture unchanged, with CRLF line endings, and with CRLF and a byte order mark. */
export function createEncodingVariants(files) {
  const crlf = mapTexts(files, (text) => text.replaceAll('\n', '\r\n'));
  const marked = mapTexts(crlf, (text, name) => (name.endsWith('.md') ? `\uFEFF${text}` : text));
  return [
    ['LF', files],
    ['CRLF', crlf],
    ['CRLF and a BOM', marked],
  ];
}

export function createDependency(name, text, directory = 'ws') {
  return {
    [`${directory}/node_modules/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0' }),
    [`${directory}/node_modules/${name}/CLAUDE.md`]: text,
  };
}

/** Returns the real package's files, with range markers around `marked`. */
export function createBunTypes(...marked) {
  const directory = installRealPackage(path.resolve(import.meta.dirname, '../../../.cache'), 'bun-types', '1.4.5');
  const read = (name) => fs.readFileSync(path.join(directory, name), 'utf8');
  return {
    'ws/node_modules/bun-types/package.json': read('package.json'),
    'ws/node_modules/bun-types/CLAUDE.md': marked.reduce(
      (text, words) => text.replace(words, `«${words}»`),
      read('CLAUDE.md'),
    ),
  };
}
