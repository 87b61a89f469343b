import { estimateTokenCount } from 'tokenx';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import type { LoadedResult } from '../model/load-result.ts';
import { countLines } from '../common/line-index.ts';
import { memoizeWeak } from '../common/memoize.ts';

export interface Size {
  lines: number;
  /** An estimate: Claude's tokenizer is not public. */
  tokens: number;
}

/** Above this length, the estimate is extrapolated from evenly spaced samples, and so can rise when text is removed. */
const MAX_MEASURED_LENGTH = 500_000;
const SAMPLE_COUNT = 64;
const SAMPLE_LENGTH = 1000;

export function measureText(text: string): Size {
  return { lines: countLines(text), tokens: estimateTokens(text.replaceAll('\r\n', '\n')) };
}

function estimateTokens(text: string): number {
  if (text.length <= MAX_MEASURED_LENGTH) return estimateTokenCount(text);
  const step = text.length / SAMPLE_COUNT;
  const samples = Array.from({ length: SAMPLE_COUNT }, (_, i) => text.slice(i * step, i * step + SAMPLE_LENGTH));
  return Math.round((estimateTokenCount(samples.join('')) * step) / SAMPLE_LENGTH);
}

export const measureDocument = memoizeWeak((document: InstructionDocument) => measureText(document.text.trim()));

export function measureResult({ document, text, truncated }: LoadedResult): Size {
  return truncated ? measureText(text) : measureDocument(document);
}

export function sumSizes(results: readonly LoadedResult[]): Size {
  const total = { lines: 0, tokens: 0 };
  for (const { lines, tokens } of results.map(measureResult)) {
    total.lines += lines;
    total.tokens += tokens;
  }
  return total;
}
