import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import releaseData from '../../server/src/claude-code/release-data.json' with { type: 'json' };
import { CLAUDE_CODE_VERSION } from '../../server/src/model/version.ts';
import { findDifferences } from './compare.ts';

const directory = path.join(import.meta.dirname, 'cases');

describe.each(fs.readdirSync(directory))('%s', (file) => {
  const cases = JSON.parse(fs.readFileSync(path.join(directory, file), 'utf8'));
  test.each(cases.map((spec) => [spec.name, spec]))('%s matches its recording', async (_, spec) => {
    expect(await findDifferences(spec)).toEqual([]);
  });
});

test('the release data was measured with the modelled release', () => {
  expect(releaseData.version).toBe(CLAUDE_CODE_VERSION);
});
