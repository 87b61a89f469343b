import { expect, test } from 'vitest';
import { createMemoryTree } from '../../support/memory.ts';
import { createSkill, SKILLS } from './support.ts';

test("an unsaved edit that breaks a skill's front matter gets a warning and a quick fix, also through a symlink", async () => {
  const fixture = createMemoryTree({
    'ws/.agents/skills/deploy/SKILL.md': createSkill(),
    [SKILLS]: { link: '../.agents/skills' },
  });
  const analysisHost = fixture.createAnalysisHost();
  analysisHost.applyChange({ kind: 'directories', editorPaths: [fixture.at('ws')] });
  await analysisHost.updateIndex();
  const path = fixture.at('ws/.agents/skills/deploy/SKILL.md');
  expect(await analysisHost.getSnapshot().editor.getDiagnostics({ path })).toEqual([]);

  analysisHost.applyChange({ kind: 'edit', path, text: createSkill('"a" b'), version: 1 });
  const { editor } = analysisHost.getSnapshot();
  const diagnostics = await editor.getDiagnostics({ path });
  expect(diagnostics).toMatchObject([{ code: 'skill-description-lost', severity: 'warning' }]);
  expect(JSON.stringify(await editor.getQuickFixes({ path, range: diagnostics[0].range }))).toContain(
    'Repair the front matter',
  );
});
