import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { CASES, createHighlighter, removeMarkers } from './cases.ts';

const highlight = createHighlighter([
  { scopeName: 'text.html.markdown', path: join(import.meta.dirname, 'markdown.tmLanguage.json') },
  { scopeName: 'source.yaml', path: join(import.meta.dirname, 'yaml.tmLanguage.json') },
  ...manifest.contributes.grammars.map((grammar) => ({
    ...grammar,
    path: join(import.meta.dirname, '../..', grammar.path),
  })),
]);

test.each(Object.entries(CASES))('%s', async (_, marked) => {
  expect(await highlight('text.html.markdown', removeMarkers(marked))).toBe(marked);
});
