import { LineIndex } from '../common/line-index.ts';
import { memoizeByString } from '../common/memoize.ts';
import { readEditableText } from '../fixes/fix.ts';
import type { Finding, Related, Severity } from '../lint/rule.ts';
import type { Host } from '../vfs/host.ts';

/** Lines and columns count from 1, and `endColumn` is exclusive. */
export interface LocatedMessage {
  path: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  message: string;
}

export interface LocatedFinding extends LocatedMessage {
  code: string;
  severity: Severity;
  related: LocatedMessage[];
}

/** Converts findings to their serialisable form, with line and column numbers instead of offsets. */
export function locateFindings(host: Host, findings: readonly Finding[]): LocatedFinding[] {
  const getLineIndex = memoizeByString((path) => new LineIndex(readEditableText(host, path) ?? ''));
  const locateMessage = ({ path, span, message }: Related): LocatedMessage => {
    const { start, end } = getLineIndex(path).getRange(span);
    return {
      path,
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      message,
    };
  };
  return findings.map((finding) => ({
    code: finding.code,
    severity: finding.severity,
    ...locateMessage(finding),
    related: finding.related?.map(locateMessage) ?? [],
  }));
}
