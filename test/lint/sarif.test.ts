import { expect, test } from 'vitest';
import { createDiskTree } from '../support/tree.ts';

const getRun = (files) => createDiskTree(files).cli('check', '--format', 'sarif').json().runs[0];
const getFingerprints = (files) =>
  getRun(files).results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);

test('every rule has a full description and help, without links into the manual', () => {
  const { rules } = getRun({}).tool.driver;
  expect(rules.length).toBeGreaterThan(20);
  for (const { id, shortDescription, fullDescription, help } of rules) {
    expect(fullDescription.text.length, id).toBeGreaterThan(shortDescription.text.length);
    expect(fullDescription.text.length, id).toBeLessThanOrEqual(1024);
    expect(help.text, id).toContain(shortDescription.text);
    expect(help.markdown, id).not.toMatch(/\]\([\w-]+\.md/);
  }
});

test('a finding in a symlink is reported on its target', () => {
  const { results } = getRun({ 'ws/CLAUDE.md': { link: 'docs/main.md' }, 'ws/docs/main.md': 'Text.\n\n@./gone.md\n' });
  expect(results.map(({ locations }) => locations[0].physicalLocation)).toMatchObject([
    { artifactLocation: { uri: 'docs/main.md' }, region: { startLine: 3 } },
  ]);
});

test('fingerprints are unique, and survive moved lines, CRLF and another checkout directory', () => {
  const text = `@a.md\n\n@b.md\n\n@a.md\n${'A line.\n'.repeat(200)}`;
  const fingerprints = getFingerprints({ 'ws/CLAUDE.md': text });
  const movedText = `# Title\n\n${text}`.replaceAll('\n', '\r\n');
  expect(fingerprints.length).toBeGreaterThanOrEqual(3);
  expect(new Set(fingerprints).size).toBe(fingerprints.length);
  expect(new Set(getFingerprints({ 'ws/CLAUDE.md': movedText }))).toEqual(new Set(fingerprints));
});

test('a fingerprint changes with the file and with the reported text', () => {
  const variants = [{ 'ws/CLAUDE.md': '@a.md' }, { 'ws/CLAUDE.md': '@b.md' }, { 'ws/api/CLAUDE.md': '@a.md' }];
  expect(new Set(variants.flatMap(getFingerprints)).size).toBe(3);
});
