import { getBlockText, type Outline } from '../syntax/outline.ts';
import { hasCue } from './vocabulary.ts';

/** Whether a heading or sentence tells Claude what to keep when it compacts the conversation. */
export function hasCompactionInstructions(outline: Outline): boolean {
  return outline.blocks.some((block) => block.kind !== 'code' && hasCue(getBlockText(outline, block), 'compaction'));
}
