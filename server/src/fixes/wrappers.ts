// Tags and markers that wrap whole blocks: `<important if="…">`, `<details>`, `<!-- BEGIN:name -->`.
import { spansOverlap, type Span } from '../common/span.ts';

const TAG = /^ {0,3}<(\/?)([a-z][\w-]{0,40})(?:\s[^>\n]{0,300})?>|<(\/)([a-z][\w-]{0,40})>[ \t]*$/gim;
/** Begin and end markers are paired by their first other word. */
const MARKER = /^ {0,3}<!--([^>\n]{0,100}?)(?<![a-z])(?:begin|start|(end))(?![a-z])([^>\n]{0,100})-->/gim;

/** Whether `span` is inside a wrapper or contains only one of its delimiters. Code must be masked in `prose`. */
export function crossesWrapper(prose: string, span: Span): boolean {
  const tags = prose.matchAll(TAG).map((match) => createDelimiter(match, match[2] ?? match[4]!, match[1] ?? match[3]));
  const markers = prose
    .matchAll(MARKER)
    .map((match) => createDelimiter(match, `!${/[a-z]+/i.exec(`${match[1]} ${match[3]}`)?.[0] ?? ''}`, match[2]));
  for (const delimiters of Map.groupBy([...tags, ...markers], ({ name }) => name).values()) {
    const openOffsets: number[] = [];
    for (const { isClosing, start, end } of delimiters) {
      if (!isClosing) openOffsets.push(start);
      const wrapperStart = isClosing ? openOffsets.pop() : undefined;
      if (wrapperStart === undefined || !spansOverlap({ start: wrapperStart, end }, span)) continue;
      if (wrapperStart < span.start || end > span.end) return true;
    }
  }
  return false;
}

function createDelimiter({ 0: text, index }: RegExpExecArray, name: string, closingToken: string | undefined) {
  return { name: name.toLowerCase(), isClosing: Boolean(closingToken), start: index, end: index + text.length };
}
