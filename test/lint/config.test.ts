import fs from 'node:fs';
import Ajv from 'ajv';
import * as fc from 'fast-check';
import picomatch from 'picomatch/posix.js';
import { expect, test } from 'vitest';
import { RULES } from '../../server/src/lint/rules/index.ts';
import { lintProject } from '../../server/src/lint/runner.ts';
import { RETIRED_CODES } from '../../server/src/workspace/configuration-schema.ts';
import { createPathList } from '../../server/src/workspace/path-list.ts';
import { createMemoryTree } from '../support/memory.ts';
import { checkRule } from './check.ts';

const CONFIG = 'ws/.effective-context.json';
const FILES = { 'ws/CLAUDE.md': '@gone.md\n', 'ws/old/app/CLAUDE.md': '@lost.md\n' };
const CODES = RULES.map(({ meta }) => meta.code);
const RELEASED_CODES = `agents-md-shadowed belongs-in-skill config-invalid conflict derivable-content
  duplicate-instruction exclude-has-no-effect exclude-too-wide file-garbled file-never-loads
  file-too-long file-truncated foreign-changed foreign-instructions hidden-text import-external
  import-ignored import-loads-at-launch import-not-found import-secret limit-reached
  local-file-not-ignored needs-enforcement pattern-matches-more pattern-matches-nothing
  rule-always-loads settings-ignored stale-reference too-many-instructions unsettled-choice
  vague-instruction`.split(/\s+/);
const read = (name) => fs.readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8');
const SCHEMA = JSON.parse(read('schemas/effective-context.schema.json'));

function listFindings(config, files = FILES) {
  const fixture = createMemoryTree({ ...files, [CONFIG]: JSON.stringify(config) });
  return lintProject(fixture.project()).map(
    ({ severity, code, path }) => `${severity} ${code} ${fixture.relative(path)}`,
  );
}

test('the last override that matches a path sets its severity', () => {
  const createOverride = (path, level) => ({ paths: [path], severity: { 'import-not-found': level } });
  expect(listFindings({ overrides: [createOverride('old', 'off')] })).toEqual([
    'warning import-not-found ws/CLAUDE.md',
  ]);
  const overrides = [
    createOverride('old', 'hint'),
    createOverride('**/app', 'error'),
    { paths: ['old'], severity: {} },
  ];
  expect(listFindings({ severity: { 'import-not-found': 'off' }, overrides })).toEqual([
    'error import-not-found ws/old/app/CLAUDE.md',
  ]);
});

test('an error in an override is located after an invalid entry', () => {
  checkRule('config-invalid', { [CONFIG]: '{"overrides": [«5», {"paths": ["a"], "severity": {"other": «"off"»}}]}' });
});

test('a severity can be set, or turned off', () => {
  expect(listFindings({ severity: { 'import-not-found': 'error' } })[0]).toBe('error import-not-found ws/CLAUDE.md');
  expect(listFindings({ severity: { 'import-not-found': 'off' } })).toEqual([]);
});

test.each(['old', 'old/', './old/**', '/old', 'old\\app', '**/app', 'old/*/CLAUDE.md'])('%s is ignored', (glob) => {
  expect(listFindings({ ignore: [glob] })).toEqual(['warning import-not-found ws/CLAUDE.md']);
});

test.each(['app', 'ol', ''])('%j ignores nothing, as globs start at the root', (glob) => {
  expect(listFindings({ ignore: [glob] })).toHaveLength(2);
});

test('the threshold for lines can be changed', () => {
  const files = { 'ws/CLAUDE.md': 'One.\nTwo.\nThree.\n' };
  expect(listFindings({ thresholds: { fileLines: 2 } }, files)).toEqual(['info file-too-long ws/CLAUDE.md']);
  expect(listFindings({ thresholds: { fileLines: 3 } }, files)).toEqual([]);
});

test('a launch directory adds its own findings, names itself, and repeats none', () => {
  const files = { 'ws/CLAUDE.md': '«@docs/a.md» «@../b.md»\n', 'ws/docs/a.md': 'A', 'b.md': 'B', 'ws/api/a.ts': '' };
  const { messages } = checkRule('import-external', {
    ...files,
    [CONFIG]: '{ "launchFolders": ["api", "./api/", "."] }',
  });
  expect(messages.map((message) => message.endsWith('(In a session started in api/.)'))).toEqual([true, false]);
});

