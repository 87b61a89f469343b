// Extracts instruction files, listing entries and markers from a request that Claude Code sent to the model.
import { describeText, type CaseTree, type SentFile } from './layout.ts';
import { MANAGED_DIRECTORY } from './run-claude.ts';
import type { Block, Message } from './stub-api.ts';

const FILE_HEADING =
  /(?:^|additional context: )Contents of ([/<].*?)(?: \(((?:project|user's|organization)[^()]*)\))?:\n\n/m;
const TRUNCATION_NOTE =
  /\n\n(?:> )?(?:WARNING: MEMORY\.md is|Only the start of this file is shown)|\n\.\.\.\n<\/persisted-output>/;
/** Other attachments that can follow a file without a delimiter. */
const NEXT_ATTACHMENT =
  /\n(?:<total_tokens>|Instructions no longer present: |The following (?:deferred tools|skills are available) |Available agent types |# currentDate\n|\S+ output style is active\.|\w+ToolUse:\w+ hook ).*/s;

/** Returns the instruction files in `messages`, in order. */
export function extractInstructionFiles(messages: Message[], tree: CaseTree): SentFile[] {
  return extractTexts(messages)
    .flatMap((text) => text.split(/^<\/?system-reminder>$/m))
    .flatMap((reminder) => {
      const parts = reminder.split(FILE_HEADING);
      const files: SentFile[] = [];
      for (let index = 1; index < parts.length; index += 3) {
        const [file = '', label = '', body = ''] = parts.slice(index, index + 3);
        files.push(createSentFile(file, label, body.replace(NEXT_ATTACHMENT, ''), tree));
      }
      return files;
    });
}

export interface ListingEntry {
  kind: 'skill' | 'subagent';
  name: string;
  text: string;
}

const SKILL_LISTING = /^The following skills are available.*\n\n([^]*?)(?:\n\n|\n<\/system|$(?![^]))/gm;
const SUBAGENT_HEADING = /^Available agent types.*\n/m;
/** A subagent's description can contain blank lines and lists, so only the tool list marks the end of its entry. */
const SUBAGENT_ENTRY = /(- [^]*? \(Tools: .*\))(?:\n|$)/gy;

/** Returns the entries of the skill listing, then those of the subagent listing. */
export function extractListingEntries(messages: Message[]): ListingEntry[] {
  const texts = extractTexts(messages);
  const skills = texts
    .flatMap((text) => [...text.matchAll(SKILL_LISTING)])
    .flatMap(([, listing = '']) => listing.split(/\n(?=- )/));
  const subagents = texts
    .flatMap((text) => text.split(SUBAGENT_HEADING).slice(1))
    .flatMap((listing) => Array.from(listing.matchAll(SUBAGENT_ENTRY), ([, entry = '']) => entry));
  const createEntry = (kind: ListingEntry['kind'], text: string) => ({
    kind,
    name: text.slice(2).replace(kind === 'skill' ? /(?:: | \(|\n).*/s : /: .*/s, ''),
    text,
  });
  return [
    ...skills.map((text) => createEntry('skill', text)),
    ...subagents.map((text) => createEntry('subagent', text)),
  ];
}

/** Returns the distinct `MARK_*` words in `text`, sorted. */
export function findMarkers(text: string): string[] {
  return [...new Set(text.match(/MARK_[A-Z0-9_]+/g))].sort();
}

export function hasToolError(messages: Message[]): boolean {
  return messages.some(({ content }) => typeof content !== 'string' && content.some((block) => block.is_error));
}

export function extractTexts(items: (Message | Block)[]): string[] {
  return items.flatMap((item) => {
    const content = ('text' in item ? item.text : item.content) ?? [];
    return typeof content === 'string' ? [content] : extractTexts(content);
  });
}

function createSentFile(file: string, label: string, body: string, tree: CaseTree): SentFile {
  const diskPath = file.startsWith(MANAGED_DIRECTORY)
    ? tree.at('managed') + file.slice(MANAGED_DIRECTORY.length)
    : file;
  const [text = '', ...notes] = (label.includes('auto-memory') ? unquoteMemory(body) : body).split(TRUNCATION_NOTE);
  return {
    path: file.startsWith('<') ? file : tree.relative(diskPath),
    ...describeText(tree.collapse(text)),
    ...(notes.length > 0 && { truncated: true }),
  };
}

/** Auto memory is sent as a block quote after a preface. Older releases send it unquoted. */
function unquoteMemory(body: string): string {
  const lines = body.split('\n');
  if (!lines[0]?.includes('"> "')) return body;
  return lines
    .filter((line) => line.startsWith('>'))
    .map((line) => line.slice(2))
    .join('\n');
}
