// The hovers in the file of a skill, command, subagent or output style.
import { measureText } from '../../analysis/size.ts';
import { formatSize, formatTokens } from '../../format/size.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { splitLines } from '../../common/line-index.ts';
import { containsOffset } from '../../common/span.ts';
import { capitalizeText } from '../../common/strings.ts';
import { formatListingResult, formatOrigin, formatPromptResult } from '../../format/context-results.ts';
import { formatInvocationCost, formatListingNotes, formatListingTrigger } from '../../format/definition-status.ts';
import { getDisplayableItemText } from '../../format/explanation.ts';
import { escapeMarkdown, formatCodeSpan, joinParagraphs } from '../../format/markdown.ts';
import type { ListedResult, PromptResult, UnlistedResult } from '../../model/context.ts';
import type { Project } from '../../workspace/project.ts';
import type { DefinitionFile } from './definition-files.ts';
import { describeMatchedFiles, describePattern, findHeaderLine, type SpanHover } from './hover-parts.ts';

export function getDefinitionHover(project: Project, file: DefinitionFile, offset: number): SpanHover {
  const { document, scoped } = file;
  const pattern = scoped?.scope.patterns.find(({ span }) => containsOffset(span, offset));
  if (scoped && pattern) return { span: pattern.span, markdown: describePattern(project, scoped, pattern) };
  const span = document && findHeaderLine(document.content.text, document.frontMatter, offset);
  return span && { span, markdown: describeDefinition(project, file) };
}

function describeDefinition(project: Project, { result, scoped }: DefinitionFile): string {
  const { launch } = project;
  if (!('definition' in result)) return describeStyle(launch, result);
  if (result.skipReason) return describeUnlisted(launch, result);
  return joinParagraphs(
    describeListed(launch, result),
    scoped && joinParagraphs('Its `paths` match:', describeMatchedFiles(project, scoped, scoped.scope)),
  );
}

function describeListed(launch: LaunchConfiguration, result: ListedResult): string {
  const { kind, origin, path } = result.definition;
  const entryLines = splitLines(getDisplayableItemText(launch, { result, path }, 'withhold-detected') ?? '');
  const size = formatTokens(measureText(result.text).tokens);
  return joinParagraphs(
    `**Listed ${escapeMarkdown(formatListingTrigger(launch, result, true))}**, as this entry:`,
    entryLines.filter(Boolean).map(formatCodeSpan).join('  \n'),
    escapeMarkdown(
      [
        `${capitalizeText(formatOrigin(origin))} ${kind}. The entry has ${size} (estimate).`,
        ...formatListingNotes(launch, result),
      ].join(' '),
    ),
  );
}

function describeUnlisted(launch: LaunchConfiguration, result: UnlistedResult): string {
  const isInvocable = result.skipReason.kind === 'model-invocation-disabled';
  return joinParagraphs(
    `**Not listed:** ${escapeMarkdown(formatListingResult(launch, result))}.`,
    isInvocable && escapeMarkdown(`Its body adds ${formatInvocationCost(launch, result)}.`),
  );
}

function describeStyle(launch: LaunchConfiguration, style: PromptResult): string {
  const reason = escapeMarkdown(formatPromptResult(launch, style));
  if (style.skipReason) return `**Not loaded:** ${reason}.`;
  const size = formatSize(measureText(style.text ?? ''));
  return joinParagraphs(`**Loads in every session:** ${reason}.`, `${size} (estimate). No subagent gets it.`);
}