test.each([
  ['{ "severity": { "import-not-fuond": «"off"» } }', 'is not the code of a finding'],
  ['{ "severity": { "conflict": «"loud"» } }', 'must be one of error'],
  ['{ "ignored": «[]» }', 'is not a known key'],
  ['{ "ignore": «"old"» }', 'must be a list'],
  ['{ "ignore": ["a", «"!b"»] }', 'does not start with !'],
  ['{ "thresholds": { "fileLines": «0» } }', 'above 0'],
  ['{ "launchFolders": «["gone"]» }', 'lists gone'],
  ['{ "launchFolders": «[".."]» }', 'not a directory of this project'],
  ['{ "version": «2» }', 'needs a newer'],
  ['{ "ignore": ["old"]«,» }', 'a trailing comma. None of it applies'],
  ['«[]»', 'not a valid JSON object'],
])('%s is an error, and the other findings stay', (text, reason) => {
  const result = checkRule('config-invalid', { ...FILES, [CONFIG]: text });
  expect(result.findings).toMatchObject([{ severity: 'error', message: expect.stringContaining(reason) }]);
  expect(result.otherWarnings).toEqual(['import-not-found', 'import-not-found']);
});

test.each(['', '\uFEFF{\r\n\t"version": 1\r\n}'])('%j is valid', (text) => {
  checkRule('config-invalid', { [CONFIG]: text });
});

test('the schema lists every code, including the retired ones', () => {
  expect(Object.keys(SCHEMA.properties.severity.properties).sort()).toEqual([...CODES, ...RETIRED_CODES].sort());
  const severity = Object.fromEntries(RELEASED_CODES.map((code) => [code, 'off']));
  expect(new Ajv().validate(SCHEMA, { severity })).toBe(true);
  checkRule('config-invalid', { [CONFIG]: JSON.stringify({ severity }) });
});

test('a file that the first release wrote still applies, with every key', () => {
  const fixture = createMemoryTree({
    [CONFIG]: `{
      "$schema": "./node_modules/effective-context/schemas/effective-context.schema.json",
      "version": 1,
      "severity": { "import-not-found": "error", "vague-instruction": "off" },
      "thresholds": { "fileLines": 2, "instructions": 500 },
      "launchFolders": ["api"],
      "ignore": ["old"],
      "own": ["node_modules/@acme/*"],
      "foreign": ["third_party/*", "deps/*"],
      "kept": {
        "a/CLAUDE.md": ["sha256:b427cdb9b244c0f19afff08d82d3bca32d62b4ae551baf65e02550fca3e1a327"],
        "deps/plug/CLAUDE.md": ["sha256:f01145e6e48f5bf3f815c28fc1432866832dae62f0cc924691fdf779d13f5a20"],
        "jsr.io/@std/path/1.0.8/CLAUDE.md": ["sha256:f01145e6e48f5bf3f815c28fc1432866832dae62f0cc924691fdf779d13f5a20"]
      }
    }`,
    ...FILES,
    'ws/api/CLAUDE.md': 'One.\nTwo.\n@../docs/a.md\n',
    'ws/docs/a.md': 'A',
    'ws/mix.exs': '',
    'ws/deps/plug/CLAUDE.md': 'Use Bun.\n',
    'ws/vendor/jsr.io/@std/path/1.0.8/CLAUDE.md': 'Use Bun.\n',
    'ws/node_modules/a/CLAUDE.md': 'Use Bun.\r\n@guide.md\r\n',
    'ws/node_modules/a/guide.md': 'Guide.\n',
    'ws/node_modules/@acme/ui/CLAUDE.md': 'Ours.\n',
    'ws/third_party/z/CLAUDE.md': 'Theirs.\n',
  });
  const findings = lintProject(fixture.project()).map(
    ({ severity, code, path }) => `${severity} ${code} ${fixture.relative(path)}`,
  );
  expect(findings.sort()).toEqual([
    'error import-not-found ws/CLAUDE.md',
    'info file-too-long ws/api/CLAUDE.md',
    'warning foreign-instructions ws/third_party/z/CLAUDE.md',
    'warning import-external ws/api/CLAUDE.md',
  ]);
});

test('every invalid value is reported, and the valid ones beside it apply', () => {
  const findings = listFindings({ a: 1, b: 2, ignore: [5, 'old', '!x'], thresholds: [] });
  expect(findings.sort()).toEqual([
    ...Array(5).fill(`error config-invalid ${CONFIG}`),
    'warning import-not-found ws/CLAUDE.md',
  ]);
});

