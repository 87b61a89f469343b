import { isInContextWith } from '../../analysis/imports.ts';
import { isImportableExtension } from '../../claude-code/importable-extensions.ts';
import { classifyInstructionPath } from '../../claude-code/instruction-paths.ts';
import { isSecretFile } from '../../claude-code/secrets.ts';
import { truncateText } from '../../common/strings.ts';
import { appendToFile, createLoadCheck, editFile, type Fix } from '../../fixes/fix.ts';
import { importMarkdownFiles, isInNegatedSentence, replaceImport } from '../../fixes/imports.ts';
import { formatImport, getMarkdownPath } from '../../fixes/path-syntax.ts';
import { formatPath, formatSkippedResult } from '../../format/load-result.ts';
import type { SkipReason } from '../../model/load-result.ts';
import type { LoadedProjectFile, Project } from '../../workspace/project.ts';
import { getImportFailures, type MisparsedImport, type SkippedImport } from '../import-failures.ts';
import { defineRule, type Report } from '../rule.ts';

const REPORTED_REASONS: SkipReason['kind'][] = [
  'file-type',
  'folder',
  'too-deep',
  'denied',
  'too-large',
  'special',
  'unreadable',
  'broken-link',
];

const messages = {
  skipped: '{{path}} does not load: {{reason}}.',
  fileType: '{{path}} does not load: Claude Code does not import {{extension}} files.',
  rawHtml: '{{path}} does not load: Claude Code does not parse imports in raw HTML.',
  prefix: '{{path}} does not load: the path must directly follow the @, without “{{prefix}}”.',
  parsedDifferently: '{{path}} does not load: Claude Code parses the path as “{{parsedPath}}”.',
  noWhitespace: '{{path}} does not load: the @ must follow whitespace, not “{{previousCharacter}}”.',
  firstCharacter: '{{path}} does not load: an import must start with ./, ~/, / or an ASCII letter or digit.',
};
type MessageId = keyof typeof messages;

export const importIgnored = defineRule({
  meta: {
    code: 'import-ignored',
    severity: 'warning',
    summary: 'An import names an existing file, but Claude Code does not load it.',
    dependsOnLaunch: true,
    help: `| Cause | Example | Fix |
| --- | --- | --- |
| Adjacent punctuation | \`(@a.md)\`, \`"@a.md"\`, \`@app.json.\` | Add a space |
| Another syntax | \`@import a.md\`, \`@my notes.md\`, \`@docs\\a.md\`, \`@文档/a.md\` | Rewrite the import |
| Raw HTML | The line after \`<details>\` | Import the file on a separate line |
| An unsupported file type | \`@style.mdc\` | Rename the file to \`.md\` |
| A directory | \`@docs/\` | Import its Markdown files |
| More than four levels of imports | | Import the file one level earlier |
| A \`Read(...)\` deny rule | | |

\`--fix\` corrects the first two causes, unless the line contains a negation or the import points to a line number.`,
    messages,
  },
  checkLoadedFile: (project, file) =>
    getImportFailures(project, file).flatMap((failure) => {
      if (failure.kind === 'missing') return [];
      return failure.kind === 'skipped'
        ? reportSkipped(project, file, failure)
        : reportMisparsed(project, file, failure);
    }),
});

function reportSkipped(project: Project, file: LoadedProjectFile, failure: SkippedImport): Report<MessageId>[] {
  const { host, launch } = project;
  const { span, result } = failure;
  const { kind } = result.skipReason;
  // The files in a rules directory load without an import.
  const isRulesDirectory =
    kind === 'folder' &&
    classifyInstructionPath(host.paths, host.paths.joinName(result.path, 'any.md'))?.role === 'rule';
  if (!REPORTED_REASONS.includes(kind) || isRulesDirectory || isInContextWith(project, file, result.path)) return [];
  const reason = formatSkippedResult(launch, { ...result, importSite: undefined });
  const fixes = () => {
    if (kind === 'folder') return importMarkdownFiles(project, file, span, result.path);
    if (kind === 'file-type') return renameTarget(project, file, failure);
    return kind === 'too-deep' ? importFromParent(project, file, result.path) : [];
  };
  return [{ span, messageId: 'skipped', data: { path: formatPath(launch, result.path), reason }, fixes }];
}

function renameTarget(project: Project, file: LoadedProjectFile, { span, result: { path } }: SkippedImport): Fix[] {
  const to = getMarkdownPath(path);
  if (to === path || project.getPackage(path)) return [];
  const edit = replaceImport(file.document.source, span, formatImport(project.host, file.path, to));
  return [
    {
      title: `Rename it to ${project.host.paths.basename(to)}`,
      changes: [...editFile(file.path, edit), { kind: 'rename', path, to }],
      note: 'Other tools may still expect the old name.',
      isResolved: createLoadCheck(to),
    },
  ];
}

function importFromParent({ host, launch, getPackage }: Project, { result }: LoadedProjectFile, target: string): Fix[] {
  const importer = result.importSite?.importer.path;
  if (!importer || getPackage(importer) || isSecretFile(host, target)) return [];
  return [
    {
      title: `Import it from ${formatPath(launch, importer)}`,
      changes: appendToFile(host, importer, formatImport(host, importer, target)),
      isSafe: false,
      isResolved: createLoadCheck(target),
      saveImmediately: true,
    },
  ];
}

function reportMisparsed(project: Project, file: LoadedProjectFile, failure: MisparsedImport): Report<MessageId>[] {
  const { span, target, prefix, parsedPath = '' } = failure;
  if (isInContextWith(project, file, target)) return [];
  const data = {
    path: formatPath(project.launch, target),
    extension: project.host.paths.extname(target),
    prefix,
    parsedPath: truncateText(parsedPath, 200),
    previousCharacter: [...file.document.source.slice(Math.max(0, span.start - 2), span.start)].at(-1) ?? ' ',
  };
  const messageId = selectMessage(failure, data.extension, data.previousCharacter);
  const fixes = () => (isSecretFile(project.host, target) ? [] : rewriteImport(project, file, failure));
  return [{ span, messageId, data, fixes }];
}

function selectMessage(
  { container, prefix, parsedPath }: MisparsedImport,
  extension: string,
  previousCharacter: string,
): MessageId {
  if (!isImportableExtension(extension)) return 'fileType';
  if (container === 'html') return 'rawHtml';
  if (prefix !== '') return 'prefix';
  if (parsedPath !== undefined) return 'parsedDifferently';
  return /\S/.test(previousCharacter) ? 'noWhitespace' : 'firstCharacter';
}

function rewriteImport({ host }: Project, file: LoadedProjectFile, { span, target }: MisparsedImport): Fix[] {
  const { path, document } = file;
  const importText = formatImport(host, path, target);
  const edit = replaceImport(document.source, span, importText);
  const hasLineNumber = /^:\d/.test(document.source.slice(span.end, span.end + 2));
  const isResolved = createLoadCheck(target);
  return [
    {
      title: `Write it as ${importText}${edit.text === importText ? '' : ', separated by a space'}`,
      changes: editFile(path, edit),
      isSafe: !hasLineNumber && !isInNegatedSentence(file, span),
      isResolved,
    },
    {
      title: `Add ${importText} on a separate line`,
      changes: appendToFile(host, path, importText),
      isSafe: false,
      isResolved,
    },
  ];
}
