import { AGENTS_CHARACTERS, MEMORY_CHARACTERS, MEMORY_LINES, ON_READ_CHARACTERS } from '../../common/limits.ts';
import { truncateAtLine } from '../../claude-code/truncation.ts';
import { getImportRoot, type LoadedResult } from '../../model/load-result.ts';
import { getTruncationOffset } from '../../analysis/file-directives.ts';
import { getLineSpan } from '../../common/span.ts';
import { formatNumber } from '../../common/strings.ts';
import { defineRule } from '../rule.ts';

export const fileTruncated = defineRule({
  meta: {
    code: 'file-truncated',
    severity: 'warning',
    summary: 'Claude Code truncates a file.',
    wholeFile: true,
    dependsOnLaunch: true,
    help: `The finding marks the first line that Claude does not get. Shorten the file, or split it.

| File | Limit |
| --- | --- |
| \`MEMORY.md\` | 200 lines and 25,000 characters |
| A file that loads on a read | 40,000 characters with a 200K context window; 150,000 with 1M |
| A nested \`AGENTS.md\` | Above 100,000 characters, Claude gets only a preview |`,
    messages: {
      memory: `Claude gets nothing from here on: Claude Code loads at most ${MEMORY_LINES} lines and ${formatNumber(MEMORY_CHARACTERS)} characters of MEMORY.md. Move details to topic files.`,
      preview: `Claude gets nothing from here on: a nested AGENTS.md over ${formatNumber(AGENTS_CHARACTERS)} characters loads only as a preview. Shorten the file.`,
      onRead: `On a model with a 200K window, Claude gets nothing from here on: a read loads at most ${formatNumber(ON_READ_CHARACTERS.smallWindow)} characters of a file (${formatNumber(ON_READ_CHARACTERS.largeWindow)} with a 1M window). Split the file.`,
    },
  },
  checkLoadedFile(_, { document, result }) {
    const truncation = findTruncation(result);
    if (!truncation) return [];
    const { source } = document;
    const start = source.length - source.slice(getTruncationOffset(document, truncation.sentText)).trimStart().length;
    return [{ span: { start, end: getLineSpan(source, start).end }, messageId: truncation.messageId }];
  },
});

interface Truncation {
  sentText: string;
  messageId: 'memory' | 'preview' | 'onRead';
}

function findTruncation(result: LoadedResult): Truncation | undefined {
  const { text, truncated } = result;
  if (result.role === 'memory') return truncated ? { sentText: text, messageId: 'memory' } : undefined;
  if (result.when === 'launch') return undefined;
  if (getImportRoot(result).role === 'agents-md')
    return truncated ? { sentText: text, messageId: 'preview' } : undefined;
  const fullText = result.document.text.trim();
  const sentText = truncateAtLine(fullText, ON_READ_CHARACTERS.smallWindow);
  return sentText.length < fullText.length ? { sentText, messageId: 'onRead' } : undefined;
}
