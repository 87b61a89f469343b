// The four-step diagnosis of one match.
import { getEnforceability, type Enforceability } from '../analysis/search/enforceability.ts';
import { classifyPart, isSent, type FilePart, type Passage } from '../analysis/search/passages.ts';
import { receivesLaunchFile } from '../claude-code/context.ts';
import { maskSecrets } from '../claude-code/secrets.ts';
import { countOccurrences } from '../common/line-index.ts';
import { uniqueBy } from '../common/memoize.ts';
import { spansOverlap } from '../common/span.ts';
import { appendToFile, type FileOperation, type Fix } from '../fixes/fix.ts';
import { getRootInstructionFiles } from '../fixes/root-instructions.ts';
import {
  formatCompaction,
  formatCompetition,
  formatEnforceability,
  formatQuote,
  formatReadTrigger,
  formatRemedy,
  formatSentence,
  formatSourceStatus,
  formatStrippedPart,
} from '../format/diagnosis.ts';
import { formatLoadTrigger, formatPath } from '../format/load-result.ts';
import type { SearchScope } from './search-scope.ts';

export interface InstructionQuote {
  path: string;
  line: number;
  text: string;
  display: { label: string };
}

export interface InstructionMatch extends InstructionQuote {
  /** The text reaches the model: its file loads, and it is not in a part that is stripped or truncated. */
  loaded: boolean;
  reason: string;
  /** The titles of the quick fixes that would make it load; otherwise advice. Empty if `loaded`. */
  fixes: string[];
  part: FilePart;
  /** Null if the file never loads, or if it is not known. */
  survivesCompaction: boolean | null;
  related: InstructionQuote[];
  competingInstructions: number;
  enforcement: Enforceability;
  display: InstructionQuote['display'] &
    Record<'loadStatus' | 'loadReason' | 'part' | 'competition' | 'enforcement', string> & {
      compaction?: string;
      isFileLoaded: boolean;
      isStripped: boolean;
    };
}

/** A file to which a new instruction can be added. */
export interface TargetFile {
  path: string;
  /** When the file loads. */
  reason: string;
  add: (text: string) => FileOperation[];
}

export function createQuote({ context: { launch }, secretPolicy }: SearchScope, passage: Passage): InstructionQuote {
  const { path, content } = passage.source;
  return {
    path,
    line: countOccurrences(content.text.slice(0, passage.span.start), '\n') + 1,
    text: formatQuote(launch, passage, secretPolicy),
    display: { label: formatPath(launch, path) },
  };
}

/** Returns steps 1 and 2, which need no other file. */
export function explainPassage({ context }: SearchScope, passage: Passage) {
  const part = classifyPart(passage);
  const file = formatSourceStatus(context, passage.source.status, part);
  const stripped = formatStrippedPart(passage.source.status, part);
  return {
    part,
    file,
    stripped,
    loaded: isSent(passage),
    reason: file.isLoaded && stripped ? stripped.reason : file.reason,
  };
}

