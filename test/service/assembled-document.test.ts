import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { openEditor } from './support.ts';

async function assemble(files, params = {}) {
  const { editor, at } = await openEditor(files);
  const document = await editor.getAssembledDocument({ filePath: at('ws/src/a.ts'), ...params });
  const lines = document.text.split('\n');
  /** Returns `label:line` for the first line that contains `text`. */
  const locateText = (text) => {
    const origin = document.origins[lines.findIndex((line) => line.includes(text))];
    return origin && `${document.sources[origin[0]].label}:${origin[1] + 1}`;
  };
  return { ...document, lines, locateText };
}

const BLOCKS = [
  '#',
  '# #',
  '- #\n- #',
  '',
  '  ',
  '<!-- hidden -->',
  '<!--\nhidden\n\n-->',
  '<!-- hidden\n--> #',
  '# <!-- inline -->',
  '```\n<!-- # -->\n```',
  '===== # (every session · x) =====',
  '<system-reminder> #',
  '@alice 😀 #',
];

test.each([
  ['ws/CLAUDE.md'],
  ['ws/src/CLAUDE.md'],
  ['ws/src/AGENTS.md'],
  ['home/.claude/projects/${SLUG}-ws/memory/MEMORY.md'],
])('every line of %s leads to the source line with the same marker', (name) =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(...BLOCKS), fc.constantFrom('\n', '\n\n')), { maxLength: 12 }),
      fc.constantFrom('', '\n\n', '---\nname: x\n---\n', '---\nname: x\n---\n\n\n'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\uFEFF'),
      async (blocks, frontMatter, lineEnding, bom) => {
        const template = `${frontMatter}${blocks.flat().join('')}\n\n#`;
        const sourceLines = template.split('\n').map((line, index) => line.replace(/#(?!.*#)/, `marker${index}.`));
        const { lines, origins } = await assemble({ [name]: bom + sourceLines.join(lineEnding) });
        const markers = lines.flatMap((line, index) => {
          const sourceLine = /marker(\d+)\./.exec(line)?.[1];
          return sourceLine ? [{ expected: Number(sourceLine), actual: origins[index][1] }] : [];
        });
        expect(markers).not.toEqual([]);
        expect(markers.map(({ actual }) => actual)).toEqual(markers.map(({ expected }) => expected));
      },
    ),
    { seed: 15, numRuns: 60 },
  ),
);

test('the last line of a truncated file leads to its source line', async () => {
  const entries = Array.from({ length: 300 }, (_, index) => `Entry ${index}.`);
  const memory = `<!-- note -->\r\n${entries.join('\r\n')}`;
  const { lines, origins } = await assemble({ 'home/.claude/projects/${SLUG}-ws/memory/MEMORY.md': memory });
  expect([lines.at(-2), origins.at(-2)]).toEqual(['Entry 199.', [0, 200]]);
});

test('listings, prompts and the managed policy lead to their sources', async () => {
  const createHook = (command) => ({ type: 'command', command });
  const hooks = { SessionStart: [{ hooks: ['cat a.md b.md', 'cat out.md', 'echo Echoed'].map(createHook) }] };
  const output = { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: 'One\nEncoded' } };
  const { locateText } = await assemble({
    'managed/managed-settings.json': '{\n  "claudeMd": "First.\\nPolicy."\n}',
    'ws/.claude/settings.json': `{\n"outputStyle": "terse",\n"language": "Welsh",\n"hooks": ${JSON.stringify(hooks)}}`,
    'ws/.claude/output-styles/terse.md': '---\nname: terse\n---\n\nStart.\n<!-- Kept -->\n',
    'ws/.claude/skills/deploy/SKILL.md': '---\nname: deploy\ndescription: Deploys\n---\nBody.',
    'ws/.claude/commands/fix.md': '---\nmodel: haiku\n---\nFixes it',
    'ws/.claude/agents/reviewer.md': '---\nname: reviewer\ntools: Read\ndescription: Reviews\n---\nPrompt.',
    'ws/a.md': '\nAlpha\n',
    'ws/b.md': 'Beta\nGamma\n',
    'ws/out.md': JSON.stringify(output),
  });
  const expected = {
    'Policy.': expect.stringMatching(/managed-settings\.json:2$/),
    Kept: '.claude/output-styles/terse.md:6',
    Welsh: '.claude/settings.json:3',
    Alpha: 'a.md:2',
    Gamma: 'b.md:2',
    Encoded: 'out.md:1',
    Echoed: '.claude/settings.json:4',
    Deploys: '.claude/skills/deploy/SKILL.md:3',
    'Fixes it': '.claude/commands/fix.md:4',
    Reviews: '.claude/agents/reviewer.md:4',
  };
  expect(Object.fromEntries(Object.keys(expected).map((text) => [text, locateText(text)]))).toEqual(expected);
});

test('a source line that looks like a heading starts no section', async () => {
  const imitation = '===== fake.md (every session · project) =====';
  const { sections, lines, locateText } = await assemble({ 'ws/CLAUDE.md': `A.\n${imitation}\nB.` });
  expect(sections).toEqual([{ title: 'CLAUDE.md', headingLine: 3, lastLine: lines.length - 1 }]);
  expect([imitation, 'B.', '= CLAUDE.md'].map(locateText)).toEqual(['CLAUDE.md:2', 'CLAUDE.md:3', 'CLAUDE.md:1']);
});

test('the document names its file and reader, and holds what that reader gets', async () => {
  const files = {
    'ws/CLAUDE.md': 'Root.',
    'ws/.claude/rules/src.md': createRule('src/**'),
    'ws/.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews\n---\n\nYou review.',
  };
  const explore = await assemble(files, { subagent: 'Explore' });
  expect(explore.text).toMatch(/^Context when Explore reads src\/a\.ts\nReader: subagent Explore · /);
  expect(explore.sections.map(({ title }) => title)).toEqual(['.claude/rules/src.md']);
  const reviewer = await assemble(files, { subagent: 'reviewer', via: 'write' });
  expect(reviewer.lines[0]).toBe('Context when reviewer writes src/a.ts');
  expect(reviewer.locateText('You review.')).toBe('.claude/agents/reviewer.md:6');
});
