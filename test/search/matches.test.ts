import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { KEYS, MARKER, SECRET_FILES } from '../secrets/samples.ts';
import '../support/seed.ts';
import { findBestMatch, formatLocation, search } from './support.ts';

const INSTRUCTIONS = `Project

- Never commit generated migrations.
- Install dependencies with pnpm.
- Describe the behaviour in each test name.
- Never use the \`any\` type.
- Define each type in one module.

Handlers stay small. Validate every request
body before you call a service.

提交代码之前必须运行测试。
`;
const FILES = { 'ws/CLAUDE.md': INSTRUCTIONS };

describe('a query finds its line', () => {
  test.each([
    ['the whole line', '- Never commit generated migrations.', 3],
    ['the first word of the file', 'project', 1],
    ['another inflection', 'committing a generated migration', 3],
    ['another word order', 'pnpm dependencies install', 4],
    ['a missing letter', 'comit migrations', 3],
    ['a wrong letter', 'dependancies', 4],
    ['transposed letters', 'pnmp instal', 4],
    ['an unfinished word', 'generated migr', 3],
    ['another spelling', 'behavior', 5],
    ['mostly stop words', "don't use any type", 6],
    ['one word that the line lacks', 'install packages pnpm', 4],
    ['a wrapped sentence', 'validate request body', 9],
    ['Chinese', '运行测试', 12],
    ['Chinese in another order', '测试 提交', 12],
  ])('with %s', async (_, text, line) => {
    expect(await findBestMatch(FILES, text)).toMatchObject({ line, loaded: true });
  });

  test('with CRLF line endings and a byte order mark', async () => {
    const match = await findBestMatch(
      { 'ws/CLAUDE.md': `\uFEFF${INSTRUCTIONS.replaceAll('\n', '\r\n')}` },
      'request body',
    );
    expect(match).toEqual(await findBestMatch(FILES, 'request body'));
    expect(match.text).toBe('Validate every request body before you call a service.');
  });

  test('among thousands of lines with the same words', async () => {
    const notes = Array.from({ length: 3000 }, (_, index) => `- Commit ${index} lists the files that it changes.\n`);
    const files = { 'ws/CLAUDE.md': notes.join(''), 'ws/a/CLAUDE.md': 'Never commit.' };
    expect(formatLocation(await findBestMatch(files, 'never commit'))).toBe('a/CLAUDE.md:1');
  });

  test('for any text and any query, within the file', async () => {
    const fragments = [
      'tabs',
      'use',
      '\n',
      '\r\n',
      '- ',
      '# ',
      '```',
      '<!--',
      '-->',
      '---\n',
      '. ',
      '|',
      '测试',
      'İ',
      '(',
      ' ',
    ];
    const texts = fc.array(fc.constantFrom(...fragments), { maxLength: 30 }).map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(texts, texts, async (source, query) => {
        const { matches } = await search({ 'ws/CLAUDE.md': source }, `tabs ${query}`);
        for (const { line, text } of matches) expect(source.split('\n')[line - 1]).toContain(text.split(' ')[0]);
      }),
    );
  });
});

test('a copy that loads comes before one that does not', async () => {
  const files = { 'ws/a/CLAUDE.md': 'Use tabs.', 'ws/b/CLAUDE.md': 'Use tabs.' };
  const { matches } = await search(files, 'tabs', { file: 'ws/b/x.ts' });
  expect(matches.map(formatLocation)).toEqual(['b/CLAUDE.md:1', 'a/CLAUDE.md:1']);
});

test('a file with two names matches once', async () => {
  const { matches } = await search({ 'ws/AGENTS.md': 'Use tabs.', 'ws/CLAUDE.md': { link: 'AGENTS.md' } }, 'tabs');
  expect(matches).toMatchObject([{ loaded: true }]);
});

test('the matches are limited, and showAll raises the limit', async () => {
  const files = { 'ws/CLAUDE.md': Array.from({ length: 8 }, (_, index) => `- Use tabs in area${index}.\n`).join('') };
  expect(await search(files, 'tabs')).toMatchObject({ matches: { length: 5 }, omittedCount: 3 });
  expect(await search(files, 'tabs', { showAll: true })).toMatchObject({ matches: { length: 8 }, omittedCount: 0 });
});

test('without a match, the result names the files that would load the instruction', async () => {
  const files = { 'ws/CLAUDE.md': 'Keep answers short.', 'ws/api/CLAUDE.md': 'Use zod.' };
  const { matches, suggestedFiles, related } = await search(files, 'be concise', { file: 'ws/api/a.ts' });
  expect(matches).toEqual([]);
  expect(suggestedFiles.map(({ display }) => display.label)).toEqual([
    'api/CLAUDE.md',
    'CLAUDE.md',
    '~/.claude/CLAUDE.md',
  ]);
  expect(related).toMatchObject([{ text: 'Keep answers short.' }]);
});

test.each([
  ['?!', 'TEXT has no words'],
  ['a'.repeat(10_001), 'longer than 10,000 characters'],
])('an invalid query is rejected (%#)', async (text, message) => {
  await expect(search(FILES, text)).rejects.toThrow(message);
});

describe('secrets', () => {
  test('a file that is not Markdown matches, but only showSecrets quotes it', async () => {
    const files = {
      'ws/CLAUDE.md': '@notes.txt\n\nAlways deploy on Monday.',
      'ws/notes.txt': `Never run \`git deploy ${MARKER}\`.`,
    };
    const result = await search(files, 'deploy');
    expect(result.matches.map(formatLocation)).toContain('notes.txt:1');
    expect(JSON.stringify(result)).not.toContain(MARKER);
    expect(JSON.stringify(await search(files, 'deploy', { showSecrets: true }))).toContain(MARKER);
  });

  test.each(SECRET_FILES)('the imported credentials file %s is never quoted', async (name, body) => {
    const result = await search({ 'ws/CLAUDE.md': `@${name}`, [`ws/${name}`]: body }, MARKER);
    expect(JSON.stringify(result)).not.toContain(MARKER);
  });

  test.each(Object.entries(KEYS))('a key of %s is masked in matches and related instructions', async (_, key) => {
    const result = await search(
      { 'ws/CLAUDE.md': `- Always deploy with ${key}\n- Never deploy with ${key}\n` },
      'deploy',
    );
    expect(result.matches).toHaveLength(2);
    expect(JSON.stringify(result)).not.toContain(MARKER);
  });

  test('an import that a deny rule covers is not quoted', async () => {
    const files = {
      'ws/CLAUDE.md': '@private/notes.md',
      'ws/private/notes.md': `Deploy with ${MARKER}.`,
      'ws/.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./private/**)'] } }),
    };
    expect(await findBestMatch(files, 'deploy')).toMatchObject({
      loaded: false,
      text: '[hidden: a deny rule covers this file]',
    });
  });
});