export async function diagnosePassage(scope: SearchScope, passage: Passage, maxRelatedCount: number) {
  const { context, project } = scope;
  const { status } = passage.source;
  const { part, file, stripped, loaded, reason } = explainPassage(scope, passage);
  const fixes: Fix[] = needsLintFixes(passage, file.isLoaded, part)
    ? (await import('./search-fixes.ts')).getLoadFixes(project, passage, part)
    : [];
  const advice = [
    !file.isLoaded &&
      fixes.length === 0 &&
      formatRemedy(status, formatPath(context.launch, getTargetFiles(scope)[0]!.path)),
    stripped?.remedy,
  ].filter((text) => typeof text === 'string');
  const related = await scope.findRelated(passage, maxRelatedCount);
  const competingInstructions = await countOtherInstructions(scope, passage);
  const compaction = stripped ? undefined : formatCompaction(status);
  const quote = createQuote(scope, passage);
  const enforcement = getQuotableEnforceability(scope, passage, quote);
  const match: InstructionMatch = {
    ...quote,
    loaded,
    reason,
    fixes: [...fixes.map(({ title }) => title), ...advice],
    part,
    survivesCompaction: compaction?.survives ?? null,
    related: related.map((relatedPassage) => createQuote(scope, relatedPassage)),
    competingInstructions,
    enforcement,
    display: {
      ...quote.display,
      isFileLoaded: file.isLoaded,
      isStripped: stripped !== undefined,
      loadStatus: `${file.isLoaded ? (loaded ? 'Loaded' : 'Its file is loaded') : 'Not loaded'} ${formatReadTrigger(context)}.`,
      loadReason: formatSentence(file.reason),
      part: stripped ? formatSentence(stripped.reason) : 'It is not in a stripped or truncated part.',
      compaction: compaction?.text,
      competition: formatCompetition(competingInstructions, project.config.thresholds.instructions, loaded),
      enforcement: formatEnforceability(enforcement),
    },
  };
  return { match, fixes, advice, related };
}

/** The linter is imported only for a file that does not load for a reason that a finding can have. */
function needsLintFixes({ source: { status } }: Passage, isFileLoaded: boolean, part: FilePart): boolean {
  if (isFileLoaded) return part === 'truncated';
  return status.kind === 'failed-import' || ('result' in status && status.result.skipReason !== undefined);
}

/** A deny rule repeats the passage's text, so it is omitted if that text is masked or withheld. */
function getQuotableEnforceability(
  { context }: SearchScope,
  passage: Passage,
  quote: InstructionQuote,
): Enforceability {
  const { status, denyRules } = getEnforceability(context.launch, passage);
  const isQuotable = quote.text === passage.text && denyRules.every((rule) => maskSecrets(rule) === rule);
  return isQuotable ? { status, denyRules } : { status: status === 'deny-rule' ? 'hook' : status, denyRules: [] };
}

async function countOtherInstructions(scope: SearchScope, { source, span }: Passage): Promise<number> {
  const { entries } = await scope.getSentenceIndex();
  return entries.filter(
    (entry) => entry.isDirective && !(entry.source.path === source.path && spansOverlap(entry.sentence.span, span)),
  ).length;
}

/** Returns the files that would bring a new instruction into the context, the most specific first. */
export function getTargetFiles({ context, project }: SearchScope): TargetFile[] {
  const { launch, reader, loaded } = context;
  const { host } = launch;
  const createTarget = (path: string, reason: string): TargetFile => ({
    path,
    reason,
    add: (text) => appendToFile(host, path, text),
  });
  const subagentTargets =
    reader.subagent && reader.definition && !reader.definition.origin.plugin
      ? [createTarget(reader.definition.path, `in every run of ${reader.subagent}`)]
      : [];
  const nestedFile = loaded.findLast(
    ({ layer, role, path }) => layer === 'nested' && role !== 'rule' && role !== 'import' && !project.getPackage(path),
  );
  // A new CLAUDE.md would shadow every AGENTS.md.
  const usesAgentsFiles = project.files.some(({ result }) => result.role === 'agents-md' && !result.skipReason);
  const launchTargets = [
    { ...getRootInstructionFiles(project).at(usesAgentsFiles ? -1 : 0)!, reason: 'in every session' },
    createTarget(host.paths.joinName(launch.configDirectory, 'CLAUDE.md'), 'in all of your projects'),
  ];
  const specificTargets = [
    ...subagentTargets,
    ...(nestedFile ? [createTarget(nestedFile.path, formatLoadTrigger(launch, nestedFile))] : []),
  ];
  const omitsLaunchFiles = specificTargets.length > 0 && !receivesLaunchFile(reader, { layer: 'project' });
  return uniqueBy([...specificTargets, ...(omitsLaunchFiles ? [] : launchTargets)], ({ path }) => path);
}
