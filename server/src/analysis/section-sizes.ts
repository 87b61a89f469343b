import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { maskSecrets } from '../claude-code/secrets.ts';
import { LineIndex } from '../common/line-index.ts';
import type { Span } from '../common/span.ts';
import type { LoadedResult } from '../model/load-result.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import type { Section } from '../syntax/outline.ts';
import { getOutline, getTruncationOffset, isProse } from './file-directives.ts';
import { measureResult, measureText, type Size } from './size.ts';

export interface SectionSize extends Size {
  /** With secrets masked. Undefined for the text before the first heading, and for a file that is not Markdown. */
  title?: string;
  /** Counts from 1. */
  line: number;
}

const SPLIT_LEVELS = [2, 3, 4, 5, 6];

/**
 * Splits the text that `result` sends into sections that do not overlap, in the order of the file. It splits at the
 * first heading level below the title that occurs more than once, so a section includes its subsections.
 */
export function measureSections(launch: LaunchConfiguration, result: LoadedResult): SectionSize[] {
  if (!isProse(launch, result)) return [{ line: 1, ...measureResult(result) }];
  const { document } = result;
  const { source, frontMatter } = document;
  const end = result.truncated ? getTruncationOffset(document, result.text) : source.length;
  const starts = [
    { title: undefined, start: frontMatter?.span.end ?? 0 },
    ...selectSections(getOutline(document).sections).map(({ title, span }) => ({ title, start: span.start })),
  ].filter(({ start }) => start < end);
  const lineIndex = new LineIndex(source);
  return starts.flatMap(({ title, start }, index) => {
    const span = { start, end: starts[index + 1]?.start ?? end };
    const text = getSentText(document, span).trim();
    if (text === '') return [];
    return { title: title && maskSecrets(title), line: lineIndex.getRange(span).start.line + 1, ...measureText(text) };
  });
}

/** Returns the source text in `span` without the comments that Claude Code strips. */
export function getSentText({ source, removed }: InstructionDocument, { start, end }: Span): string {
  const gaps = removed.filter((gap) => gap.start >= start && gap.end <= end);
  return [...gaps, { start: end, end }]
    .map((gap, index) => source.slice(gaps[index - 1]?.end ?? start, gap.start))
    .join('');
}

function selectSections(sections: Section[]): Section[] {
  const sectionsByLevel = Map.groupBy(sections, ({ level }) => level);
  const maxLevel = SPLIT_LEVELS.find((level) => (sectionsByLevel.get(level)?.length ?? 0) > 1) ?? Infinity;
  return sections.filter(({ level }) => level <= maxLevel);
}
