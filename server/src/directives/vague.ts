// Finds instructions that only ask for quality, such as "Write clean code".
import { hasChildren } from '../syntax/outline.ts';
import { endsWithColon, normalizeSentence, type Directive } from './sentences.ts';

const MAX_VAGUE_LENGTH = 90;
const QUALITY =
  'clean|good|great|best|high|quality|readable|maintainable|elegant|efficient|robust|simple|tidy|careful|carefully|properly|correctly|well|professional|common sense';
const FILLER =
  'always|please|write|follow|apply|use|keep|make|be|do|format|a|the|your|and|,|that|is|code|coding|job|practices|industry|easy to (?:read|understand|maintain)';
const VAGUE_SENTENCE = new RegExp(`^(?=.* (?:${QUALITY}|easy) )(?: (?:${QUALITY}|${FILLER}))+ $`);

function isVague(directive: Directive): boolean {
  const { block, text } = directive;
  if (text.length > MAX_VAGUE_LENGTH || block.kind === 'row' || endsWithColon(text)) return false;
  return VAGUE_SENTENCE.test(normalizeSentence(directive));
}

/** Returns the vague directives that no following sentence or nested item makes specific. */
export function findVagueDirectives(directives: readonly Directive[]): Directive[] {
  const vagueDirectives: Directive[] = [];
  for (const directive of directives.filter(isVague).reverse()) {
    const { span, block, outline } = directive;
    const next = vagueDirectives.at(-1);
    const end = next?.block === block ? next.span.start : block.content.end;
    const isExplained = outline.maskedText.slice(span.end, end).trim() !== '' || hasChildren(outline, block);
    if (!isExplained) vagueDirectives.push(directive);
  }
  return vagueDirectives.reverse();
}
