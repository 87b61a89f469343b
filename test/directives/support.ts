import { createConflictFinder } from '../../server/src/directives/conflicts.ts';
import { parseDirectives, parseSentences } from '../../server/src/directives/sentences.ts';
import { parseOutline } from '../../server/src/syntax/outline.ts';

export const createOutline = (text) => parseOutline(text, []);
export const getDirectives = (text) => parseDirectives(createOutline(text));
export const sliceSpan = (text, span) => text.slice(span.start, span.end);

/** Creates files that load together, each more specific than the previous. A file is its text or `[text, ...scope]`. */
export const createSources = (...files) =>
  files.map((file, index) => {
    const [text, ...scope] = [file].flat();
    const outline = createOutline(text);
    return {
      path: `${index}.md`,
      sentences: parseSentences(outline),
      directives: parseDirectives(outline),
      specificity: index,
      scope,
    };
  });

export const getConflicts = (...files) => createConflictFinder(createSources(...files), () => true)();
