// SARIF 2.1.0, with the fields that GitHub code scanning requires.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { truncateText } from '../common/strings.ts';

declare const VERSION: string;

const LEVELS = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

export interface SarifInput {
  root: string;
  rules: readonly SarifRule[];
  findings: readonly SarifFinding[];
}

interface SarifRule {
  code: string;
  severity: keyof typeof LEVELS;
  summary: string;
  help: string;
}

interface SarifLocation {
  /** GitHub cannot annotate a symlink, so this is the path of its target. */
  realPath: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  message: string;
}

interface SarifFinding extends SarifLocation {
  code: string;
  severity: keyof typeof LEVELS;
  fingerprint: string;
  related: readonly SarifLocation[];
}

export function formatSarifLog({ root, rules, findings }: SarifInput): object {
  const rootUri = pathToFileURL(path.join(root, path.sep)).href;
  const results = findings.map((finding) => ({
    ruleId: finding.code,
    ruleIndex: rules.findIndex(({ code }) => code === finding.code),
    level: LEVELS[finding.severity],
    message: formatMessage(finding.message),
    locations: [formatLocation(root, finding)],
    relatedLocations: finding.related.map((related, id) => ({
      id,
      ...formatLocation(root, related),
      message: formatMessage(related.message),
    })),
    // GitHub reads only this key.
    partialFingerprints: { primaryLocationLineHash: finding.fingerprint },
  }));
  const run = {
    tool: { driver: { name: 'effective-context', version: VERSION, rules: rules.map(formatRule) } },
    originalUriBaseIds: { SRCROOT: { uri: rootUri } },
    columnKind: 'utf16CodeUnits',
    results,
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}

/** GitHub's limit for `fullDescription`. */
const MAX_DESCRIPTION_LENGTH = 1024;

function formatRule({ code, severity, summary, help }: SarifRule): object {
  const firstParagraph = help.trim().split('\n\n', 1)[0]!;
  const description = `${summary} ${stripLinks(firstParagraph)}`.replace(/\s+/g, ' ').trim();
  const markdown = stripLinks(`${summary}\n\n${help.trim()}`).trim();
  return {
    id: code,
    shortDescription: { text: summary },
    fullDescription: { text: truncateText(description, MAX_DESCRIPTION_LENGTH) },
    help: { text: markdown, markdown },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** The help's relative links lead to pages of the manual, which a SARIF viewer does not have. */
function stripLinks(markdown: string): string {
  return markdown.replace(/\[([^[\]]+)\]\((?!https?:)[^()\s]+\)/g, '$1');
}

function formatLocation(root: string, { realPath, line, column, endLine, endColumn }: SarifLocation): object {
  const segments = path.relative(root, realPath).split(path.sep);
  const isInRoot = segments[0] !== '..' && !path.isAbsolute(path.relative(root, realPath));
  const artifactLocation = isInRoot
    ? { uri: segments.map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' }
    : { uri: pathToFileURL(realPath).href };
  return {
    physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column, endLine, endColumn } },
  };
}

/** In a SARIF message, a bracket starts a link and a brace starts a placeholder. */
function formatMessage(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}
