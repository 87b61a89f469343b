// Rules in one directory arrive in the file system's order, which differs between machines and is not significant.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Case, Expected, Layout, SentFile } from './layout.ts';

/** Returns `recorded`, with the case's stored list wherever the two differ only in that order. */
export function keepStoredOrder(spec: Case, recorded: Expected): Expected {
  const selectList = (current: SentFile[], stored: SentFile[] | undefined, phase: Phase) =>
    stored && differOnlyInRuleOrder(spec, current, stored, phase) ? stored : current;
  const onRead = Object.entries(recorded.onRead).map(
    ([file, current]) => [file, selectList(current, spec.expected?.onRead[file], 'on-read')] as const,
  );
  return {
    ...recorded,
    launch: selectList(recorded.launch, spec.expected?.launch, 'launch'),
    onRead: Object.fromEntries(onRead),
  };
}

type Phase = 'launch' | 'on-read';

function differOnlyInRuleOrder(spec: Layout, a: SentFile[], b: SentFile[], phase: Phase): boolean {
  const groups = groupRuleFiles(spec, phase);
  const serializeSorted = (list: SentFile[]) => list.map((file) => JSON.stringify(file)).sort();
  const getGroupOrder = (list: SentFile[]) => list.map((file) => groups.get(file.path) ?? file.path);
  return (
    isDeepStrictEqual(serializeSorted(a), serializeSorted(b)) && isDeepStrictEqual(getGroupOrder(a), getGroupOrder(b))
  );
}

/** Maps each file whose position can vary to its group: a directory's rules with their imports and link targets. */
function groupRuleFiles({ files }: Layout, phase: Phase): Map<string, string> {
  const groups = new Map<string, string>();
  const hasPaths = (body: unknown) => typeof body === 'string' && /^paths:/m.test(body);
  for (const [file, body] of Object.entries(files)) {
    const directory = /^.*?\/rules(?=\/|$)/.exec(file)?.[0];
    // On a read, a directory's path rules follow its other rules, and that order is Claude Code's own.
    if (directory) groups.set(file, phase === 'on-read' && hasPaths(body) ? `${directory} with paths` : directory);
  }
  // Iterating a Map also visits the entries added during the iteration, so this follows chains.
  for (const [file, group] of groups) {
    const body = files[file] ?? '';
    const targets = typeof body === 'string' ? (body.match(/(?<=@)\S+/g) ?? []) : 'link' in body ? [body.link] : [];
    for (const target of targets.map((written) => resolveTarget(file, written))) {
      const targetFiles = Object.keys(files).filter((other) => other === target || other.startsWith(`${target}/`));
      for (const other of targetFiles) if (!groups.has(other)) groups.set(other, group);
    }
  }
  return groups;
}

function resolveTarget(from: string, target: string): string {
  const rooted = target.replace(/^\$\{ROOT\}\//, '').replace(/^~\//, 'home/');
  return rooted === target ? path.posix.join(path.posix.dirname(from), target) : rooted;
}
