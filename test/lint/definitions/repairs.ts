// Each kind of file that a fix repairs. `node test/lint/definitions/repairs.ts` turns them into conformance cases, with
// and without the fix, for the recorder to confirm.
import path from 'node:path';
import { getOutline } from '../../../server/src/analysis/file-directives.ts';
import { moveToSkill } from '../../../server/src/fixes/move-section.ts';
import { getFindingFixes, lintProject } from '../../../server/src/lint/runner.ts';
import { omitKeys, writeCases } from '../../support/generated-cases.ts';
import { createMemoryTree } from '../../support/memory.ts';

export const CASES_FILE = path.resolve(import.meta.dirname, '../../conformance/cases/repairs.json');

const SKILL_PATH = 'ws/.claude/skills/deploy/SKILL.md';
const AGENT_PATH = 'ws/.claude/agents/reviewer.md';
const SETTINGS_PATH = 'ws/.claude/settings.json';
const SKILL = '---\ndescription: Deploys. MARK_TARGET\n---\nDeploy.\n';
const DEPENDENCY = {
  'ws/node_modules/a/package.json': '{"name":"a"}',
  'ws/node_modules/a/.claude/skills/deploy/SKILL.md': SKILL,
};
const DEPENDENCY_READS = ['ws/node_modules/a/index.js'];

function selectFix(code, title = '') {
  return (project) => {
    const finding = lintProject(project).find((candidate) => candidate.code === code);
    return getFindingFixes(finding).find((fix) => fix.title.includes(title));
  };
}

function moveLastSectionToSkill(project) {
  const file = project.getFile(path.posix.join(project.root, 'CLAUDE.md'));
  return moveToSkill(project, file, getOutline(file.document).sections.at(-1))[0];
}

const createRepairs = (code, file, texts) =>
  Object.entries(texts).map(([name, text]) => ({
    name: `${code}/${name}`,
    files: { [file]: text },
    fix: selectFix(code),
  }));

