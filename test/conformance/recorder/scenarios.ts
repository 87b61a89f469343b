// The sessions that become the fixtures in test/sessions/fixtures/.
import type { Layout } from './layout.ts';

export interface Scenario extends Layout {
  name: string;
  actions: Action[];
}

/** Each is one turn of the session. The files of one `read` are read in parallel. */
export type Action =
  | { do: 'talk' | 'compact' }
  | { do: 'read'; files: string[]; fillsContext?: true }
  | { do: 'write' | 'mention'; file: string }
  /** The subagent reads `files`. */
  | { do: 'delegate'; subagent: string; files: string[] }
  | { do: 'shell'; command: string; file: string }
  /** Ends Claude Code and starts it on the same session, after changing files (null deletes one). */
  | { do: 'resume'; changes?: Record<string, string | null> };

const talk: Action = { do: 'talk' };
const compact: Action = { do: 'compact' };
const read = (...files: string[]): Action => ({ do: 'read', files });
const rule = (paths: string, text: string) => `---\npaths:\n  - "${paths}"\n---\n${text}\n`;
const sources = (...files: string[]) => Object.fromEntries(files.map((file) => [file, 'PRIVATE source\n']));

/** Compaction restores a few of the files that were read, with their instructions. These have none. */
const PLAIN = ['a', 'b', 'c', 'd', 'e'].map((name) => `ws/plain/${name}.txt`);

const PROJECT = {
  'home/.claude/CLAUDE.md': 'Answer briefly.\n',
  'home/.claude/projects/${SLUG}-ws/memory/MEMORY.md': '- The build needs Node 20.\n',
  'ws/CLAUDE.md': '\n# Shop\n\n<!-- for maintainers -->\n\nSee @docs/style.md\n\n',
  'ws/docs/style.md': 'Use two spaces.\n',
  'ws/.claude/rules/always.md': '---\ndescription: commits\n---\n\nWrite imperative subjects.\n',
  'ws/.claude/rules/tests.md': rule('**/*.test.ts', 'Name tests as sentences.'),
  'ws/api/CLAUDE.md': '\nValidate every request. @errors.md\r\n请使用中文。\r\n\r\n',
  'ws/api/errors.md': 'Errors carry a code.\n',
  'ws/web/CLAUDE.md': '<!-- draft -->\nUse function components.\n',
  'ws/node_modules/dep/CLAUDE.md': 'Use Bun in place of Node.\n',
  ...sources('ws/api/a.ts', 'ws/api/b.ts', 'ws/api/a.test.ts', 'ws/web/page.ts', 'ws/node_modules/dep/index.js'),
  ...sources(...PLAIN),
};

const hook = (text: string) => [
  {
    hooks: [
      {
        type: 'command',
        command: `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: text } })}'`,
      },
    ],
  },
];

