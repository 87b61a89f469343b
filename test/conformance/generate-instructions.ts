// Seeded layouts that combine the loading rules for instruction files.
import path from 'node:path';
import { createRandom } from './random.ts';

const DIRECTORIES = ['ws', 'ws/src', 'ws/src/api', 'ws/pkg/web', 'ws/pkg/web/src', 'ws/node_modules/dep', 'ws/docs'];
const FILE_NAMES = [
  'CLAUDE.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  'AGENTS.md',
  '.claude/AGENTS.md',
];
const IMPORT_TARGETS = [
  'ws/docs/a.md',
  'ws/docs/b.md',
  'ws/src/c.txt',
  'ws/pkg/web/d.md',
  'ws/src/api/e.md',
  'home/f.md',
  'out/g.md',
];
const OUTER_FILES = [
  'CLAUDE.md',
  'AGENTS.md',
  'home/.claude/CLAUDE.md',
  'managed/CLAUDE.md',
  'lib/CLAUDE.md',
  'lib/CLAUDE.local.md',
];
const RULE_DIRECTORIES = ['ws', 'ws', 'ws/src', 'ws/pkg/web', 'home', 'managed', '.', 'lib'];
const PATTERNS = [
  '*.ts',
  'src/**',
  '**/api/**',
  '/src/*',
  'pkg/*/src/**',
  '**/*.{md,py}',
  '!*.py',
  'api/',
  '**',
  'ws/src/**',
];
const EXCLUDES = [
  '**/docs/**',
  '**/CLAUDE.md',
  '**/{api,web}/**',
  '**/rules/r1.md',
  '**/AGENTS.md',
  '${ROOT}/out/**',
  '**/a.md',
];
const DENY_PATTERNS = [
  'CLAUDE.md',
  './docs/**',
  '/src/**/*.md',
  '**/rules/**',
  'AGENTS.md',
  '/${ROOT}/out/**',
  '~/*.md',
  'api/*.md',
  'a.md',
];
const SETTINGS_FILES = [
  'home/.claude/settings.json',
  'ws/.claude/settings.json',
  'ws/.claude/settings.local.json',
  'managed/managed-settings.json',
];
const IMPORT_TEMPLATES = [
  '%',
  '%',
  'See %.',
  '- %',
  '> %',
  '**%**',
  '`%`',
  '- `x % y`',
  '<!-- % -->',
  '(%)',
  '# %',
  '%#part',
];

/** Returns the case for `seed`. Three in four are complete layouts; the others test one parser on many inputs. */
export function generateInstructions(seed) {
  const random = createRandom(seed);
  const kinds = { 0: generateMarkdown, 4: generateFrontMatter, 8: generatePatterns };
  return { name: `generated/${seed}`, git: ['ws'], ...(kinds[seed % 12] ?? generateLayout)(random) };
}

