import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { validateSettings } from '../../server/src/claude-code/settings-schema.ts';
import typeCases from '../conformance/cases/settings-types.json' with { type: 'json' };
import settingsCases from '../conformance/cases/settings.json' with { type: 'json' };

/** The recorded user, project and local settings files that are JSON: no other file reaches `validateSettings`. */
const recordedFiles = [...settingsCases, ...typeCases].flatMap((spec) =>
  Object.entries(spec.files)
    .filter(([file]) => /\.claude\/settings(\.local)?\.json$/.test(file))
    .flatMap(([file, body]) => {
      const bytes = typeof body === 'string' ? Buffer.from(body) : Buffer.from(body.base64, 'base64');
      const text = bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8');
      try {
        return [{ spec, file, settings: JSON.parse(text.replace(/^\uFEFF/, '')) }];
      } catch {
        return [];
      }
    }),
);

/** Claude Code ignored a settings file if it sent an instruction file that the settings exclude. */
function wasIgnored({ spec, settings }) {
  if (typeof settings !== 'object' || settings === null || Array.isArray(settings)) return true;
  const [pattern] = [settings.claudeMdExcludes ?? []].flat();
  return pattern !== undefined && spec.expected.launch.some(({ path }) => path.endsWith(pattern.replace('**', '')));
}

describe('validateSettings', () => {
  it('reports an error for exactly the recorded files that Claude Code ignored', () => {
    const mismatches = recordedFiles.filter(
      (entry) => validateSettings(entry.settings).length > 0 !== wasIgnored(entry),
    );
    expect(mismatches.map(({ spec, file }) => `${spec.name} ${file}`)).toEqual([]);
    expect(recordedFiles.filter(wasIgnored).length).toBeGreaterThan(300);
    expect(recordedFiles.filter((entry) => !wasIgnored(entry)).length).toBeGreaterThan(50);
  });

  it("reports each error's JSON path and expected type", () => {
    expect(validateSettings([])).toEqual([{ path: [], expected: 'an object' }]);
    expect(validateSettings({ claudeMdExcludes: 'a', cleanupPeriodDays: 0 })).toEqual([
      { path: ['claudeMdExcludes'], expected: 'a list of strings' },
      { path: ['cleanupPeriodDays'], expected: 'a whole number, 1 or more' },
    ]);
    expect(validateSettings({ claudeMdExcludes: ['a', 5] })).toEqual([
      { path: ['claudeMdExcludes', 1], expected: 'a string' },
    ]);
    expect(validateSettings({ worktree: { baseRef: 'main' } })).toEqual([
      { path: ['worktree', 'baseRef'], expected: 'one of "fresh", "head"' },
    ]);
  });

  it('reports the path of a missing key', () => {
    expect(validateSettings({ hooks: { PreToolUse: [{ hooks: [{ type: 'command' }] }] } })).toEqual([
      { path: ['hooks', 'PreToolUse', 0, 'hooks', 0, 'command'], expected: 'a string' },
    ]);
  });

  it('reports a blocking hook outside "hooks"', () => {
    expect(validateSettings({ disabledHooks: { PreToolUse: [{}] } })).toEqual([
      { path: ['disabledHooks', 'PreToolUse'], expected: 'directly inside the top-level "hooks"' },
    ]);
  });

  it('treats the names of built-in properties as unknown keys', () => {
    expect(validateSettings(JSON.parse('{"__proto__":{"model":5},"constructor":5,"sandbox":{"toString":5}}'))).toEqual(
      [],
    );
  });

  it('handles deeply nested values and long arrays', () => {
    expect(validateSettings(JSON.parse(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`))).toEqual([]);
    expect(validateSettings({ claudeMdExcludes: Array(200_000).fill(5) })).toHaveLength(200_000);
  });

  it('reports errors only under the key that is present', async () => {
    const keys = new Set(recordedFiles.flatMap(({ settings }) => Object.keys(settings ?? {})));
    await fc.assert(
      fc.property(fc.constantFrom(...keys), fc.jsonValue(), (key, value) => {
        expect(validateSettings({ [key]: value }).filter(({ path }) => path[0] !== key)).toEqual([]);
      }),
    );
  });
});
