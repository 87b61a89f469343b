import { createRule } from '../support/tree.ts';

export const BODY_TEXT = 'Keep every handler small and name it after its route.';

const createSection = (heading, sentenceCount) => `${heading}\n\n${`${BODY_TEXT} `.repeat(sentenceCount)}\n\n`;
const createDefinition = (name) => `---\nname: ${name}\ndescription: ${BODY_TEXT}\n---\n${BODY_TEXT}\n`;
const createEmptyFiles = (...names) => Object.fromEntries(names.map((name) => [`ws/${name}`, '']));

export const PROJECT_FILES = {
  'home/.claude/CLAUDE.md': createSection('# Personal', 3),
  'ws/.effective-context.json': JSON.stringify({ version: 1, budgets: { launchTokens: 500, readTokens: 100 } }),
  'ws/CLAUDE.md': `# Shop\n\n${createSection('## Commands', 12)}${createSection('## Style', 8)}`,
  'ws/.claude/rules/testing.md': createRule('**/*.test.ts') + createSection('# Testing', 6),
  'ws/.claude/skills/deploy/SKILL.md': createDefinition('deploy'),
  'ws/.claude/agents/reviewer.md': createDefinition('reviewer'),
  'ws/api/CLAUDE.md': createSection('# API', 5),
  ...createEmptyFiles('api/src/orders.test.ts', 'api/src/orders.ts', 'api/src/users.ts'),
  ...createEmptyFiles('web/src/app.tsx', 'web/src/app.test.ts', 'docs/guide.md', 'docs/faq.md'),
};
