// Whole records in the shape that Claude Code writes. Every field that must not be kept says PRIVATE.
import { randomUUID } from 'node:crypto';

export const CWD = '/work/shop';

const createRecord = (fields: object) => ({
  parentUuid: randomUUID(),
  isSidechain: false,
  ...fields,
  uuid: randomUUID(),
  timestamp: '2026-01-01T09:00:00.000Z',
  userType: 'external',
  cwd: CWD,
  sessionId: '7b0c7a52-6f0e-4d55-9d0b-0d6f1c1f5a10',
  version: '2.1.358',
  gitBranch: 'PRIVATE branch',
});

export const createAttachment = (fields: object) =>
  createRecord({ attachment: fields, type: 'attachment', rendered: [{ content: 'PRIVATE rendering' }] });

export const createPrompt = (text = 'PRIVATE prompt') =>
  createRecord({ type: 'user', message: { role: 'user', content: text }, permissionMode: 'default' });

export const createReply = (block: object = { type: 'text', text: 'PRIVATE reply' }) =>
  createRecord({ message: { id: randomUUID(), role: 'assistant', content: [block] }, type: 'assistant' });

/** A tool call and its result. */
export function createToolUse(name: string, input: object, output = 'PRIVATE output') {
  const id = randomUUID();
  const content = [{ tool_use_id: id, type: 'tool_result', content: output }];
  return [
    createReply({ type: 'tool_use', id, name, input }),
    createRecord({ type: 'user', message: { role: 'user', content }, toolUseResult: { file: { content: output } } }),
  ];
}

export const createRead = (file: string, output?: string) => createToolUse('Read', { file_path: file }, output);

export const createLaunch = (path: string, content: string) =>
  createAttachment({ type: 'instructions', files: [{ path, type: 'Project', content }] });

export const createNestedLoad = (path: string, content: string) =>
  createAttachment({
    type: 'nested_memory',
    path,
    content: { path, type: 'Project', content, rawContent: 'PRIVATE raw' },
  });

export const createCompaction = () =>
  createRecord({ type: 'system', subtype: 'compact_boundary', content: 'PRIVATE note' });

export const formatRecords = (records: object[]) => records.map((item) => `${JSON.stringify(item)}\n`).join('');
