// Pathological inputs that a repository or a package can contain. `expectedMessage` matches the cause that `explain` must name.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createRule } from '../support/tree.ts';

const RULE = 'ws/.claude/rules/bad.md';
const NEARLY_4_MIB = 4 * 1024 * 1024 - 100;
const createLongText = (piece, before = '', after = '') =>
  before + piece.repeat((NEARLY_4_MIB - before.length - after.length) / Buffer.byteLength(piece)) + after;
const generateItems = (count, createItem) => Array.from({ length: count }, (_, i) => createItem(i));
const createFifo = (name) => (workspace) => {
  fs.mkdirSync(path.dirname(workspace.at(name)), { recursive: true });
  execFileSync('mkfifo', [workspace.at(name)]);
};
const NOT_REGULAR = /not a regular/;
const TOO_COMPLEX = /too complex/;

export const INPUTS = {
  'a file that links to itself': { files: { 'ws/CLAUDE.md': { link: 'CLAUDE.md' } }, expectedMessage: /link/ },
  'directories that link in a loop': {
    files: {
      'ws/.claude/rules/loop': { link: '.' },
      'ws/.claude/rules/up': { link: '../..' },
      'ws/node_modules/self': { link: '..' },
      'ws/node_modules/a': { link: 'b' },
      'ws/node_modules/b': { link: 'a' },
    },
  },
  'a rule directory that links to a large tree outside': {
    files: {
      'ws/.claude/rules/all': { link: '${ROOT}/elsewhere' },
      ...Object.fromEntries(generateItems(3000, (i) => [`elsewhere/${i % 50}/${i}.md`, 'A page.'])),
    },
    expectedMessage: /rules\/all .*outside/,
  },
  'imports in a cycle': { files: { 'ws/CLAUDE.md': '@a.md', 'ws/a.md': '@CLAUDE.md @a.md' } },
  'a FIFO as an instruction file': { setUp: createFifo('ws/CLAUDE.md'), expectedMessage: NOT_REGULAR },
  'a FIFO as a rule': { setUp: createFifo(RULE), expectedMessage: NOT_REGULAR },
  'a FIFO as an import': {
    files: { 'ws/CLAUDE.md': '@a.md' },
    setUp: createFifo('ws/a.md'),
    expectedMessage: NOT_REGULAR,
  },
  'a FIFO as a settings file': { setUp: createFifo('ws/.claude/settings.json'), expectedMessage: NOT_REGULAR },
  'a FIFO as every other file that is read': {
    files: { 'ws/CLAUDE.local.md': 'Run `npm run x`.', 'ws/node_modules/dep/CLAUDE.md': 'Use Bun.' },
    setUp: (workspace) =>
      ['.gitignore', '.gitmodules', 'package.json', 'pnpm-lock.yaml', 'node_modules/dep/package.json', '.git/index']
        .map((name) => `ws/${name}`)
        .concat('home/.claude.json', 'ws/.claude/skills/a/SKILL.md', 'ws/.effective-context.json')
        .forEach((name) => createFifo(name)(workspace)),
  },
  'a device as an instruction file': { files: { 'ws/CLAUDE.md': { link: '/dev/zero' } }, expectedMessage: NOT_REGULAR },
  'a device as a settings file': {
    files: { 'ws/.claude/settings.json': { link: '/dev/zero' } },
    expectedMessage: NOT_REGULAR,
  },
  'a binary file': {
    files: {
      [RULE]: { base64: Buffer.from(generateItems(200_000, (i) => (i * i * 31 + i) % 256)).toString('base64') },
    },
    expectedMessage: /not UTF-8/,
  },
  'a file over 4 MiB': { files: { [RULE]: { repeat: 'Too much.\n', times: 500_000 } }, expectedMessage: /4 MiB/ },
  ...Object.fromEntries(
    [
      'a',
      'never use npm or ',
      '@a.md ',
      '@',
      '[a](',
      '`',
      '*a_',
      ' ',
      '<!--',
      '<a ',
      '规则',
      '\u202e',
      'a/',
      '.',
      'token=',
      'a://a:',
      ' -p',
    ].map((piece) => [
      `a 4 MiB line of ${JSON.stringify(piece)}`,
      { files: { [RULE]: createLongText(piece, '- Always @./a ', ' x') } },
    ]),
  ),
  ...Object.fromEntries(
    ['\n', '# a\n', '- Never use npm.\n', '```\n', '<!-- a -->\n\n', '| a | b |\n'].map((piece) => [
      `4 MiB of lines of ${JSON.stringify(piece)}`,
      { files: { [RULE]: createLongText(piece, 'Use pnpm.\n') } },
    ]),
  ),
  'deeply nested quotations': { files: { [RULE]: `${'> '.repeat(50_000)}@a.md` }, expectedMessage: TOO_COMPLEX },
  'deeply nested lists': {
    files: { [RULE]: generateItems(1500, (i) => `${'  '.repeat(i)}- @a.md\n`).join('') },
    expectedMessage: TOO_COMPLEX,
  },
  'deeply nested YAML': {
    files: { [RULE]: `---\npaths: ${'['.repeat(40_000)}\n---\nA.` },
    expectedMessage: TOO_COMPLEX,
  },
  'deeply nested settings': {
    files: { 'ws/.claude/settings.json': `{"hooks":${'['.repeat(200_000)}` },
    expectedMessage: /not valid JSON/,
  },
  'a YAML alias bomb': {
    files: {
      [RULE]: `---\na0: &a0 [x]\n${generateItems(40, (i) => `a${i + 1}: &a${i + 1} [${generateItems(9, () => `*a${i}`)}]\n`).join('')}paths: *a40\n---\nA.`,
    },
  },
  'front matter in JavaScript': {
    files: Object.fromEntries(
      [RULE, 'ws/.claude/skills/a/SKILL.md'].map((name) => [
        name,
        '---js\n{ paths: require("fs").writeFileSync("${ROOT}/ran", "") }\n---\nA.',
      ]),
    ),
  },
  'a hook': {
    files: {
      'ws/.claude/settings.json': JSON.stringify({
        hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch ${ROOT}/ran' }] }] },
      }),
    },
  },
  'a brace bomb in paths': { files: { [RULE]: createRule('{a,b}'.repeat(60)) } },
  'a brace bomb in an exclude': {
    files: {
      'ws/.claude/settings.json': JSON.stringify({ claudeMdExcludes: [`**/${'{a,b}'.repeat(60)}`, '{1..999999999}'] }),
    },
  },
  'a path pattern that backtracks': {
    files: { [RULE]: createRule(`${'*a'.repeat(40)}*[b]`) },
    read: `ws/${'a'.repeat(120)}`,
    expectedMessage: TOO_COMPLEX,
  },
  'hundreds of patterns that backtrack': {
    files: Object.fromEntries(
      generateItems(200, (i) => [`ws/.claude/rules/${i}.md`, createRule(`${'*a'.repeat(40)}*[b${i}]`)]),
    ),
    read: `ws/${'a'.repeat(120)}`,
    expectedMessage: TOO_COMPLEX,
  },
  'an exclude that backtracks': {
    files: {
      'ws/.claude/settings.json': JSON.stringify({ claudeMdExcludes: [`**/${'*a'.repeat(40)}*[b]/*`] }),
      [`ws/${'a'.repeat(120)}/CLAUDE.md`]: 'A.',
    },
    read: `ws/${'a'.repeat(120)}/x`,
    expectedMessage: TOO_COMPLEX,
  },
  'a .gitignore that backtracks': {
    files: { 'ws/.gitignore': `${'*a'.repeat(40)}*[b]`, [`ws/${'a'.repeat(120)}/CLAUDE.local.md`]: 'A.' },
  },
  'thousands of imports': {
    files: {
      'ws/CLAUDE.md': generateItems(10_000, (i) => `@docs/${i}.md\n`).join(''),
      ...Object.fromEntries(generateItems(5000, (i) => [`ws/docs/${i}.md`, `Use tool${i}. @${(i + 1) % 5000}.md`])),
    },
    expectedMessage: /docs\/9999\.md/,
  },
  'names with line ends, terminal codes and Markdown': {
    files: Object.fromEntries(
      [
        'a\nb',
        '\x1b[31mred\x1b]0;title\x07',
        '\x9b31m\u202e',
        '![x](x.png)[y](command:quit)<img src=x>$(zap)`',
      ].flatMap((name) => [
        [
          `ws/.claude/rules/${name}.md`,
          createRule(`${name}/**`).replace('A rule.', `# ${name}\n\nNever run ${name}. @./${name}`),
        ],
        [`ws/node_modules/${name}/CLAUDE.md`, `Always use ${name}.`],
        [`ws/node_modules/${name}/package.json`, JSON.stringify({ name, version: name })],
        [`ws/${name}/CLAUDE.md`, `Use Yarn. @./${name}.md`],
      ]),
    ),
  },
};
