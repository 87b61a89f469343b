import { describe, expect, it } from 'vitest';
import { readCases, withoutRecording } from '../../support/generated-cases.ts';
import { CASES_FILE, createCases, MOVE_TO_SKILL, REPAIRS } from './repairs.ts';

const stored = readCases(CASES_FILE);
const findCases = ({ name }) =>
  ['before', 'after'].map((state) => stored.find((spec) => spec.name === `repairs/${name}/${state}`));
const listMarkers = ({ expected }) => [...new Set(JSON.stringify(expected.markers).match(/MARK_\w+/g))];

it.each([...REPAIRS, MOVE_TO_SKILL])('$name was recorded with the files that the fix writes', (repair) => {
  expect(findCases(repair).map(withoutRecording)).toEqual(createCases(repair));
});

describe('in the real Claude Code', () => {
  it.each(REPAIRS)('$name changes whether the model gets its text, and nothing else', (repair) => {
    const [before, after] = findCases(repair).map(listMarkers);
    const [withTarget, withoutTarget] = repair.removesMarker ? [before, after] : [after, before];
    expect(withoutTarget).not.toContain('MARK_TARGET');
    expect(withTarget.toSorted()).toEqual([...withoutTarget, 'MARK_TARGET'].toSorted());
  });

  it('a section that was moved to a skill is listed with its description, and its text no longer loads', () => {
    const [before, after] = findCases(MOVE_TO_SKILL);
    expect([before, after].map(listMarkers)).toEqual([['MARK_BODY'], []]);
    expect(after.expected.listed.launch.map(({ text }) => text)).toEqual([
      '- release-v2-steps: Use when working on or asked about: Release: "v2" --- steps. Run the tests.',
    ]);
  });
});
