// Writes new front matter. Existing front matter is edited by span, so that its comments and layout stay.
import matter from 'gray-matter';
import * as yaml from 'yaml';

export type FrontMatterData = Record<string, string | boolean | readonly string[]>;

const MATTER_OPTIONS = {
  engines: {
    yaml: { parse: (text: string) => yaml.parse(text) as object, stringify: stringifyYaml },
    // gray-matter's default engine for `---js` calls `eval`.
    javascript: (): never => {
      throw new Error('JavaScript front matter is disabled.');
    },
  },
};

/** Returns `data` as a front matter block, followed by one blank line. */
export function formatFrontMatter(data: FrontMatterData, lineEnding: string): string {
  return matter.stringify({ content: '' }, data, MATTER_OPTIONS).replaceAll('\n', lineEnding);
}

/** Returns `data` as YAML lines without delimiters, for insertion into existing front matter. */
export function formatFrontMatterFields(data: FrontMatterData, lineEnding: string): string {
  return stringifyYaml(data).replaceAll('\n', lineEnding);
}

/** Writes each value on one line. List items, and strings with YAML or glob syntax, are double-quoted. */
function stringifyYaml(data: object): string {
  const document = new yaml.Document(data);
  yaml.visit(document, {
    Scalar(key, node) {
      const isListItem = typeof key === 'number';
      if (typeof node.value === 'string' && (isListItem || /[^\p{L}\p{N} /.,()'_-]|---/u.test(node.value)))
        node.type = 'QUOTE_DOUBLE';
    },
  });
  // Claude Code ends front matter at the first `---`, even inside a quoted value.
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(/-(?=--)/g, '\\x2d');
}
