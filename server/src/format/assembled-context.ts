import { measureResult, measureText } from '../analysis/size.ts';
import { formatSize } from './size.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { escapeControlCharacters, formatCount } from '../common/strings.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import { PROMPT_LABELS } from './context-results.ts';
import { getDisplayableText, type SecretPolicy } from './displayable-text.ts';
import {
  getDisplayableItemText,
  type Explanation,
  type ListedEntry,
  type LoadedEntry,
  type PromptEntry,
} from './explanation.ts';
import { formatPackage } from './load-result.ts';

export const EMPTY_CONTEXT_TEXT = 'No instructions load.';
const TRIGGER_LABELS = { launch: 'every session', 'on-read': 'on read' };

export interface Section {
  title: string;
  /** One line. */
  heading: string;
  /** One for each entry of a listing; otherwise exactly one. */
  items: SectionItem[];
}

/** `text` is undefined if it is not known. */
export type SectionItem = { text?: string } & (
  | { kind: 'file'; entry: LoadedEntry }
  | { kind: 'prompt'; entry: PromptEntry }
  | { kind: 'listing'; entry: ListedEntry }
);

/** Returns the exact text of the instruction files, prompts and listings, each below a heading that names it. */
export function formatAssembledContext(explanation: Explanation, policy?: SecretPolicy): string {
  const sections = listSections(explanation, policy).map(({ heading, items }) => {
    const texts = items.flatMap(({ text }) => text ?? []);
    return texts.length === 0 ? `${heading}\n` : `${heading}\n\n${texts.join('\n')}\n`;
  });
  return sections.join('\n') || `${EMPTY_CONTEXT_TEXT}\n`;
}

export function listSections(explanation: Explanation, policy?: SecretPolicy): Section[] {
  const { launch } = explanation.context;
  return (['launch', 'on-read'] as const).flatMap((when) => {
    const isSentNow = ({ result }: LoadedEntry | ListedEntry | PromptEntry) => result.when === when;
    const listed = explanation.listed.filter(isSentNow);
    const isSubagent = ({ result }: ListedEntry) => result.definition.kind === 'subagent';
    const skills = listed.filter((entry) => !isSubagent(entry));
    return [
      ...explanation.loaded.filter(isSentNow).map((entry) => createFileSection(launch, entry, policy)),
      ...explanation.prompts.filter(isSentNow).map((entry) => createPromptSection(launch, entry, policy)),
      ...createListingSection(launch, 'Subagent listing', when, listed.filter(isSubagent), policy),
      ...createListingSection(launch, 'Skill listing', when, skills, policy),
    ];
  });
}

function createSection(title: string, details: (string | false | undefined)[], items: SectionItem[]): Section {
  const heading = `===== ${title} (${details.filter(Boolean).join(' · ')}) =====`;
  return { title: escapeControlCharacters(title), heading: escapeControlCharacters(heading), items };
}

function createFileSection({ host }: LaunchConfiguration, entry: LoadedEntry, policy?: SecretPolicy): Section {
  const { result, label, reason } = entry;
  const details = [
    TRIGGER_LABELS[result.when],
    reason,
    entry.package && `foreign: ${formatPackage(entry.package)}`,
    formatSize(measureResult(result)),
    result.truncated && 'truncated',
    result.document.content.unsaved && 'unsaved',
  ];
  return createSection(label, details, [{ kind: 'file', entry, text: getDisplayableText(host, result, policy) }]);
}

function createPromptSection(launch: LaunchConfiguration, entry: PromptEntry, policy?: SecretPolicy): Section {
  const { result, label, reason, warning } = entry;
  const size = result.text === undefined ? 'size unknown' : formatSize(measureText(result.text));
  const title = `${label}: ${PROMPT_LABELS[result.kind]} ${result.name}`;
  const details = [TRIGGER_LABELS[result.when], reason, size, warning];
  return createSection(title, details, [
    { kind: 'prompt', entry, text: getDisplayableItemText(launch, entry, policy) },
  ]);
}

function createListingSection(
  launch: LaunchConfiguration,
  title: string,
  when: LoadTrigger,
  entries: ListedEntry[],
  policy?: SecretPolicy,
): Section[] {
  if (entries.length === 0) return [];
  const packages = new Set(entries.flatMap((entry) => (entry.package ? [formatPackage(entry.package)] : [])));
  const details = [
    TRIGGER_LABELS[when],
    formatCount(entries.length, 'entry', 'entries'),
    packages.size > 0 && `foreign: ${[...packages].join(', ')}`,
    formatSize(measureText(entries.map(({ result }) => result.text).join('\n'))),
  ];
  const items = entries.map((entry): SectionItem => ({
    kind: 'listing',
    entry,
    text: getDisplayableItemText(launch, entry, policy),
  }));
  return [createSection(title, details, items)];
}
