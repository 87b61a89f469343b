// Only the managed files have recordings. The expected values for the other sources come from the documentation.
import { describe, expect, test } from 'vitest';
import { decodeContent } from '../../server/src/vfs/file-system.ts';
import { createSystemPolicyReader } from '../../server/src/vfs/system-policy.ts';
import { getPlatformContext } from './platform-fixture.ts';

const { raw } = String;
const HKLM = raw`HKLM\SOFTWARE\Policies\ClaudeCode`;
const HKCU = raw`HKCU\SOFTWARE\Policies\ClaudeCode`;
const UNREADABLE = { problem: 'unreadable' };

/** `policies` maps a plist path or a registry key to its settings, or to `UNREADABLE`. */
function createFakeReader(policies) {
  const readPolicy = (name) => {
    const policy = policies[name] ?? { problem: 'missing' };
    return policy.problem ? policy : decodeContent(Buffer.from(JSON.stringify(policy)));
  };
  return { userName: 'me', readPlist: readPolicy, readRegistryString: readPolicy };
}

describe('on Windows', () => {
  function getContext({ server, hklm, file, hkcu }, overrides = {}) {
    const files = {
      [raw`C:\src\app\CLAUDE.md`]: 'Project.',
      ...(server && { [raw`C:\Users\me\.claude\remote-settings.json`]: server }),
      ...(file && { [raw`C:\Program Files\ClaudeCode\managed-settings.json`]: file }),
    };
    const systemPolicy = createFakeReader({ [HKLM]: hklm, [HKCU]: hkcu });
    return getPlatformContext('win32', files, { systemPolicy, ...overrides });
  }
  const definePolicies = (...names) => Object.fromEntries(names.map((name) => [name, { claudeMd: name }]));

  test.each([['server', 'hklm', 'file', 'hkcu'], ['hklm', 'file', 'hkcu'], ['file', 'hkcu'], ['hkcu']])(
    '%s takes precedence over every later source',
    async (...names) => {
      expect((await getContext(definePolicies(...names))).texts).toEqual([names[0], 'Project.']);
    },
  );

  test('a later source does not supply keys that the selected source lacks, and a note says so', async () => {
    const { texts, notes } = await getContext({
      hklm: { model: 'opus' },
      file: { claudeMdExcludes: ['**/CLAUDE.md'] },
    });
    expect(texts).toEqual(['Project.']);
    expect(notes).toEqual([expect.stringMatching(/managed-settings\.json is ignored.*HKLM/)]);
  });

  test.each([{}, { claudeMd: null }, { wslInheritsWindowsSettings: true }])('%j is not a policy', async (server) => {
    expect(await getContext({ server, ...definePolicies('file') })).toMatchObject({
      texts: ['file', 'Project.'],
      notes: [],
    });
  });

  test('env comes from every administrator source, but not from HKCU', async () => {
    const disabling = { env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' } };
    expect((await getContext({ ...definePolicies('server'), file: disabling })).texts).toEqual([]);
    expect((await getContext({ ...definePolicies('server'), hkcu: disabling })).texts).toEqual(['server', 'Project.']);
  });

  test('only the first source can turn on merging', async () => {
    const merging = { managedSourcesBehavior: 'merge' };
    const hklm = { claudeMd: 'hklm' };
    const file = { claudeMd: 'file', claudeMdExcludes: ['**/CLAUDE.md'] };
    expect((await getContext({ hklm: { ...hklm, ...merging }, file })).texts).toEqual(['hklm']);
    expect((await getContext({ hklm, file: { ...file, ...merging } })).texts).toEqual(['hklm', 'Project.']);
  });

  test.each([
    [{ ANTHROPIC_BASE_URL: 'https://api.anthropic.com/' }, 'server'],
    [{ ANTHROPIC_BASE_URL: 'https://gateway.example.com' }, 'file'],
    [{ CLAUDE_CODE_USE_BEDROCK: '1' }, 'file'],
    [{ CLAUDE_CONFIG_DIR: raw`C:\config` }, 'file'],
  ])('with the variables %j, the %s policy applies', async (env, expectedText) => {
    expect((await getContext(definePolicies('server', 'file'), { env })).texts[0]).toBe(expectedText);
  });

  test.each([
    ['server', '{', 'remote-settings.json'],
    ['hklm', UNREADABLE, HKLM],
  ])('an unreadable %s source produces a note, and HKCU does not apply', async (name, body, label) => {
    const { texts, notes } = await getContext({ [name]: body, ...definePolicies('hkcu') });
    expect(texts).toEqual(['Project.']);
    expect(notes).toEqual([expect.stringContaining('cannot be read')]);
    expect(notes[0]).toContain(label);
  });

  test('a policy helper produces a note', async () => {
    const { notes } = await getContext({ file: { policyHelper: { path: 'helper.exe' } } });
    expect(notes).toEqual([expect.stringContaining('policyHelper')]);
  });

  test('a custom managed directory replaces the registry policy', async () => {
    const { texts } = await getContext(definePolicies('hklm', 'hkcu'), { managedDirectory: raw`C:\managed` });
    expect(texts).toEqual(['Project.']);
  });
});

describe('on macOS', () => {
  const DEVICE_PLIST = '/Library/Managed Preferences/com.anthropic.claudecode.plist';
  const USER_PLIST = '/Library/Managed Preferences/me/com.anthropic.claudecode.plist';

  function getContext(policies) {
    const files = { '/Library/Application Support/ClaudeCode/managed-settings.json': { claudeMd: 'file' } };
    for (const path of Object.keys(policies)) files[path] = 'bplist00';
    return getPlatformContext('darwin', files, { systemPolicy: createFakeReader(policies) });
  }

  test("the user's profile takes precedence over the device's, and both over the file", async () => {
    const device = { [DEVICE_PLIST]: { claudeMd: 'device' } };
    expect((await getContext(device)).texts).toEqual(['device']);
    expect((await getContext({ ...device, [USER_PLIST]: { claudeMd: 'user' } })).texts).toEqual(['user']);
  });

  test('an unreadable plist produces a note', async () => {
    expect(await getContext({ [DEVICE_PLIST]: UNREADABLE })).toMatchObject({
      texts: ['file'],
      notes: [expect.stringContaining(`${DEVICE_PLIST} cannot be read`)],
    });
  });
});

describe('readRegistryString', () => {
  const KEY_LINE = raw`HKEY_LOCAL_MACHINE\SOFTWARE\Policies\ClaudeCode`;

  function readSettingsValue(parentLines, keyLines) {
    const runProgram = (_, [, key]) => {
      const lines = key === HKLM ? keyLines : parentLines;
      return lines && Buffer.from(['', ...lines, ''].join('\r\n'));
    };
    return createSystemPolicyReader(runProgram).readRegistryString(HKLM, 'Settings');
  }

  test('extracts a multi-line value that is followed by other values and subkeys', () => {
    const lines = [
      KEY_LINE,
      '    Settings    REG_SZ    {',
      '    "a": 1',
      '}',
      '    Z    REG_DWORD    0x1',
      `${KEY_LINE}\\Sub`,
    ];
    expect(JSON.parse(readSettingsValue([KEY_LINE], lines).text)).toEqual({ a: 1 });
  });

  test.each([
    ['the key is absent', [], undefined, 'missing'],
    ['the value is absent', [KEY_LINE], [KEY_LINE], 'missing'],
    ['access to the key is denied', [KEY_LINE], undefined, 'unreadable'],
    ['reg.exe cannot be run', undefined, undefined, 'unreadable'],
    ['the value is not a string', [KEY_LINE], [KEY_LINE, '    Settings    REG_DWORD    0x1'], 'unreadable'],
  ])('reports a problem if %s', (_, parentLines, keyLines, problem) => {
    expect(readSettingsValue(parentLines, keyLines)).toEqual({ problem });
  });
});
