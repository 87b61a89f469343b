import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { CASES, createHighlighter, removeMarkers } from '../../grammar/cases.ts';

describe("Among the editor's own grammars, imports and patterns", () => {
  const grammars = vscode.extensions.all.flatMap(({ packageJSON, extensionPath }) =>
    (packageJSON.contributes?.grammars ?? []).map((grammar) => ({
      ...grammar,
      path: join(extensionPath, grammar.path),
    })),
  );
  const highlight = createHighlighter(grammars);

  for (const language of ['markdown', 'instructions', 'skill', 'chatagent']) {
    it(`are highlighted in the language ${language}`, async () => {
      const { scopeName } = grammars.find((grammar) => grammar.language === language);
      for (const marked of Object.values(CASES))
        assert.equal(await highlight(scopeName, removeMarkers(marked)), marked);
    });
  }
});
