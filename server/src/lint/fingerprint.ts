import { hash } from 'node:crypto';
import { maskSecrets } from '../claude-code/secrets.ts';
import { resolveParentLinks, type Host } from '../vfs/host.ts';
import { readEditableText } from '../vfs/operations.ts';
import type { Finding } from './rule.ts';
import { RULES } from './rules/index.ts';

type FingerprintInput = Pick<Finding, 'code' | 'path' | 'span' | 'subject' | 'isProjectWide'>;

/**
 * Returns an identifier for each of `findings`, in order. It depends on the code, the file's real path from `root` and
 * the reported text, so it survives moved lines, reworded messages and another checkout directory. Findings that agree
 * in all three are numbered.
 */
export function computeFingerprints(host: Host, root: string, findings: readonly FingerprintInput[]): string[] {
  const occurrenceCounts = new Map<string, number>();
  return findings.map((finding) => {
    const path = resolveReportedPath(host, root, finding.path);
    const key = [
      finding.code,
      finding.isProjectWide ? '' : (host.paths.getSubpath(root, path) ?? path),
      getFindingSubject(host, finding),
    ];
    const digest = hash('sha256', JSON.stringify(key)).slice(0, 16);
    const occurrence = (occurrenceCounts.get(digest) ?? 0) + 1;
    occurrenceCounts.set(digest, occurrence);
    return `${digest}:${occurrence}`;
  });
}

/** Returns the file that holds the reported text. A link that is broken or leaves `root` is reported itself. */
export function resolveReportedPath(host: Host, root: string, path: string): string {
  const candidates = [host.fs.getRealPath(path), resolveParentLinks(host, path)];
  return candidates.find((candidate) => candidate !== undefined && host.paths.contains(root, candidate)) ?? path;
}

/** Returns what tells a finding from the others of its code in its file: its `subject`, or else the reported text. */
export function getFindingSubject(host: Host, { code, path, span, subject }: FingerprintInput): string {
  if (subject !== undefined) return subject;
  // A finding about a whole file is placed on a line that it is not about.
  if (RULES.find(({ meta }) => meta.code === code)?.meta.wholeFile) return '';
  const text = readEditableText(host, path)?.slice(span.start, span.end) ?? '';
  // The hash of a short password could be reversed by brute force.
  return maskSecrets(text).replace(/\s+/g, ' ').trim();
}