export const SCENARIOS: Scenario[] = [
  {
    name: 'compaction',
    git: ['ws'],
    files: PROJECT,
    actions: [
      talk,
      read('ws/api/a.ts'),
      read('ws/api/a.test.ts'),
      read('ws/node_modules/dep/index.js'),
      read(...PLAIN),
      read('ws/web/page.ts'),
      compact,
      talk,
      read('ws/api/b.ts'),
    ],
  },
  {
    name: 'agents-md',
    git: ['ws'],
    files: {
      'home/.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: hook('PRIVATE hook output') } }),
      'ws/AGENTS.md': 'Run the tests first.\n',
      'ws/api/AGENTS.md': '---\ntitle: API\n---\n\n<!-- draft -->\nValidate every request. @errors.md\n\n',
      'ws/api/errors.md': 'Errors carry a code.\n',
      'ws/api/v2/AGENTS.md': 'Keep version 1 working.\n',
      'ws/web/AGENTS.md': 'Use function components.\n',
      'ws/.claude/rules/api.md': rule('api/**', 'Document each route.'),
      ...sources('ws/api/v2/a.ts', 'ws/api/b.ts', 'ws/web/page.ts', ...PLAIN),
    },
    actions: [talk, read('ws/api/v2/a.ts'), read(...PLAIN), read('ws/web/page.ts'), compact, talk, read('ws/api/b.ts')],
  },
  {
    name: 'subfolder',
    git: ['ws'],
    cwd: 'ws/api',
    files: PROJECT,
    actions: [talk, read('ws/api/a.test.ts'), read('ws/web/page.ts')],
  },
  {
    name: 'resume',
    git: ['ws'],
    files: PROJECT,
    actions: [talk, read('ws/api/a.ts'), { do: 'resume' }, talk, read('ws/api/b.ts'), read('ws/web/page.ts')],
  },
  {
    name: 'resume-after-changes',
    git: ['ws'],
    files: PROJECT,
    actions: [
      talk,
      read('ws/api/a.ts'),
      {
        do: 'resume',
        changes: {
          'ws/docs/style.md': 'Use tabs.\n',
          'ws/CLAUDE.local.md': 'My port is 4000.\n',
          'ws/.claude/rules/always.md': null,
          'ws/api/errors.md': 'Errors carry a link.\n',
        },
      },
      talk,
      read('ws/api/b.ts'),
    ],
  },
  {
    name: 'parallel-reads',
    git: ['ws'],
    files: PROJECT,
    actions: [
      talk,
      read('ws/api/a.ts', 'ws/plain/a.txt', 'ws/node_modules/dep/index.js'),
      read('ws/plain/b.txt', 'ws/plain/missing.txt'),
      read('ws/web/missing.ts'),
    ],
  },
  {
    name: 'other-triggers',
    git: ['ws'],
    files: PROJECT,
    actions: [
      talk,
      { do: 'write', file: 'ws/web/new.ts' },
      { do: 'mention', file: 'ws/api/a.ts' },
      { do: 'shell', command: 'cat', file: 'ws/node_modules/dep/index.js' },
    ],
  },
  {
    name: 'long-files',
    git: ['ws'],
    env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' },
    files: {
      'managed/CLAUDE.md': 'Never print secrets.\n',
      'managed/managed-settings.json': '{"claudeMd":"Ask before deleting."}',
      'home/.claude/projects/${SLUG}-ws/memory/MEMORY.md': { repeat: '- n\n', times: 210 },
      'ws/api/CLAUDE.md': { repeat: `${'word '.repeat(19)}end.\n`, times: 410 },
      'ws/web/AGENTS.md': { repeat: `${'word '.repeat(19)}end.\n`, times: 1100 },
      ...sources('ws/api/a.ts', 'ws/web/page.ts'),
    },
    actions: [talk, read('ws/api/a.ts'), read('ws/web/page.ts')],
  },
  {
    name: 'automatic-compaction',
    git: ['ws'],
    files: PROJECT,
    actions: [
      talk,
      read('ws/api/a.ts'),
      read(...PLAIN),
      { do: 'read', files: ['ws/web/page.ts'], fillsContext: true },
      read('ws/api/b.ts'),
    ],
  },
  {
    name: 'agents-md-triggers',
    git: ['ws'],
    files: {
      'ws/api/AGENTS.md': 'Validate every request. @errors.md\n',
      'ws/api/errors.md': 'Errors carry a code.\n',
      'ws/web/AGENTS.md': 'Use function components.\n',
      'ws/db/AGENTS.md': 'Never edit a migration.\n',
      ...sources('ws/web/page.ts', 'ws/db/a.sql'),
    },
    actions: [
      talk,
      read('ws/api/AGENTS.md'),
      { do: 'mention', file: 'ws/web/page.ts' },
      { do: 'read', files: ['ws/db/a.sql'], fillsContext: true },
    ],
  },
  {
    name: 'subagents',
    git: ['ws'],
    files: {
      ...PROJECT,
      'ws/.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: PRIVATE subagent\n---\nPRIVATE prompt\n',
      'ws/.claude/skills/deploy/SKILL.md': '---\ndescription: PRIVATE skill\n---\nPRIVATE body\n',
      'ws/web/.claude/skills/styling/SKILL.md': '---\ndescription: PRIVATE nested skill\n---\nPRIVATE body\n',
    },
    actions: [
      talk,
      { do: 'delegate', subagent: 'reviewer', files: ['ws/api/a.ts'] },
      { do: 'delegate', subagent: 'Explore', files: ['ws/api/a.test.ts'] },
      read('ws/web/page.ts'),
    ],
  },
  {
    name: 'no-instructions',
    files: sources('ws/a.ts'),
    actions: [talk, read('ws/a.ts'), compact, talk],
  },
];
