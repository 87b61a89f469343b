import { describe, expect, it } from 'vitest';
import { readCases, withoutRecording } from '../support/generated-cases.ts';
import { CASES_FILE, createCases, EXCLUSIONS } from './exclusions.ts';

const stored = readCases(CASES_FILE);
const listSentPaths = ({ expected: { launch, onRead } }) =>
  [launch, ...Object.values(onRead)].flat().map(({ path }) => path);

describe.each(EXCLUSIONS)('the exclusion $name', (exclusion) => {
  const [before, after] = stored.filter(({ name }) => name.startsWith(`exclusions/${exclusion.name}/`));

  it('was recorded with the settings that the fix writes', () => {
    expect([before, after].map(withoutRecording)).toEqual(createCases(exclusion));
  });

  it('stopped its files in the real Claude Code, and no others', () => {
    const { stillLoaded = [] } = exclusion;
    for (const sent of Object.values(before.expected.onRead)) expect(sent).not.toEqual([]);
    expect(listSentPaths(before).length).toBeGreaterThan(stillLoaded.length);
    expect(listSentPaths(after)).toEqual(stillLoaded);
  });
});
