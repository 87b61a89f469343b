import { memoizeWeak } from '../common/memoize.ts';
import type { FileContent } from '../vfs/file-system.ts';
import { parseFrontMatter, type FrontMatter } from './front-matter.ts';
import { parseBody, type MarkdownBody } from './markdown.ts';
import { parsePathScope, type PathScope } from './path-scope.ts';

/** One file's text as Claude Code parses it, independent of its path. */
export interface InstructionDocument extends MarkdownBody {
  content: FileContent;
  /** The file as written; all spans point into it. `text` is what the model gets. */
  source: string;
  frontMatter?: FrontMatter;
  scope?: PathScope;
}

export const parseInstructions = memoizeWeak((content: FileContent): InstructionDocument => {
  const source = content.text;
  const frontMatter = parseFrontMatter(source);
  const body = parseBody(source, frontMatter?.span.end ?? 0, content.bom);
  return { ...body, content, source, frontMatter, scope: parsePathScope(source, frontMatter) };
});
