// Finds long step-by-step procedures.
import { memoizeOnce } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { getBlocksInSpan, getBlockText, type Block, type Outline, type Section } from '../syntax/outline.ts';
import { normalizeText } from './language.ts';
import { endsWithColon, getBlockFrames, MAX_SENTENCE_LENGTH, splitSentences, startsWithVerb } from './sentences.ts';
import { getCueSource, hasCue } from './vocabulary.ts';

export interface Procedure {
  title: string;
  /** Its heading, or else its first line. */
  start: Span;
  span: Span;
  steps: number;
}

/** A list of steps. `end` is the offset after the last step and its nested blocks. */
interface StepList {
  items: Block[];
  end: number;
}

const MIN_STEPS = 6;
const MIN_STEP_HEADINGS = 5;
const MIN_LINES = 15;
/** The heading, the introduction and the first step say when a procedure applies. */
const OPENING_BLOCKS = 3;
/** A list with this many steps is long even at one line for each. */
const MIN_SINGLE_LINE_STEPS = 10;

const getStepPattern = memoizeOnce(
  () => new RegExp(`^\\W{0,4}(?:${getCueSource('step')})\\s?([\\d一二三四五六七八九十]+)[\\s*:：.)—–-]*(.*)`, 'i'),
);

function getFirstSentence(outline: Outline, block: Block): string {
  const content = getBlockText(outline, block).slice(0, MAX_SENTENCE_LENGTH);
  return content.slice(0, splitSentences(content)[0]?.end);
}

const isCommand = (text: string, outline: Outline) => startsWithVerb(normalizeText(text, outline));

/** An example or a program's behavior is not a task, and the routine of every task must load in every session. */
function isUnsuitableForSkill(outline: Outline, { title, span }: Procedure): boolean {
  const blocks = getBlocksInSpan(outline, span);
  const firstBlock = blocks[0]!;
  const frame = getBlockFrames(outline)[outline.blocks.indexOf(firstBlock)];
  const titles = [title.slice(0, MAX_SENTENCE_LENGTH), frame?.text ?? '', frame?.parent?.text ?? ''];
  const openings = blocks.slice(0, OPENING_BLOCKS).map((block) => getFirstSentence(outline, block));
  return (
    (['mechanism', 'example'] as const).some((cue) => hasCue(titles[0]!, cue)) ||
    [...titles, ...openings].some((text) => hasCue(text, 'routine'))
  );
}

/** Returns the procedure that subsections named "Step 1" and so on form, or undefined if there are too few. */
function findStepHeadings(outline: Outline, sectionIndex: number): Procedure[] | undefined {
  const { title, heading, span, level } = outline.sections[sectionIndex]!;
  const stepsByNumber = new Map<string, { section: Section; name: string }>();
  for (let index = sectionIndex + 1; (outline.sections[index]?.level ?? 0) > level; index++) {
    const section = outline.sections[index]!;
    const match = section.level === level + 1 && getStepPattern().exec(section.title);
    if (match) stepsByNumber.set(match[1]!, { section, name: match[2]! });
  }
  const steps = [...stepsByNumber.values()];
  if (steps.length < MIN_STEP_HEADINGS) return undefined;
  // Phases that start at zero are the milestones of a plan.
  if (/^\W*(?:phase|fase) 0/i.test(steps[0]!.section.title)) return [];
  const isInstruction = (block: Block) =>
    block.kind === 'code' || (block.kind !== 'heading' && isCommand(getFirstSentence(outline, block), outline));
  const commands = steps.filter(
    ({ section, name }) => isCommand(name, outline) || getBlocksInSpan(outline, section.span).some(isInstruction),
  );
  if (commands.length < steps.length * 0.6) return undefined;
  if (level > 1) return [{ title, start: heading, span, steps: steps.length }];
  // A title's section is the whole file, so the procedure is limited to the steps.
  const [first, last] = [steps[0]!.section, steps.at(-1)!.section];
  return [{ title, start: first.heading, span: { start: first.span.start, end: last.span.end }, steps: steps.length }];
}

