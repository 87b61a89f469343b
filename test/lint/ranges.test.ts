import { expect, test } from 'vitest';
import { checkRule, mapTexts } from './check.ts';

const NOISE = '🙂 中文\t𠮷 ';
const RULE = 'ws/.claude/rules/a.md';
const SETTINGS = 'ws/.claude/settings.json';
const formatBody = (line) => `# ${NOISE}\n\n<!-- ${NOISE} -->\n\n- ${NOISE}\n\t- ${NOISE}${line} ${NOISE}\n`;
const formatRule = (field, text = NOISE) => `---\ndescription: ${NOISE}\n${field}\n---\n${text}\n`;
const formatSettings = (field) => `{\n\t"language": "🙂 中文", ${field}\n}\n`;

/** Each code's files, and a part of the title of its fix. */
const FIXTURES = [
  ['import-not-found', { 'ws/.claude/CLAUDE.md': formatBody('«@docs/说明.md»'), 'ws/docs/说明.md': 'A' }, 'Change'],
  ['import-ignored', { 'ws/CLAUDE.md': formatBody('（«@docs/🙂.md»）'), 'ws/docs/🙂.md': 'A' }, 'Write'],
  ['import-external', { 'ws/CLAUDE.md': formatBody('«@../说明.md»'), '说明.md': 'A' }, 'Ignore'],
  [
    'import-loads-at-launch',
    { [RULE]: formatRule('paths: "*.md"', formatBody('«@../../a.md»')), 'ws/a.md': formatBody('') },
    'same paths',
  ],
  ['import-secret', { 'ws/CLAUDE.md': formatBody('«@.env»'), 'ws/.env': 'A=1' }, 'Only name'],
  ['rule-always-loads', { [RULE]: formatRule('paths:\n  - "🙂/**"\n  - «**/中文.ts»') }, 'Repair'],
  [
    'pattern-matches-nothing',
    { [RULE]: formatRule('paths: ["🙂/**",\t"«./中文/**»"]'), 'ws/🙂/a': '', 'ws/中文/a': '' },
    'Change',
  ],
  [
    'pattern-matches-more',
    { [RULE]: formatRule('paths:\n\t- "«中文/**»"'), 'ws/中文/a': '', 'ws/🙂/中文/a': '' },
    'Change',
  ],
  ['file-never-loads', { 'ws/claude.md': `\n«# ${NOISE}»\nMore.\n` }, 'Ignore'],
  ['agents-md-shadowed', { 'ws/AGENTS.md': `«# ${NOISE}»\nMore.\n`, 'ws/CLAUDE.md': formatBody('') }, 'Import'],
  ['file-too-long', { 'ws/CLAUDE.md': `«# ${NOISE}»\n${'行\n'.repeat(200)}` }, 'Ignore'],
  [
    'file-truncated',
    { 'ws/a/CLAUDE.md': `${NOISE}\n${'中'.repeat(39_900)}\n«${NOISE.repeat(20)}»\nMore.\n` },
    'Ignore',
  ],
  ['local-file-not-ignored', { 'ws/CLAUDE.local.md': `«${NOISE}»\nMore.\n`, 'ws/.gitignore': '中文\n' }, 'Add'],
  ['settings-ignored', { [SETTINGS]: formatSettings('"env": {}«,»') }, 'Remove'],
  ['exclude-has-no-effect', { [SETTINGS]: formatSettings('"claudeMdExcludes": [«"中文/**"»]') }, 'Change'],
  ['exclude-too-wide', { [SETTINGS]: formatSettings('"claudeMdExcludes": ["**/🙂/**", «"!中文"»]') }, 'Remove'],
];

const ENCODINGS = [
  ['LF', '', '\n'],
  ['CRLF', '', '\r\n'],
  ['a BOM', '\uFEFF', '\n'],
  ['a BOM and CRLF', '\uFEFF', '\r\n'],
];

test.each(FIXTURES.flatMap(([code, ...rest]) => ENCODINGS.map((encoding) => [code, ...encoding, ...rest])))(
  '%s has its range with %s, and its fix keeps the encoding and line endings',
  (code, _, bom, lineEnding, files, title) => {
    const written = mapTexts(files, (text) => bom + text.replaceAll('\n', lineEnding));
    const after = checkRule(code, written).fix(title);
    expect(after.findings).toEqual([]);
    for (const text of Object.keys(files).map(after.read)) {
      expect(text.lastIndexOf('\uFEFF')).toBe(bom ? 0 : -1);
      expect(text.replaceAll(lineEnding, '')).not.toMatch(/[\r\n]/);
    }
  },
);
