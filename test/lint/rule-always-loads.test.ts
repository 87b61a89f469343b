import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { repairFrontMatter } from '../../server/src/fixes/intended-scope.ts';
import { parseIntendedScope } from '../../server/src/syntax/intended-scope.ts';
import { parseInstructions } from '../../server/src/syntax/instruction-document.ts';
import { applyEdits } from '../../server/src/common/edits.ts';
import { createRule } from '../support/tree.ts';
import { checkRule, removeRangeMarkers } from './check.ts';

const CODE = 'rule-always-loads';
const RULE = 'ws/.claude/rules/a.md';

const INEFFECTIVE_SCOPES = [
  ['---\n«globs»: src/**/*.ts\nalwaysApply: false\n---\nText.\n', 'ignores globs'],
  ['---\n«globs»: *.ts,*.tsx\n---\nText.\n', 'ignores globs'],
  ['---\n«globs»: [*.ts, *.tsx]\n---\nText.\n', 'ignores globs'],
  ['---\n«globs»:\n  - **/*.ts # sources\n---\nText.\n', 'ignores globs'],
  ['---\npaths: []\n«globs»: ["*.ts"]\n---\nText.\n', 'ignores globs'],
  ['---\n«applyTo»: "**/*.{ts,tsx}"\n---\nText.\n', 'ignores applyTo'],
  ['---\n«Paths»: src/**\n---\nText.\n', 'ignores Paths'],
  ['---\n«path»: src/**\n---\nText.\n', 'ignores path'],
  ['---\n«fileMatchPattern»: "*.ts"\n---\nText.\n', 'ignores fileMatchPattern'],
  ['---\n«include»:\n  - "src/**"\n---\nText.\n', 'ignores include'],
  ['---\npaths:\n  - «**/*.ts»\n---\nText.\n', 'needs quotes'],
  ['---\npaths:\n  - src/**\n  - «{a,b}/*.ts»\n---\nText.\n', 'needs quotes'],
  ['---\n«paths»:src/**\n---\nText.\n', 'followed by a space'],
  ['---\nmeta:\n  «paths»: src/**\n---\nText.\n', 'top-level'],
  ['---\npaths:\n  - "src/**"\n« - "lib/**"»\n---\nText.\n', 'not valid YAML'],
  ['---\ntitle: One «---» two\npaths: src/**\n---\nText.\n', 'first ---'],
  ['\n«---»\npaths: src/**\n---\nText.\n', 'on the first line'],
  ['# Title\n\n«---»\npaths:\n  - "src/**"\n---\nText.\n', 'on the first line'],
  ['<!-- note -->\n«---»\npaths: src/**\n---\nText.\n', 'on the first line'],
  ['« ---»\npaths: src/**\n---\nText.\n', 'three dashes'],
  ['---\npaths: src/**\n«Use strict types»\n---\nText.\n', 'not valid YAML'],
  ['---\npaths:\n«  - "src/**»\n---\nText.\n', 'not valid YAML'],
  ['---\npaths: [\n«  **/*.ts,»\n  *.tsx\n]\n---\nText.\n', 'not valid YAML'],
  ['«----»\npaths: src/**\n----\nText.\n', 'three dashes'],
  ['«---»\npaths:\n  - "src/**"\n\nText.\n', 'never closed'],
  ['«---»\npaths:\n  - "src/**"\n\n# Title\nText.\n\n---\nMore.\n', 'never closed'],
  ['«paths»:\n  - "src/**"\n---\nText.\n', 'between two lines'],
];

test.each(
  INEFFECTIVE_SCOPES.flatMap(([text, reason]) =>
    [text, text.replaceAll('\n', '\r\n')].map((variant) => [variant, reason]),
  ),
)('%j is repaired, loses no word, and loads only for its patterns', (text, reason) => {
  const result = checkRule(CODE, { [RULE]: text, 'ws/src/a.ts': '' });
  expect(result.messages[0]).toContain(reason);
  const after = result.fix(reason.startsWith('ignores') ? 'to paths' : 'Repair');
  expect([after.fix.isSafe, after.loaded(), after.loaded('ws/b.py')]).toEqual([true, [], []]);
  expect(after.loaded('ws/src/a.ts')).toEqual([RULE]);
  expect(after.project.getFile(result.at(RULE)).result.text).toContain('Text.');
  const words = removeRangeMarkers({ text }).text.replace(/«?(?:globs|applyTo|Paths|fileMatchPattern|include):/, '');
  for (const word of words.match(/\w+/g)) expect(after.read(RULE)).toContain(word);
  expect(/(?<!\r)\n/.test(after.read(RULE))).toBe(!text.includes('\r'));
});

test.each([
  createRule('src/**'),
  'No front matter.\n',
  '---\npaths: **/*.ts\n---\nText.\n',
  '---\ndescription: Style\n---\nText.\n',
  '---\ndescription: "Broken\n---\nText.\n',
  '---\nglobs: "*.ts"\nalwaysApply: true\n---\nText.\n',
  '---\nglobs: ["**/*"]\n---\nText.\n',
  '---\napplyTo: "**"\n---\nText.\n',
  '---\npaths: []\n---\nText.\n',
  '---\nscope: backend\n---\nText.\n',
  '---\nglobs: "*.ts"\npaths: "*.ts"\n---\nText.\n',
  '# Rules\n\n```md\n---\npaths: src/**\n---\n```\n',
  '# Layout\n\n---\n\nPath: src/api\n\n---\n',
])('%j is not reported', (text) => {
  checkRule(CODE, { [RULE]: text });
});

