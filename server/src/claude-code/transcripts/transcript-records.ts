// Parses the records of Claude Code's undocumented transcript format. test/sessions/fixtures holds recorded examples.
import type { Listing, Stamp, TranscriptFile } from './transcript-types.ts';
import { type Fields, toFields, toList, toText, toTextList } from './transcript-lines.ts';

/** Every field that is read. Prompts, replies, commands and tool output are not among them. */
export const FIELDS = [
  ...['type', 'subtype', 'uuid', 'timestamp', 'cwd', 'version', 'isSidechain', 'permissionMode'],
  'message.id',
  ...['type', 'id', 'name', 'tool_use_id', 'is_error'].map((key) => `message.content.${key}`),
  ...['file_path', 'notebook_path'].map((key) => `message.content.input.${key}`),
  ...['type', 'filename', 'hookName', 'changed', 'removed', 'content'].map((key) => `attachment.${key}`),
  ...['path', 'type', 'content'].flatMap((key) => [`attachment.files.${key}`, `attachment.content.${key}`]),
  ...['names', 'addedTypes', 'removedTypes', 'isInitial'].map((key) => `attachment.${key}`),
  'attachment.content.globs',
  'compactMetadata.preservedMessages.uuids',
];

export type Entry =
  | { kind: 'prompt' }
  | { kind: 'reply'; id: string | undefined; calls: ToolCall[] }
  | { kind: 'results'; succeeded: unknown[] }
  /** A file attached by an @-mention, or restored by a compaction. */
  | { kind: 'attached'; path: string }
  | { kind: 'instructions'; files: TranscriptFile[]; onlyChanges: boolean; removed: string[] }
  /** Written at each launch, with or without instructions, by the versions that record them. */
  | { kind: 'launched' }
  | { kind: 'nested'; files: TranscriptFile[] }
  /** Files from a plugin, which need not be the built-in one for AGENTS.md. */
  | { kind: 'plugin-context'; files: TranscriptFile[] }
  | { kind: 'listing'; listing: Omit<Listing, keyof Stamp> }
  | { kind: 'compaction'; preserved: unknown[] };

/** A call of a tool that can load instructions. A shell command has no `path`. */
export interface ToolCall {
  id: unknown;
  isRead: boolean;
  path: string | undefined;
}

export function parseEntry(record: Fields): Entry | undefined {
  const message = toFields(record.message);
  const getBlocks = (type: string) =>
    toList(message.content)
      .map(toFields)
      .filter((block) => block.type === type);
  switch (record.type) {
    case 'assistant':
      return { kind: 'reply', id: toText(message.id), calls: getBlocks('tool_use').flatMap(parseToolCall) };
    case 'user': {
      const results = getBlocks('tool_result');
      // Summaries and command output are user records too, but only a prompt has a permission mode.
      if (results.length === 0) return record.permissionMode ? { kind: 'prompt' } : undefined;
      return {
        kind: 'results',
        succeeded: results.filter((block) => !block.is_error).map((block) => block.tool_use_id),
      };
    }
    case 'system': {
      const preserved = toList(toFields(toFields(record.compactMetadata).preservedMessages).uuids);
      return record.subtype === 'compact_boundary' ? { kind: 'compaction', preserved } : undefined;
    }
    case 'attachment':
      return parseAttachment(toFields(record.attachment));
    default:
      return undefined;
  }
}

const TRIGGER_TOOLS: unknown[] = ['Read', 'Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'Bash', 'PowerShell'];

function parseToolCall({ id, name, input }: Fields): ToolCall[] {
  const { file_path, notebook_path } = toFields(input);
  return TRIGGER_TOOLS.includes(name)
    ? [{ id, isRead: name === 'Read', path: toText(file_path ?? notebook_path) }]
    : [];
}

/** Hooks in settings files are named after their event, such as `PostToolUse:Read`. */
const PLUGIN_HOOKS: unknown[] = ['tool.call', 'prompt.mention'];

function parseAttachment(attachment: Fields): Entry | undefined {
  switch (attachment.type) {
    case 'instructions':
      if (!Array.isArray(attachment.files)) return undefined;
      return {
        kind: 'instructions',
        files: attachment.files.flatMap(parseLoadedFile),
        onlyChanges: attachment.changed === true,
        removed: toTextList(attachment.removed),
      };
    case 'skill_listing':
      return parseListing('skill', attachment.names, attachment);
    case 'agent_listing_delta':
      return parseListing('subagent', attachment.addedTypes, attachment);
    case 'session_context':
      return { kind: 'launched' };
    case 'nested_memory':
      return { kind: 'nested', files: parseLoadedFile(attachment.content) };
    case 'hook_additional_context':
      if (!PLUGIN_HOOKS.includes(attachment.hookName)) return undefined;
      return { kind: 'plugin-context', files: toList(attachment.content).flatMap(parsePluginFile) };
    case 'file':
      return typeof attachment.filename === 'string' ? { kind: 'attached', path: attachment.filename } : undefined;
    default:
      return undefined;
  }
}

function parseListing(type: Listing['type'], names: unknown, { isInitial, removedTypes }: Fields): Entry | undefined {
  if (!Array.isArray(names)) return undefined;
  const listing = {
    type,
    isInitial: isInitial === true,
    names: toTextList(names),
    removedNames: toTextList(removedTypes),
  };
  return { kind: 'listing', listing };
}

/** The last line of a file that Claude Code truncated. */
const TRUNCATION_NOTICE = /\n\n> (?:WARNING: MEMORY\.md is|Only the start of this file is shown)/y;

function parseLoadedFile(value: unknown): TranscriptFile[] {
  const { path, type, content, globs } = toFields(value);
  if (typeof path !== 'string' || typeof content !== 'string') return [];
  const text = content.trim();
  const noticeIndex = text.lastIndexOf('\n\n> ');
  TRUNCATION_NOTICE.lastIndex = noticeIndex;
  const truncated = noticeIndex !== -1 && TRUNCATION_NOTICE.test(text);
  const file = {
    path,
    type: toText(type) ?? '',
    text: truncated ? text.slice(0, noticeIndex).trim() : text,
    truncated,
  };
  return [Array.isArray(globs) ? { ...file, globs: toTextList(globs) } : file];
}

const HEADING = /^Contents of ((?:[/\\]|[A-Za-z]:).*):\n\n/;
/** The wrapper around a text over the limit, of which the model gets only a preview. */
const PREVIEW_START = /^<persisted-output>\n.*\n\nPreview.*\n/;
const PREVIEW_END = /(?:\n\.\.\.)?\n<\/persisted-output>$/;

function parsePluginFile(value: unknown): TranscriptFile[] {
  const context = toText(value) ?? '';
  const truncated = PREVIEW_START.test(context);
  const body = truncated ? context.replace(PREVIEW_START, '').replace(PREVIEW_END, '') : context;
  const [heading, path] = HEADING.exec(body) ?? [];
  return heading && path ? [{ path, type: 'Project', text: body.slice(heading.length).trim(), truncated }] : [];
}
