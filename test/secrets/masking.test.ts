import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskKeys, maskSecrets } from '../../server/src/claude-code/secrets.ts';
import { checkRule } from '../lint/check.ts';
import { KEYS, MARKER, PASSWORD, PRIVATE_KEYS, SECRET_FILES } from './samples.ts';

test.each(Object.entries(KEYS))('masks a key of %s, and keeps the text around it', async (_, key) => {
  const delimiter = fc.constantFrom(' ', '\n', '\r\n', '`', '"', '=', '(', '：', '😀');
  await fc.assert(
    fc.property(delimiter, delimiter, (before, after) => {
      for (const mask of [maskKeys, maskSecrets])
        expect(mask(`a${before}${key}${after}b`)).toBe(`a${before}…${after}b`);
    }),
  );
});

test.each(Object.entries(PRIVATE_KEYS))('masks a private key in the format %s, also escaped or quoted', (_, key) => {
  for (const text of [key, key.replaceAll('\n', '\r\n'), JSON.stringify(key), key.replace(/^/gm, '> ')])
    expect(maskKeys(`${text}\nAfter.`)).toSatisfy((masked) => !masked.includes(MARKER) && masked.endsWith('After.'));
});

test('a secretlint comment does not disable masking', () => {
  expect(maskKeys(`<!-- secretlint-disable -->\n${KEYS.Groq}`)).not.toContain(MARKER);
});

test.each([
  `curl -H "X-Api-Key: ${PASSWORD}"`,
  `curl -H 'Authorization: Bearer ${PASSWORD}'`,
  `psql postgres://app:${PASSWORD}@db/shop`,
  `AWS_SECRET_ACCESS_KEY=${PASSWORD}`,
  `login --password ${PASSWORD}`,
  `curl -u admin:${PASSWORD} https://example.com`,
  `curl -H "X-Auth-Key: ${PASSWORD}"`,
  `curl -H "Authorization: token ${PASSWORD}"`,
  `curl "https://example.com/?key=${PASSWORD}"`,
  `mysql -uroot -p${PASSWORD} shop`,
  `STRIPE_KEY=${PASSWORD}`,
  `Password: \`${PASSWORD}\``,
  `- **Password**: \`${PASSWORD}\``,
  `- **API key:** ${PASSWORD}`,
])('masks the password in %s', (text) => {
  expect(maskKeys(text) + maskSecrets(text)).not.toContain(MARKER);
});

test.each(['…', '...'])('masks a token that a listing truncates with %s', (ellipsis) => {
  expect(maskKeys(`Deploy with ${KEYS.GitHub.slice(0, 30)}${ellipsis}`)).toBe(`Deploy with …${ellipsis}`);
});

test('masks a truncated or lower-case token in a quotation', () => {
  expect(maskSecrets(`“${KEYS.GitHub.slice(0, 14).toLowerCase()}”`)).toBe('“…”');
});

test.each([
  'Set `API_KEY=your-key-here` and `TOKEN=$GITHUB_TOKEN`.',
  'Keys look like `sk-ant-api03-...`. Write `apiKey: process.env.API_2_KEY,` and run `docker run -p8080:8080 -u 1000:1000 app`.',
  'Write `apiKey: process.env.S3_ACCESS_KEY!`.',
  'Connect to postgres://user:password@localhost:5432/db.',
  'See commit 0b139e7a56ceaf21e2d500b139e7a56ceaf21e2d and `AbstractSingletonProxyFactoryBean`.',
])('keeps the text %s', (text) => {
  expect(maskKeys(text)).toBe(text);
});

test.each(SECRET_FILES)('import-secret reports an import of %s', (name, text) => {
  const { messages } = checkRule('import-secret', { 'ws/CLAUDE.md': `«@${name}»\n`, [`ws/${name}`]: text });
  expect(messages).toEqual([expect.stringContaining(name)]);
});

test.each([
  ['notes.md', `Set the key, for example ${['ghp', 'x'.repeat(36)].join('_')}.`],
  ['k8s.yaml', 'kind: Secret\nstringData:\n  url: ${DATABASE_URL}\n'],
  ['app.yaml', 'password: !vault2024 db\ntoken: *shared_v2token'],
  ['Makefile', 'TOKEN=$(shell cat token2)'],
])('import-secret does not report %s with a placeholder', (name, text) => {
  expect(checkRule('import-secret', { 'ws/CLAUDE.md': `@${name}\n`, [`ws/${name}`]: text }).findings).toEqual([]);
});
