import { describe, expect, it } from 'vitest';
import { toggleAutoMemory } from '../../server/src/fixes/memory.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { MEMORY } from '../lint/advice/support.ts';
import { createMemoryTree } from '../support/memory.ts';

const LOCAL = 'ws/.claude/settings.local.json';
const OFF = '{"autoMemoryEnabled":false}';

function applyToggle(files, layout = {}) {
  const fixture = createMemoryTree({ [MEMORY]: 'A note.', ...files }, layout);
  const openProject = () => fixture.project({ cwd: fixture.cwd });
  const { launch } = openProject();
  const fix = toggleAutoMemory(launch);
  fixture.apply(fix.changes);
  return { ...fixture, fix, isOn: resolveContext(openProject().launch).loaded.length > 0 };
}

describe('the auto memory toggle', () => {
  it('turns it off in local settings, which stay out of git', () => {
    const { fix, isOn, read } = applyToggle({});
    expect([fix.title, isOn]).toEqual(['Turn auto memory off for me in this project', false]);
    expect(JSON.parse(read(LOCAL))).toEqual({ autoMemoryEnabled: false });
    expect(read('ws/.git/info/exclude')).toContain('settings.local.json');
  });

  it('changes one value and keeps the rest of the file', () => {
    const text = '\uFEFF{\r\n\t"autoMemoryEnabled": false,\r\n\t"model": "opus"\r\n}\r\n';
    expect(applyToggle({ [LOCAL]: text }).read(LOCAL)).toBe(text.replace('false', 'true'));
  });

  it.each(['home/.claude/settings.json', 'ws/.claude/settings.json'])('overrides %s without changing it', (name) => {
    const { isOn, read } = applyToggle({ [name]: OFF });
    expect([isOn, read(name)]).toEqual([true, OFF]);
  });

  it.each([LOCAL, 'ws/a/.claude/settings.local.json'])(
    'overrides %s in a session started in a subdirectory',
    (name) => {
      expect(applyToggle({ [name]: OFF }, { cwd: 'ws/a' }).isOn).toBe(true);
    },
  );

  it.each([
    ['managed by your organisation', { 'managed/managed-settings.json': OFF }, {}],
    ['in the environment overrides', {}, { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } }],
    ['Cannot update', { [LOCAL]: '{ // mine\n}' }, {}],
  ])('refuses with "%s"', (reason, files, layout) => {
    expect(applyToggle(files, layout).fix).toMatchObject({
      changes: [],
      disabledReason: expect.stringContaining(reason),
    });
  });

  it('ignores a variable that is neither on nor off', () => {
    expect(applyToggle({}, { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: 'maybe' } }).isOn).toBe(false);
  });
});