function generateLayout({ rollPercent, pickOne, pickUpTo, repeatCall, randomInt }) {
  const rules = repeatCall(randomInt(6), () =>
    path.join(pickOne(RULE_DIRECTORIES), '.claude/rules', pickOne(['r1.md', 'r2.md', 'sub/r3.md'])),
  );
  const names = [
    ...new Set([
      ...repeatCall(2 + randomInt(7), () => `${pickOne(DIRECTORIES)}/${pickOne(FILE_NAMES)}`),
      ...pickUpTo(OUTER_FILES, 2),
      ...rules,
      ...IMPORT_TARGETS,
    ]),
  ];
  const files = {};
  for (const name of names) {
    const getRelativePath = (target) => path.relative(path.dirname(name), target);
    const scoped = rollPercent(name.includes('/rules/') ? 60 : 10)
      ? `---\npaths: ${JSON.stringify([pickOne(PATTERNS), ...pickUpTo(PATTERNS, 1)])}\n---\n`
      : '';
    const imports = pickUpTo([...IMPORT_TARGETS, ...names], 2).map((target) =>
      pickOne(IMPORT_TEMPLATES).replace(
        '%',
        `@${target.startsWith('managed') ? 'none.md' : name.startsWith('managed') ? `\${ROOT}/${target}` : getRelativePath(target)}`,
      ),
    );
    const text = `${scoped}${[rollPercent(12) ? 'the same text' : `text of ${name}`, ...(rollPercent(70) ? imports : [])].join('\n\n')}\n`;
    const target = pickOne(names.filter((other) => !other.startsWith('managed')));
    if (rollPercent(10) && target !== name) files[name] = { link: `\${ROOT}/${target}` };
    else files[name] = rollPercent(4) ? '<!-- nothing -->\n' : text;
  }
  for (const file of pickUpTo(SETTINGS_FILES, 2)) {
    const mode = pickOne(['claude-md', 'claude-md-and-agents-md', 'claude-md-and-agents-md', 'managed-only']);
    files[file] = JSON.stringify({
      ...(rollPercent(45) && { claudeMdExcludes: [pickOne(EXCLUDES)] }),
      ...(rollPercent(35) && {
        permissions: rollPercent(25)
          ? { blockReadsOutsideWorkingDirectories: true }
          : { deny: [`Read(${pickOne(DENY_PATTERNS)})`] },
      }),
      ...(rollPercent(50) && {
        pluginConfigs: { 'cc-plugin-agents-md@builtin': { options: { instructionFiles: mode } } },
      }),
    });
  }
  if (rollPercent(35))
    files['home/.claude.json'] = JSON.stringify({
      projects: { '${ROOT}/ws': { hasClaudeMdExternalIncludesApproved: true } },
    });
  if (rollPercent(25))
    files['home/.claude/projects/${SLUG}-ws/memory/MEMORY.md'] = pickOne(['- a note\n', 'the same text\n']);
  const cwd = pickOne(['ws', 'ws', 'ws', 'ws/src', 'ws/pkg/web']);
  const inside = DIRECTORIES.filter((directory) => directory.startsWith(cwd));
  if (rollPercent(20)) {
    files[`${cwd}/linked`] = { link: `\${ROOT}/${pickOne(['ws/docs', 'ws/src/api', 'out'])}` };
    inside.push(`${cwd}/linked`, `${cwd}/linked`);
  }
  const reads = [
    ...new Set(repeatCall(2, () => `${pickOne(inside)}/${pickOne(['x.ts', 'x.ts', 'x.py', 'api/y.ts'])}`)),
  ];
  const added = rollPercent(20) && {
    addDirs: [pickOne(['lib', 'lib', 'out', 'ws/docs'])],
    env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' },
  };
  if (rollPercent(10))
    reads.push(...names.filter((name) => name.startsWith(`${cwd}/`) && !files[name].link).slice(0, 1));
  return { files, cwd, reads, ...added, ...(rollPercent(15) && { git: [] }) };
}

const MARKDOWN_TOKENS = [
  ...[
    '%',
    '%',
    ' % ',
    '%.',
    '%,',
    '%)',
    '%#a',
    '%/',
    'word ',
    '\n',
    '\n',
    '\n\n',
    '\n\n',
    '\r\n',
    '\t',
    '    ',
    '  ',
    '\u00a0',
  ],
  ...[
    '- ',
    '1. ',
    '> ',
    '# ',
    '---\n',
    '===\n',
    '```\n',
    '~~~\n',
    '`',
    '*',
    '**',
    '_',
    '[',
    ']',
    '](x)',
    '![',
    '\\',
    '|',
    '&amp;',
  ],
  ...[
    '<!--',
    '-->',
    '<!-- c -->',
    '\n<!-- c -->\n',
    '<div>',
    '</div>',
    '<b>',
    '<a href="x">',
    '<pre>',
    '\n[r]: x\n',
    '[r]',
  ],
];

