import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLAUDE_CODE_VERSION } from '../../server/src/model/version.ts';

const CASES_DIRECTORY = path.join(import.meta.dirname, '../conformance/cases');

test.each(fs.readdirSync(CASES_DIRECTORY))('%s was recorded with CLAUDE_CODE_VERSION', (fileName) => {
  const cases = JSON.parse(fs.readFileSync(path.join(CASES_DIRECTORY, fileName), 'utf8'));
  expect(new Set(cases.map(({ recordedWith }) => recordedWith))).toEqual(new Set([CLAUDE_CODE_VERSION]));
});
