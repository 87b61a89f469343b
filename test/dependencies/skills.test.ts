import { expect, it } from 'vitest';
import { getForeignPackages } from '../../server/src/analysis/foreign-files.ts';
import { createDiskTree } from '../support/tree.ts';

const SKILL = { 'ws/node_modules/a/.claude/skills/deploy/SKILL.md': '---\ndescription: Deploys.\n---\nDeploy.\n' };
const listSkills = (project) =>
  getForeignPackages(project).map(({ package: owner, skills }) => [owner.name, skills[0].name]);

it("lists a package's skills unless git ignores it, or it is outside the launch directory", () => {
  const fixture = createDiskTree({ ...SKILL, 'ws/api/a.ts': '' });
  expect(listSkills(fixture.project())).toEqual([['a', 'deploy']]);
  expect(listSkills(fixture.project({ cwd: fixture.at('ws/api') }))).toEqual([]);
  fixture.write('ws/.gitignore', 'node_modules\n');
  expect(listSkills(fixture.project())).toEqual([]);
});