function generateMarkdown({ pickOne, repeatCall, randomInt, rollPercent }) {
  const files = {};
  let count = 0;
  const createImport = () => {
    files[`ws/t/${(count += 1)}.md`] = 'x\n';
    return `@../../t/${count}.md`;
  };
  repeatCall(40, (index) => {
    const start = pickOne(['', '', '', '\uFEFF', '---\nk: v\n---\n']);
    const text =
      start + repeatCall(4 + randomInt(12), () => pickOne(MARKDOWN_TOKENS).replace('%', createImport)).join('');
    files[`ws/.claude/rules/${index}.md`] = rollPercent(10) ? text.replace(/\r?\n/g, '\r\n') : text;
  });
  return { files };
}

const YAML_VALUES = [
  ...[
    'src/**',
    '"src/**"',
    "'src/**'",
    '**/*.ts',
    '*.ts',
    '"*.ts"',
    'src/*.{ts,js}',
    '{src,lib}/**',
    '[src/**]',
    '["src/**", lib]',
  ],
  ...[
    '!lib',
    '!lib/*.ts',
    '!*.js',
    '!**',
    '!a.ts src/**',
    '&a src/**',
    '*a',
    'src/** # c',
    'a: b',
    '"a" b',
    '"src/**",',
    "it's",
    '@a',
    '%a',
  ],
  ...[
    '|\n  src/**',
    '>-\n  src/**',
    '',
    '5',
    'null',
    '~',
    '- src/**',
    '? src',
    '[src/**',
    '"src\\/**"',
    '[\n  "src/**",\n]',
    'src/**:',
    '`src/**`',
  ],
];

function generateFrontMatter({ pickOne, repeatCall, randomInt, rollPercent }) {
  const createField = (key) => {
    if (rollPercent(50))
      return `${key}${pickOne([': ', ': ', ': ', ': ', ':', ' : ', ':\t', ':  '])}${pickOne(YAML_VALUES)}${pickOne(['', '', '', ' '])}\n`;
    const indent = pickOne(['  ', '  ', '  ', '', '\t', ' \t', '    ']);
    return `${key}:\n${repeatCall(1 + randomInt(2), () => `${indent}-${pickOne([' ', ' ', ' ', ' ', '\t', ''])}${rollPercent(50) ? '"src/**"' : pickOne(YAML_VALUES)}\n`).join('')}`;
  };
  const createOtherLine = () =>
    rollPercent(25)
      ? pickOne([createField('description'), createField('key2'), '# note\n', '\n', 'some prose\n', '...\n'])
      : '';
  const rules = repeatCall(60, (index) => {
    const text = `---\n${createOtherLine()}${createField('paths')}${createOtherLine()}---\nbody\n`;
    return [`ws/.claude/rules/${index}.md`, rollPercent(15) ? text.replaceAll('\n', '\r\n') : text];
  });
  return { files: Object.fromEntries(rules), reads: ['ws/src/a.ts'] };
}

const GLOB_TOKENS = [
  ...[
    'src',
    'src/',
    '/',
    '/',
    '*',
    '*',
    '**',
    '**/',
    '**/',
    '/**',
    '.ts',
    '*.ts',
    'a',
    'API',
    '?',
    '[a-c]',
    '[!a]',
    '[',
    ']',
    '\\',
    '\\[',
  ],
  ...['{a,b}', '{src,app}', '{', '}', ',', '{,s}', ' ', '!', '#', '.', '(g)', '[id]', '[[:alpha:]]', '+', '$'],
];

function generatePatterns({ pickOne, repeatCall, randomInt }) {
  const rules = repeatCall(150, (index) => {
    const list = repeatCall(1 + randomInt(2), () => repeatCall(1 + randomInt(4), () => pickOne(GLOB_TOKENS)).join(''));
    return [`ws/.claude/rules/${index}.md`, `---\npaths: ${JSON.stringify(list)}\n---\nbody\n`];
  });
  return { files: Object.fromEntries(rules), reads: ['ws/a.ts', 'ws/src/api/b.ts', 'ws/app/[id]/(g)/a'] };
}
