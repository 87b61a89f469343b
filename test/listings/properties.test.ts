import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitEntries, measureListing } from '../../server/src/claude-code/skills/listing-budget.ts';
import { splitShellWords } from '../../server/src/syntax/shell-words.ts';
import { createDocument, createPluginFiles, createProject } from './support.ts';

const OPTIONS = { seed: 1, numRuns: 100 };

test('quoted words are split back into the same words', async () => {
  const quoteWord = (word) => `'${word.replaceAll("'", `'"'"'`)}'`;
  await fc.assert(
    fc.property(fc.array(fc.string()), (words) => {
      expect(splitShellWords(words.map(quoteWord).join(' '), new Map())).toEqual(words);
    }),
    OPTIONS,
  );
});

test('a listing fits its budget unless the names alone exceed it', async () => {
  const description = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '漢', '🚀'), minLength: 1, maxLength: 80 });
  await fc.assert(
    fc.property(fc.array(description), fc.nat(400), (descriptions, limit) => {
      const entries = descriptions.map((text, index) => ({ name: `${index}`, label: `- ${index}`, description: text }));
      const namesOnly = measureListing(entries.map((entry) => ({ ...entry, description: '' })));
      const fitted = fitEntries(entries, limit, (name) => Number(name) % 3);
      expect(measureListing(fitted)).toBeLessThanOrEqual(Math.max(limit, namesOnly));
    }),
    OPTIONS,
  );
});

test('values of any type give a result, and hide no other skill', async () => {
  const keys = `name description when_to_use paths tools skills hooks memory model commands agents mcpServers
    outputStyles SessionStart command type args matcher`.split(/\s+/);
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('object'),
    ),
    object: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 6 }),
  }));
  await fc.assert(
    fc.asyncProperty(object, async (fields) => {
      const document = createDocument(JSON.stringify({ name: 'a', description: 'A.', ...fields }));
      const json = JSON.stringify({ ...fields, name: 'kit' });
      const { getReport } = createProject({
        ...createPluginFiles(json),
        ...Object.fromEntries(['market/kit/hooks/hooks.json', 'ws/.mcp.json'].map((path) => [path, json])),
        'managed/managed-settings.json': JSON.stringify({ hooks: fields, agent: 'a' }),
        'ws/.claude/skills/a/SKILL.md': document,
        'ws/.claude/agents/a.md': document,
        'ws/.claude/output-styles/a.md': document,
        'ws/.claude/skills/ok/SKILL.md': 'Fine.',
      });
      const { listed, notListed } = await getReport({ filePath: 'ws/a.ts' });
      expect([...listed, ...notListed].map(({ name }) => name)).toEqual(expect.arrayContaining(['a', 'ok']));
    }),
    OPTIONS,
  );
});
