import { fixFindings } from '../../../server/src/service/check.ts';

export const SKILLS = 'ws/.claude/skills';
export const AGENTS = 'ws/.claude/agents';
export const SETTINGS = 'ws/.claude/settings.json';

export function createSkill(description = 'Deploys.', fields = '', body = 'Deploy.') {
  return `---\ndescription: ${description}\n${fields}---\n${body}\n`;
}

export function markFirstLine(text) {
  return text.replace(/.+/, '«$&»');
}

export function listSeverities({ findings }) {
  return findings.map(({ severity }) => severity);
}

/** Runs `check --fix` in memory, and returns the titles of the applied fixes. */
export async function applySafeFixes(fixture) {
  const createSnapshot = () => fixture.createAnalysisHost().createSnapshot();
  const { fixed } = await fixFindings(createSnapshot, { directory: fixture.at('ws') }, async (_, changes) =>
    fixture.apply(changes),
  );
  return fixed.map(({ title }) => title);
}
