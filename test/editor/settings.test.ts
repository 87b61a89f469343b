import { expect, test, vi } from 'vitest';
import { readSettings } from '../../client/src/settings.ts';

const workspace = vi.hoisted(() => ({ isTrusted: true, getConfiguration: undefined }));
vi.mock('vscode', () => ({ workspace }));

const USER_VALUE = [{ name: 'CLAUDE_CONFIG_DIR', value: '/user' }];
const WORKSPACE_VALUE = [{ name: 'CLAUDE_CONFIG_DIR', value: '/workspace' }];

test.each([
  [true, WORKSPACE_VALUE, WORKSPACE_VALUE],
  [false, WORKSPACE_VALUE, USER_VALUE],
  [true, [null, 'A=1', { name: 'A', value: 1 }, ...WORKSPACE_VALUE], WORKSPACE_VALUE],
  [true, { A: '1' }, []],
])('with isTrusted %s, the workspace value %j gives the environment %j', (isTrusted, workspaceValue, expected) => {
  workspace.isTrusted = isTrusted;
  workspace.getConfiguration = () => ({
    get: () => workspaceValue,
    inspect: () => ({ globalValue: USER_VALUE, workspaceValue }),
  });
  expect(readSettings().claudeCodeEnvironment).toEqual(expected);
});