/** After the fix, the model gets MARK_TARGET, which it did not get before. `removesMarker` reverses that. */
export const REPAIRS = [
  ...[
    'skills/deploy.md',
    'skills/ops/deploy/SKILL.md',
    'skills/deploy/skill.md',
    'skill/deploy/SKILL.md',
    'command/deploy.md',
  ].map((file) => ({
    name: `skill-not-listed/${file}`,
    files: { [`ws/.claude/${file}`]: SKILL },
    fix: selectFix('skill-not-listed'),
  })),
  ...createRepairs('skill-description-lost', SKILL_PATH, {
    'wrapped-line': '---\nname: deploy\ndescription: Use when: shipping\nor releasing. MARK_TARGET\n---\nDeploy.\n',
    'inner-quotes': '---\r\ndescription: "Say "ship" to start. MARK_TARGET"\r\n---\r\nDeploy.\r\n',
    'leading-blank-line': `\n${SKILL}`,
    unclosed: '---\ndescription: Deploys. MARK_TARGET\n\n# Deploy\n',
    mapping: '---\ndescription:\n  Use when: shipping. MARK_TARGET\n---\nDeploy.\n',
    dashes: '---\ndescription: Deploys --- to production. MARK_TARGET\n---\nDeploy.\n',
    'length-limit': `---\ndescription: ${'Deploys. '.repeat(172)}MARK_TARGET\n---\nDeploy.\n`,
  }),
  {
    name: 'skill-description-lost/budget',
    model: 'claude-sonnet-4-6',
    files: {
      [SKILL_PATH]: `---\ndescription: ${'Deploys. '.repeat(150)}MARK_TARGET\n---\nDeploy.\n`,
      'ws/.claude/skills/build/SKILL.md': `---\ndescription: ${'Builds. '.repeat(150)}\n---\nBuild.\n`,
    },
    fix: selectFix('skill-description-lost'),
  },
  ...createRepairs('subagent-not-listed', AGENT_PATH, {
    'no-name': '---\ndescription: Reviews. MARK_TARGET\n---\nReview.\n',
    'no-description': '---\nname: reviewer\n---\nYou review code. MARK_TARGET\n',
    'no-front-matter': '# Reviewer\n\nYou review code. MARK_TARGET\n',
    'example-dialogue':
      '---\nname: reviewer\ndescription: Reviews. Examples:\n\n<example>\nContext: A change.\nuser: "Review it"\nassistant: "MARK_TARGET"\n</example>\ntools: Read\n---\nReview.\n',
  }),
  {
    name: 'subagent-not-listed/misspelled-directory',
    files: { 'ws/.claude/agent/reviewer.md': '---\nname: reviewer\ndescription: Reviews. MARK_TARGET\n---\nReview.\n' },
    fix: selectFix('subagent-not-listed'),
  },
  {
    name: 'subagent-skill-not-found',
    subagent: 'reviewer',
    files: {
      'ws/.claude/skills/code-style/SKILL.md': '---\ndescription: Style.\n---\nMARK_TARGET\n',
      [AGENT_PATH]: '---\nname: reviewer\ndescription: Reviews.\nskills: [Code_Style]\n---\nReview.\n',
    },
    fix: selectFix('subagent-skill-not-found'),
  },
  {
    name: 'output-style-not-found',
    files: {
      'ws/.claude/output-styles/terse.md': '---\nname: Very Terse\n---\nMARK_TARGET\n',
      [SETTINGS_PATH]: '{ "outputStyle": "terse" }',
    },
    fix: selectFix('output-style-not-found'),
  },
  {
    name: 'link-stored-as-text',
    files: { 'ws/CLAUDE.md': 'AGENTS.md', 'ws/AGENTS.md': 'MARK_TARGET\n' },
    fix: selectFix('link-stored-as-text'),
  },
  {
    name: 'skill-paths',
    files: { [SKILL_PATH]: SKILL.replace('---\n', '---\npaths: ./src/**\n'), 'ws/src/a.ts': '' },
    reads: ['ws/src/a.ts'],
    fix: selectFix('pattern-matches-nothing'),
  },
  {
    name: 'worktree-exclude',
    worktrees: { 'ws/.claude/worktrees/fix': 'ws' },
    cwd: 'ws/.claude/worktrees/fix',
    files: {
      'ws/CLAUDE.md': 'Main.\n',
      'ws/.claude/worktrees/fix/CLAUDE.md': 'MARK_TARGET\n',
      'home/.claude/settings.json': '{ "claudeMdExcludes": ["**/.claude/worktrees/**"] }',
    },
    fix: selectFix('exclude-too-wide'),
  },
  {
    name: 'claudeignore/directory',
    removesMarker: true,
    files: {
      'ws/.claudeignore': 'legacy/\n*.txt\n/old/\n',
      'ws/CLAUDE.md': '@api/legacy/CLAUDE.md\n@api/a.txt\n@old/a.md\n@api/old/a.md\n',
      'ws/api/legacy/CLAUDE.md': 'MARK_TARGET\n',
      'ws/api/a.txt': 'MARK_TARGET\n',
      'ws/old/a.md': 'MARK_TARGET\n',
      'ws/api/old/a.md': 'MARK_UNCHANGED\n',
    },
    fix: selectFix('claudeignore-has-no-effect'),
  },
  {
    name: 'claudeignore/negation',
    removesMarker: true,
    files: {
      'ws/.claudeignore': 'docs/*\n!docs/public.md\n',
      'ws/CLAUDE.md': '@docs/private.md\n@docs/public.md\n',
      'ws/docs/private.md': 'MARK_TARGET\n',
      'ws/docs/public.md': 'MARK_UNCHANGED\n',
    },
    fix: selectFix('claudeignore-has-no-effect'),
  },
  ...['.gitignore', 'info/exclude', 'project settings'].map((title) => ({
    name: `foreign-skill/${title}`,
    removesMarker: true,
    files: DEPENDENCY,
    reads: DEPENDENCY_READS,
    fix: selectFix('foreign-instructions', title),
  })),
  {
    name: 'foreign-skill/same-name',
    removesMarker: true,
    files: { ...DEPENDENCY, [SKILL_PATH]: SKILL.replace('TARGET', 'UNCHANGED') },
    reads: DEPENDENCY_READS,
    fix: selectFix('foreign-instructions', 'project settings'),
  },
];

export const MOVE_TO_SKILL = {
  name: 'move-to-skill',
  files: {
    'ws/CLAUDE.md':
      '# Shop\n\nUse pnpm.\n\n## Release: "v2" --- steps\n\n1. Run the tests.\n2. Tag the commit.\n3. Push MARK_BODY.\n',
  },
  fix: moveLastSectionToSkill,
};

/** Returns the case without and with the changes of its fix. */
export function createCases({ name, fix, ...layout }) {
  const before = {
    name: `repairs/${name}/before`,
    git: ['ws'],
    reads: ['ws/a.ts'],
    ...omitKeys(layout, 'removesMarker'),
    listings: true,
    markers: true,
  };
  const fixture = createMemoryTree(layout.files);
  const { changes } = fix(fixture.project());
  fixture.apply(changes);
  const names = [...Object.keys(layout.files), ...changes.map((change) => fixture.relative(change.to ?? change.path))];
  const existingNames = names.filter((file) => fixture.fs.getKind(fixture.at(file)));
  const files = Object.fromEntries(existingNames.map((file) => [file, fixture.read(file)]));
  return [before, { ...before, name: `repairs/${name}/after`, files }];
}

if (import.meta.main) writeCases(CASES_FILE, [...REPAIRS, MOVE_TO_SKILL].flatMap(createCases));