test.each(['description: Releases\nglobs:\n«alwaysApply: false»', '«trigger: manual»'])(
  'a rule with %j and no patterns is converted to a skill',
  (fields) => {
    const after = checkRule(CODE, { [RULE]: `---\n${fields}\n---\nText.\n` }).fix('skill');
    expect([after.loaded(), after.findings]).toEqual([[], []]);
    expect(after.read('ws/.claude/skills/a/SKILL.md')).toMatch(/^---\nname: a\ndescription: .+\n---\n\nText.\n$/);
  },
);

test.each([
  ['*.ts, *.tsx', '\n  - "*.ts"\n  - "*.tsx"'],
  ['"*.ts"', '\n  - "*.ts"'],
  ['[*.ts]', '\n  - "*.ts"'],
  ['["*.ts"]', ' ["*.ts"]'],
])('globs: %s becomes a quoted list', (value, expectedValue) => {
  const after = checkRule(CODE, { [RULE]: `---\n«globs»: ${value}\n---\nText.\n`, 'ws/a.ts': '' }).fix('to paths');
  expect(after.read(RULE)).toBe(`---\npaths:${expectedValue}\n---\nText.\n`);
});

test('a rule whose lines end in a lone CR gets LF', () => {
  const result = checkRule(CODE, { [RULE]: '«---»\rpaths: src/**\r---\rText.\r' });
  expect(result.messages[0]).toContain('lone CR');
  const after = result.fix('line endings');
  expect([after.loaded(), after.loaded('ws/src/a.ts')]).toEqual([[], [RULE]]);
});

test.each([
  ['«---»\npaths: "src/*.ts"\n', 'IMPORTANT: never drop a table.\nUse tabs.'],
  ['«globs»: src/*.ts\n\n', 'Rules:\n- Never log tokens\n- Validate input\n\n---\n\nSee the wiki.'],
])('the repair of %j leaves the instructions below it in the context', (top, text) => {
  const result = checkRule(CODE, { [RULE]: top + text, 'ws/src/a.ts': '' });
  expect(result.fix('').project.getFile(result.at(RULE)).result.text).toBe(text);
});

test.each([
  '«---»\npaths: src/**\nnote: never drop a table\n',
  'Title\n\n«---»\npaths: src/**\nUse tabs\n---\nText.\n',
])('the repair of %j could hide an instruction, so it is not safe', (text) => {
  expect(checkRule(CODE, { [RULE]: text }).fixes()[0].isSafe).toBe(false);
});

test('a map of patterns is reported, and not flattened into a list', () => {
  const text = '---\n«paths»:\n  include: src/**\n  exclude: src/gen/**\n---\nText.\n';
  expect(checkRule(CODE, { [RULE]: text }).fixes()).toHaveLength(1);
});

test('converting prose to paths is not safe', () => {
  expect(checkRule(CODE, { [RULE]: '---\n«applies_to»: all backend code\n---\nText.\n' }).fixes()[0].isSafe).toBe(
    false,
  );
});

test('a path rule that CLAUDE.md imports is scoped again once it is only named', () => {
  const files = {
    [RULE]: createRule('src/**').replace('paths', '«paths»'),
    'ws/CLAUDE.md': 'See @.claude/rules/a.md\n',
  };
  const after = checkRule(CODE, files).fix('Only name it');
  expect([after.loaded(), after.loaded('ws/src/a.ts')]).toEqual([['ws/CLAUDE.md'], ['ws/CLAUDE.md', RULE]]);
});

test("paths in a CLAUDE.md is reported, and another tool's globs there is not", () => {
  checkRule(CODE, {
    'ws/CLAUDE.md': '---\n«paths»: src/**\n---\nText.\n',
    'ws/a/CLAUDE.md': '---\nglobs: "*.ts"\n---\nA\n',
  });
});

test('a repair drops no word, and keeps the text below the front matter in the context', async () => {
  const above = fc.constantFrom('', '', '\n', '# Heading\n\n', '<!-- note -->\n');
  const scope = fc.constantFrom(
    ...['globs: *.ts, b/** # why', 'globs: ["{c,d}/**",\n  e/**]', 'paths:\n- **/*.ts\n\n- f/**', "applyTo: 'g/**'"],
    ...[
      'paths:\n\t- *.py\n  # remark\n\t- "h/**"',
      'globs:\n  include: i/**\n  exclude: j/**',
      'globs: |\n  k/**\n  l/**',
    ],
  );
  const other = fc.array(
    fc.constantFrom('title: A: b', 'note: "open', 'tags:\n  - one\n  - *two', 'loose words', '', 'x: y --- z', '# c'),
    { maxLength: 2 },
  );
  const close = fc.constantFrom('---', '---', '...', '');
  const words = (text) => text.replace(/globs|applyTo|paths|\\x2d/g, '').match(/\w+/g);
  let repairCount = 0;
  await fc.assert(
    fc.property(above, other, scope, other, close, (top, before, field, after, end) => {
      const source = `${top}---\n${[...before, field, ...after, end].join('\n')}\n\nBody text.\n\n---\nMore.\n`;
      const intendedScope = parseIntendedScope(source);
      const repair = intendedScope && repairFrontMatter(source, intendedScope);
      if (!repair) return;
      const text = applyEdits(source, [repair]);
      expect(words(text).sort()).toEqual(words(source).sort());
      expect(parseInstructions({ text, bom: false }).text).toContain('Body text.');
      repairCount += 1;
    }),
  );
  expect(repairCount).toBeGreaterThan(50);
});
