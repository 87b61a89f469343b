// The serialisable form of a context. Without its `display` fields, it is the output of `explain --json`.
// The fields that only the JSON has, and that cost a pass over a whole file, are getters.
import { measureContext, measureInvocation, type ContextSize } from '../analysis/context-size.ts';
import { serializePackage } from '../analysis/foreign-files.ts';
import { measureResult, measureText, type Size } from '../analysis/size.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import type { Note } from '../format/context-notes.ts';
import { getDisplayableText, type SecretPolicy } from '../format/displayable-text.ts';
import {
  getDisplayableItemText,
  type Entry,
  type Explanation,
  type ListedEntry,
  type LoadedEntry,
  type PromptEntry,
  type Rank,
} from '../format/explanation.ts';
import { findLoadedAlias } from '../format/linked-agents.ts';
import { formatPackage, formatPath } from '../format/load-result.ts';
import type { DescriptionFallback, ItemSkipReason, Origin } from '../model/context-definition.ts';
import type {
  AccessMethod,
  DescriptionTruncation,
  ListingBudget,
  ListingDefinition,
  PromptKind,
} from '../model/context.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import { CLAUDE_CODE_VERSION } from '../model/version.ts';
import type { RuleCoverage } from './rule-coverage.ts';
import type { SectionReport } from './section-report.ts';

export interface ContextReport {
  /** The release whose behaviour is modelled. */
  claudeCodeVersion: string;
  cwd: string;
  file: string | null;
  reader: { subagent: string | null; via: AccessMethod; model: string };
  display: { fileLabel?: string; sizes: Record<LoadTrigger, ContextSize> };
  loaded: LoadedFileReport[];
  notLoaded: SkippedReport[];
  listed: ListingReport[];
  /** Skills, commands and subagents, and plugins that do not load. */
  notListed: SkippedReport[];
  prompts: PromptReport[];
  notSent: SkippedReport[];
  listingBudget: ListingBudget;
  totals: ContextSize;
  notes: Note[];
  sections?: SectionReport[];
  coverage?: RuleCoverage;
}

export interface ItemReport extends Origin {
  path: string;
  reason: string;
  origin: 'own' | 'foreign';
  package?: object;
  display: ItemDisplay;
}

interface ItemDisplay {
  /** The path relative to the project root or the home directory, where possible. */
  label: string;
  packageLabel?: string;
  warning?: string;
}

export interface LoadedFileReport extends ItemReport, Size {
  when: LoadTrigger;
  importedBy?: string;
  text: string;
  truncated: boolean;
  secret: boolean;
  display: ItemDisplay & { importDepth: number };
}

export interface ListingReport extends ItemReport, Size {
  kind: ListingDefinition['kind'];
  name: string;
  when: LoadTrigger;
  text: string;
  /** The size of the body that loads on invocation. */
  body: Size;
  truncation?: DescriptionTruncation;
  descriptionFallback?: DescriptionFallback;
}

/** `text`, `lines` and `tokens` are null if the size is unknown. */
export interface PromptReport extends ItemReport {
  kind: PromptKind;
  name: string;
  when: LoadTrigger;
  text: string | null;
  lines: number | null;
  tokens: number | null;
  truncated: boolean;
}

export interface SkippedReport extends ItemReport {
  /** Undefined for an instruction file, and so is `name`. */
  kind?: ListingDefinition['kind'] | PromptKind;
  name?: string;
  cause?: ItemSkipReason;
  /** `loadsAsAlias` is true if a symlink to this file loads. */
  display: ItemDisplay & { rank: Rank; loadsAsAlias?: boolean };
}

export function createContextReport(explanation: Explanation, policy?: SecretPolicy): ContextReport {
  const { context } = explanation;
  const { launch, file, reader, via } = context;
  const skippedPrompts = explanation.skippedPrompts.map((entry) => {
    const { kind, name, origin, skipReason } = entry.result;
    return { kind, name, ...createItemReport(entry, origin, { rank: entry.rank }), cause: skipReason };
  });
  const unlisted = explanation.notListed.map((entry): SkippedReport => {
    const { definition, name, skipReason } = entry.result;
    const report = createItemReport(entry, definition.origin, { rank: entry.rank });
    return { kind: definition.kind, name, ...report, cause: skipReason };
  });
  return {
    claudeCodeVersion: CLAUDE_CODE_VERSION,
    cwd: launch.cwd,
    file: file ?? null,
    reader: { subagent: reader.subagent ?? null, via, model: reader.model.id },
    display: {
      fileLabel: file && formatPath(launch, file),
      sizes: { launch: measureContext(context, 'launch'), 'on-read': measureContext(context, 'on-read') },
    },
    loaded: explanation.loaded.map((entry) => createLoadedFileReport(launch, entry, policy)),
    notLoaded: explanation.notLoaded.map((entry) => {
      const { result, rank } = entry;
      const display = { rank, loadsAsAlias: findLoadedAlias(context, result) !== undefined };
      return { ...createItemReport(entry, { layer: result.layer }, display), cause: result.skipReason };
    }),
    listed: explanation.listed.map((entry) => createListingReport(launch, entry, policy)),
    notListed: [...unlisted, ...skippedPrompts.filter(({ kind }) => kind === 'plugin')],
    prompts: explanation.prompts.map((entry) => createPromptReport(launch, entry, policy)),
    notSent: skippedPrompts.filter(({ kind }) => kind !== 'plugin'),
    listingBudget: context.budget,
    totals: explanation.size,
    notes: explanation.notes,
  };
}

function createItemReport<Display>(entry: Entry<unknown>, origin: Origin, display: Display) {
  const { path, reason, label, package: owner } = entry;
  return {
    path,
    ...origin,
    reason,
    origin: owner ? ('foreign' as const) : ('own' as const),
    package: owner && serializePackage(owner),
    display: { label, packageLabel: owner && formatPackage(owner), ...display },
  };
}

function createLoadedFileReport({ host }: LaunchConfiguration, entry: LoadedEntry, policy?: SecretPolicy) {
  const { result, secret } = entry;
  const { layer, when, importSite, truncated = false } = result;
  return {
    ...createItemReport(entry, { layer }, { importDepth: importSite?.hop ?? 0 }),
    when,
    importedBy: importSite?.importer.path,
    get text() {
      return getDisplayableText(host, result, policy);
    },
    ...measureResult(result),
    truncated,
    secret,
  };
}

function createListingReport(launch: LaunchConfiguration, entry: ListedEntry, policy?: SecretPolicy): ListingReport {
  const { definition, name, when, text, truncation } = entry.result;
  return {
    kind: definition.kind,
    name,
    ...createItemReport(entry, definition.origin, { warning: entry.warning }),
    when,
    get text() {
      return getDisplayableItemText(launch, entry, policy) ?? '';
    },
    ...measureText(text),
    get body() {
      return measureInvocation(launch, definition);
    },
    truncation,
    descriptionFallback: definition.kind === 'subagent' ? undefined : definition.descriptionFallback,
  };
}

function createPromptReport(launch: LaunchConfiguration, entry: PromptEntry, policy?: SecretPolicy): PromptReport {
  const { kind, name, origin, when, text, truncation } = entry.result;
  return {
    kind,
    name,
    ...createItemReport(entry, origin, { warning: entry.warning }),
    when,
    text: getDisplayableItemText(launch, entry, policy) ?? null,
    ...(text === undefined ? { lines: null, tokens: null } : measureText(text)),
    truncated: truncation !== undefined,
  };
}
