import { createRegistry } from 'vscode-tmgrammar-test/dist/common';

/** «…» is a highlighted import or pattern, ‹…› a wildcard in a pattern, and ⟦…⟧ is shown as an error. */
export const CASES = {
  'a path that starts with a dot or a tilde is an import': 'See «@./x» «@../x» and «@~/x»',
  'a file name is an import': '«@docs/guide.md» «@AGENTS.md» «@package.json» «@src/index.ts» «@/etc/team.md»',
  'an import ends at a fragment, but not at an escaped space': '«@guide.md»#setup and «@my\\ notes.md»',
  'punctuation is dropped only after .md': 'Read «@a.md», «@./b.md». Then @package.json.',
  'other scripts and scoped directories are part of a path': '«@docs/指南.md» «@node_modules/@shop/ui/AGENTS.md»',
  'imports show in headings, lists, quotes and bold text': '# See «@a.md»\n\n- «@b.md»\n\n> «@c.md»\n\n**«@d.md»**',
  'mentions stay plain': 'Thanks @mention, @first.last, @org/team and @user@social.md',
  'packages stay plain': '@scope/package @types/node @scope/chart.js @scope/package@1.2.3 @/components/button',
  'addresses stay plain': 'Write to help@example.md or help@example.com, or see https://example.com/@a/b.md',
  'decorators stay plain': '@Component() @app.route("/a.md") @pytest.mark.slow @response.json() @param',
  'an import in brackets stays plain, as it does not load': '(@a.md) "@b.md"',
  'code spans stay plain': 'Write `@a.md` or `see @./b.md here`',
  'code blocks stay plain': '```\n@a.md\n```\n\n```md\n@a.md\n```\n\n    @b.md\n\n- item\n\n  ```\n  @c.md\n  ```',
  'comments stay plain': '<!--\n@a.md\n-->',
  'front matter holds no imports': '---\ntitle: see @a.md\n---\n«@b.md»',
  'a list of patterns is highlighted':
    '---\npaths:\n  - "«src/‹**›/‹*›.‹{›ts‹,›tsx‹}›»"\n  - \'«‹!›a‹?›»\' # note\n\n- «my docs/‹*›»\n---\n- src/*',
  'a single pattern is highlighted': '---\npaths: «‹**›/‹*›.ts» # note\n---',
  'a list in brackets is highlighted': '---\npaths: ["«a/‹*›»", «b/‹**›»]\n---',
  'patterns end at the next key': '---\nname: a\npaths:\n  - «a/‹*›»\ntags:\n  - b/*\n---',
  'patterns may follow another list': '---\ntags:\n  - b/*\npaths:\n  - «a/‹*›»\n---',
  'an unclosed list ends with the front matter': '---\npaths: ["«a»"\n---\nb/* «@c.md»',
  'an item that breaks the YAML is not a pattern': '---\npaths:\n  - ⟦**/*.ts⟧\n---',
  'other keys stay plain': '---\nglobs: "a/*"\nbuild:\n  paths: b/*\n---',
  'paths outside front matter stay plain': 'paths: a/*\n\n```yaml\npaths: a/*\n```',
};

const MARKS = [
  { scope: /^meta\.(import|pattern)\.effective-context$/, open: '«', close: '»' },
  { scope: /^keyword\.control\.wildcard\.effective-context$/, open: '‹', close: '›' },
  { scope: /^invalid\.illegal\..*yaml$/, open: '⟦', close: '⟧' },
];

export const removeMarkers = (marked: string) => marked.replace(/[«»‹›⟦⟧]/g, '');

/** Returns a function that marks a text, as in `CASES`, with the scopes that the grammars assign. */
export function createHighlighter(grammars: Parameters<typeof createRegistry>[0]) {
  let registry: ReturnType<typeof createRegistry> | undefined;
  return async (scopeName: string, text: string) => {
    const grammar = await (registry ??= createRegistry(grammars)).loadGrammar(scopeName);
    let stack = null;
    const lines = text.split('\n').map((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
      stack = ruleStack;
      const pieces = tokens.map(({ startIndex, endIndex, scopes }) =>
        MARKS.filter(({ scope }) => scopes.some((name) => scope.test(name))).reduceRight(
          (piece, { open, close }) => open + piece + close,
          line.slice(startIndex, endIndex),
        ),
      );
      return pieces.join('').replaceAll('»«', '');
    });
    return lines.join('\n');
  };
}
