// The Assembled Context document: the text that a reader gets, and the source line of each of its lines.
import {
  findFileOrigins,
  findListingOrigins,
  findPromptOrigins,
  type LineOrigins,
  type SourceOffset,
} from '../../analysis/line-origins.ts';
import type { Context } from '../../claude-code/context.ts';
import { splitLines } from '../../common/line-index.ts';
import { escapeControlCharacters } from '../../common/strings.ts';
import { EMPTY_CONTEXT_TEXT, listSections, type Section, type SectionItem } from '../../format/assembled-context.ts';
import { formatReadTrigger } from '../../format/diagnosis.ts';
import { explainContext } from '../../format/explanation.ts';
import { formatPath } from '../../format/load-result.ts';
import type { AssembledDocument, AssembledSection } from '../../protocol.ts';
import type { FileSystem } from '../../vfs/file-system.ts';
import type { Snapshot } from '../snapshot.ts';
import { resolveEditorContext, type EditorContextParams } from './context.ts';
import { getLineIndex } from './positions.ts';

interface Line {
  text: string;
  origin?: SourceOffset;
}

type Assembled = Omit<AssembledDocument, 'sources'> & { sources: { path: string; label: string }[] };

export function getAssembledDocument(snapshot: Snapshot, params: EditorContextParams): Assembled {
  const context = resolveEditorContext(snapshot, params);
  const lines: Line[] = [...formatSubject(context), ''].map((text) => ({ text }));
  const sections: AssembledSection[] = [];
  for (const section of listSections(explainContext(context), 'withhold-detected')) {
    const headingLine = lines.length;
    for (const line of createSectionLines(snapshot.host.fs, section)) lines.push(line);
    sections.push({ title: section.title, headingLine, lastLine: lines.length - 1 });
  }
  if (sections.length === 0) lines.push({ text: EMPTY_CONTEXT_TEXT }, { text: '' });

  const paths = [...new Set(lines.flatMap(({ origin }) => origin?.path ?? []))];
  const sourceIndexes = new Map(paths.map((path, index) => [path, index]));
  const locateOrigin = ({ path, offset }: SourceOffset): [number, number] => [
    sourceIndexes.get(path)!,
    getLineIndex(snapshot, path).getPosition(offset).line,
  ];
  return {
    text: lines.map(({ text }) => text).join('\n'),
    sections,
    sources: paths.map((path) => ({ path, label: escapeControlCharacters(formatPath(context.launch, path)) })),
    origins: lines.map(({ origin }) => (origin ? locateOrigin(origin) : null)),
  };
}

function formatSubject(context: Context): string[] {
  const { launch, reader } = context;
  const readerName = reader.subagent ? `subagent ${reader.subagent}` : 'main session';
  const fallbackNote = reader.unknownSubagent ? ` (there is no subagent ${reader.unknownSubagent})` : '';
  return [
    `Context ${formatReadTrigger(context)}`,
    `Reader: ${readerName}${fallbackNote} · ${reader.model.id} · started in ${formatPath(launch, launch.cwd)}/`,
  ].map(escapeControlCharacters);
}

/** The last line is blank. A listing's heading has no origin, because its entries come from several files. */
function createSectionLines(fs: FileSystem, { heading, items }: Section): Line[] {
  const itemOrigins = items.map((item) => findOrigins(fs, item));
  const origin = items[0]?.kind === 'listing' ? undefined : itemOrigins[0]?.start;
  const body = items.flatMap(({ text }, itemIndex) => {
    const { start, lines } = itemOrigins[itemIndex]!;
    return text === undefined
      ? []
      : splitLines(text).map((line, index) => ({ text: line, origin: lines[index] ?? start }));
  });
  return [{ text: heading, origin }, { text: '' }, ...body, ...(body.length > 0 ? [{ text: '' }] : [])];
}

function findOrigins(fs: FileSystem, { kind, entry }: SectionItem): LineOrigins {
  if (kind === 'file') return findFileOrigins(fs, entry.result);
  return kind === 'prompt' ? findPromptOrigins(fs, entry.result) : findListingOrigins(entry.result);
}