/** Returns the blocks with lines that start with "Step 1", "Step 2" and so on, once for each step. */
function findLabelledSteps(outline: Outline, blocks: readonly Block[]): StepList {
  const list: StepList = { items: [], end: 0 };
  const numbers = new Set<string>();
  let isInStep = false;
  for (const block of blocks) {
    const previousCount = list.items.length;
    const lines = block.kind === 'paragraph' || block.kind === 'item' ? getBlockText(outline, block).split('\n') : [];
    for (const line of lines) {
      const number = getStepPattern().exec(line.slice(0, 40))?.[1];
      if (!number || numbers.has(number) || (numbers.size === 0 && !/^[01一]$/.test(number))) continue;
      numbers.add(number);
      list.items.push(block);
    }
    isInStep = list.items.length > previousCount || (isInStep && block.kind !== 'paragraph');
    if (isInStep) list.end = block.span.end;
  }
  return list;
}

/** Returns the longest numbered list, or an empty list if that one continues an earlier list. */
function findNumberedSteps(outline: Outline, blocks: readonly Block[]): StepList {
  let longest: StepList = { items: [], end: 0 };
  let list: StepList = { items: [], end: 0 };
  for (const block of blocks) {
    const isNested = block.indent > (list.items[0]?.indent ?? 3) || block.kind === 'code';
    if (!isNested && block.ordered) list.items.push(block);
    else if (!isNested) list = { items: [], end: 0 };
    list.end = block.span.end;
    if (list.items.length > longest.items.length) longest = list;
  }
  const first = longest.items[0];
  const startsAtOne = first && /^\s*[01]\D/.test(outline.maskedText.slice(first.span.start, first.content.start));
  return startsAtOne ? longest : { items: [], end: 0 };
}

/** Whether the list is long and consists of commands, as opposed to standing rules or descriptions. */
function isLongTask(outline: Outline, { items, end }: StepList, title: string): boolean {
  const lineCount = outline.maskedText.slice(items[0]!.span.start, end).split('\n').length;
  if (items.length < MIN_SINGLE_LINE_STEPS && lineCount < MIN_LINES) return false;
  const sentences = items.map((item) => getFirstSentence(outline, item));
  const shortTitle = title.slice(0, MAX_SENTENCE_LENGTH);
  if (hasCue(shortTitle, 'notSteps') || hasCue(shortTitle, 'rules')) return false;
  const commandCount = sentences.filter((sentence) => isCommand(sentence, outline)).length;
  const ruleCount = sentences.filter((sentence) => hasCue(sentence, 'modal')).length;
  return commandCount >= items.length * 0.5 && ruleCount < items.length * 0.3;
}

/** Returns the procedure that a list in `span` forms. `span` is the text of `section` without its subsections. */
function findStepList(outline: Outline, span: Span, section: Section | undefined): Procedure[] {
  const blocks = getBlocksInSpan(outline, span);
  const [numbered, labelled] = [findNumberedSteps(outline, blocks), findLabelledSteps(outline, blocks)];
  const list = labelled.items.length > numbered.items.length ? labelled : numbered;
  const steps = list.items.length;
  if (steps < MIN_STEPS) return [];
  const previous = blocks[blocks.indexOf(list.items[0]!) - 1];
  const leadIn =
    previous?.kind === 'paragraph' && endsWithColon(getBlockText(outline, previous)) ? previous : undefined;
  const isWholeSection = section !== undefined && section.level > 1 && section.span.end === span.end;
  const leadInTitle =
    leadIn &&
    getBlockText(outline, leadIn)
      .slice(0, 80)
      .replace(/[\s*:：]+/g, ' ')
      .trim();
  const title = (isWholeSection ? section.title : (leadInTitle ?? section?.title)) ?? 'Procedure';
  if (!isLongTask(outline, list, title)) return [];
  if (isWholeSection) return [{ title, start: section.heading, span, steps }];
  const first = leadIn ?? list.items[0]!;
  const end = blocks.find((block) => block.span.start > list.end)?.span.start ?? span.end;
  const start = previous?.kind === 'heading' ? previous.span : first.span;
  return [{ title, start, span: { start: first.span.start, end }, steps }];
}

export function findLongProcedures(outline: Outline): Procedure[] {
  const { sections, maskedText } = outline;
  const procedures = findStepList(outline, { start: 0, end: sections[0]?.span.start ?? maskedText.length }, undefined);
  for (const [index, section] of sections.entries()) {
    // The steps of a step are part of the previous procedure.
    if (section.span.start < (procedures.at(-1)?.span.end ?? 0)) continue;
    const ownSpan = { start: section.span.start, end: sections[index + 1]?.span.start ?? section.span.end };
    procedures.push(...(findStepHeadings(outline, index) ?? findStepList(outline, ownSpan, section)));
  }
  return procedures.filter((procedure) => !isUnsuitableForSkill(outline, procedure));
}
