// Finds the Node.js and Python versions that a file prescribes.
import type { Span } from '../common/span.ts';
import { removeCodeSpans, type Sentence } from './sentences.ts';
import { hasCue } from './vocabulary.ts';

export interface RuntimeVersion {
  runtime: 'Node.js' | 'Python';
  /** As written, such as "18" or "3.11". */
  version: string;
  span: Span;
}

const VERSION =
  /\b(?:(node(?:\.?js)?)[\s*:`|]{1,6}(?:version )?(?:>=|≥)? ?v?([12]\d(?:\.\d+){0,2})|python[\s*:`|]{1,6}(?:version )?(?:>=|≥)? ?(3\.\d+))(?![\d-])/gi;
/** A sentence with one of these words is about another version than the one to use. */
const OTHER_VERSION =
  /\b(?:was|were|before|older|below|until|from|since|dropped|removed|added|fails?|breaks?|bug|deprecated|on|in|if|when|ci|matrix|docker|image|lambda)\b/i;
/** In "`StrEnum` (Python 3.11+)", the version is the first one that has the feature. */
const FEATURE_MINIMUM = /\([^()]*(?:\d\+|>=|≥)[^()]*\)/g;
const MAX_SENTENCE_LENGTH = 120;

export function findRuntimeVersions(sentences: readonly Sentence[]): RuntimeVersion[] {
  return sentences.flatMap(({ text, span, frame }) => {
    if (text.length > MAX_SENTENCE_LENGTH || text.search(VERSION) < 0 || frame?.isPlanOrHistory || frame?.isNegative)
      return [];
    if (OTHER_VERSION.test(text) || hasCue(removeCodeSpans(text), 'negation')) return [];
    return [...text.replace(FEATURE_MINIMUM, '').matchAll(VERSION)].map(
      ([, nodeName, nodeVersion, pythonVersion]): RuntimeVersion => ({
        runtime: nodeName ? 'Node.js' : 'Python',
        version: nodeVersion ?? pythonVersion!,
        span,
      }),
    );
  });
}