test('globs match what picomatch matched in the first release', async () => {
  const names = ['a', 'ab', '.a', 'A', 'é', '#a', '[id]', '(g)', 'a b', 'a+b', '@s'];
  const segment = fc.constantFrom(
    ...names,
    '*',
    '**',
    'a*',
    '?',
    '*.*',
    '{a,ab}',
    '(a|ab)',
    '@(a|A)',
    '+(a|b)',
    '[a-c]',
    '[^b]',
  );
  const joinSegments = (arbitrary) =>
    fc.array(arbitrary, { minLength: 1, maxLength: 3 }).map((segments) => segments.join('/'));
  await fc.assert(
    fc.property(joinSegments(segment), joinSegments(fc.constantFrom(...names)), (glob, path) => {
      const matches = picomatch(glob.replace(/\/\*\*$/, ''), { dot: true });
      const prefixes = path.split('/').map((_, index, segments) => segments.slice(0, index + 1).join('/'));
      if (prefixes.some((prefix) => matches(prefix))) expect(createPathList([glob])(path)).toBeDefined();
      else if (!/[[(]/.test(glob)) expect(createPathList([glob])(path)).toBeUndefined();
    }),
    { numRuns: 500 },
  );
});

test.each(['*a'.repeat(30) + 'b', '+(+(a))b', '{a,b}'.repeat(40), '{1..999999999}', '('.repeat(4000)])(
  'the pathological glob %# matches nothing, and the other globs still apply',
  (glob) => {
    const pathList = createPathList([glob, 'old']);
    expect([pathList('a'.repeat(200)), pathList('old/x')]).toEqual([undefined, 'old']);
  },
);

test.each([
  ['ignore', (glob) => ({ ignore: [glob] })],
  ['foreign', (glob) => ({ foreign: [glob] })],
  ['overrides', (glob) => ({ overrides: [{ paths: [glob], severity: { 'import-not-found': 'off' } }] })],
])('a glob in %s that times out is reported', (_, createConfig) => {
  const files = { 'ws/app/CLAUDE.md': 'Use tabs.\n' };
  expect(listFindings(createConfig('{a,b}'.repeat(400)), files)).toEqual([`warning limit-reached ${CONFIG}`]);
});

test('the schema accepts just what the reader does', async () => {
  const invalid = fc.constantFrom(null, true, 0, 1, 2, 1.5, -1, 'src', [], {}, [1]);
  const orInvalid = (valid) => fc.oneof({ arbitrary: valid, weight: 4 }, invalid);
  const createDictionary = (keys, value) => fc.dictionary(fc.constantFrom(...keys), orInvalid(value), { maxKeys: 2 });
  const list = fc.array(fc.constantFrom('src', 'src/', '!src', 5), { maxLength: 2 });
  const values = {
    $schema: fc.constant('./schema.json'),
    version: fc.constant(1),
    severity: createDictionary(['conflict', 'import-secret', 'other'], fc.constantFrom('off', 'hint', 'error')),
    overrides: fc.array(
      orInvalid(
        fc.record({ paths: orInvalid(list), severity: createDictionary(['conflict', 'other'], fc.constant('off')) }),
      ),
      { maxLength: 2 },
    ),
    budgets: createDictionary(['launchTokens', 'readTokens', 'other'], fc.constant(10)),
    thresholds: createDictionary(['fileLines', 'fileTokens', 'instructions', 'other'], fc.constant(10)),
    kept: createDictionary(['kit/CLAUDE.md'], fc.subarray([`sha256:${'a'.repeat(64)}`, 'abc'])),
    ...{ launchFolders: list, ignore: list, own: list, foreign: list, other: invalid },
  };
  expect(Object.keys(values).sort()).toEqual([...Object.keys(SCHEMA.properties), 'other'].sort());
  const isValid = new Ajv().compile(SCHEMA);
  const fixture = createMemoryTree({ 'ws/src/a.ts': '' });
  await fc.assert(
    fc.property(
      fc.oneof(...Object.entries(values).map(([key, value]) => fc.record({ [key]: orInvalid(value) }))),
      (config) => {
        fixture.write(CONFIG, JSON.stringify(config));
        expect(lintProject(fixture.project()).length === 0).toBe(isValid(config));
      },
    ),
  );
});
