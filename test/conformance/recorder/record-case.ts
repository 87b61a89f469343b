import { captureRequest } from './capture-request.ts';
import { type Case, describeText, type Expected, type CaseTree } from './layout.ts';
import {
  extractInstructionFiles,
  extractListingEntries,
  findMarkers,
  hasToolError,
  type ListingEntry,
} from './parse-request.ts';
import type { Message, ModelRequest } from './stub-api.ts';

/** Records what Claude Code sends at launch, and after each of the case's reads in a new session. */
export async function recordCase(program: string, spec: Case): Promise<Expected> {
  const extractOwnEntries = async (messages: Message[], model: string, tree: CaseTree) => {
    const builtIns = spec.listings ? await getBuiltInEntries(program, model) : [];
    return extractListingEntries(messages)
      .filter((entry) => isOwnEntry(spec, entry, builtIns))
      .map(({ kind, name, text }) => ({ kind, name, ...describeText(tree.collapse(text)) }));
  };

  const expected: Expected = { launch: [], onRead: {} };
  const listed: Expected['listed'] = { launch: [], onRead: {} };
  for (const file of spec.reads?.length ? spec.reads : [undefined]) {
    await captureRequest(program, spec, file, async (request, tree) => {
      const [launchMessages, readMessages] = splitAtFirstReply(request);
      if (hasToolError(readMessages)) throw new Error(`Claude Code could not access ${file}.`);
      if (spec.markers) expected.markers = findMarkers(JSON.stringify([request.system, request.messages]));
      expected.launch = extractInstructionFiles(launchMessages, tree);
      listed.launch = await extractOwnEntries(launchMessages, request.model, tree);
      if (!file) return;
      expected.onRead[file] = extractInstructionFiles(readMessages, tree);
      listed.onRead[file] = await extractOwnEntries(readMessages, request.model, tree);
    });
  }
  return spec.listings ? { ...expected, listed } : expected;
}

function splitAtFirstReply({ messages }: ModelRequest): [Message[], Message[]] {
  const index = messages.findIndex(({ role }) => role === 'assistant');
  return index < 0 ? [messages, []] : [messages.slice(0, index), messages.slice(index)];
}

const builtInEntriesByModel = new Map<string, Promise<ListingEntry[]>>();

/** Returns the entries that Claude Code lists in an empty project, with complete descriptions. */
export function getBuiltInEntries(program: string, model: string): Promise<ListingEntry[]> {
  const spec = { files: {}, model, env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '1000000' } };
  const entries =
    builtInEntriesByModel.get(model) ??
    captureRequest(program, spec, undefined, ({ messages }) => extractListingEntries(messages));
  builtInEntriesByModel.set(model, entries);
  return entries;
}

/**
 * An entry with a built-in name is the case's own if a file defines that name and the entry is not a prefix of the
 * built-in one. So an entry that is only a built-in name never counts.
 */
function isOwnEntry({ files }: Case, { kind, name, text }: ListingEntry, builtIns: ListingEntry[]): boolean {
  const builtIn = builtIns.find((entry) => entry.kind === kind && entry.name === name);
  if (!builtIn) return true;
  const isDefined = Object.entries(files).some(
    ([file, body]) =>
      file.includes(`/${name}/`) ||
      file.endsWith(`/${name}.md`) ||
      (typeof body === 'string' && body.includes(`\nname: ${name}\n`)),
  );
  return isDefined && !builtIn.text.startsWith(text.replace(/…$/, ''));
}
