import { classifyInstructionPath } from '../../claude-code/instruction-paths.ts';
import { getLineSpan, type Span } from '../../common/span.ts';
import { convertRuleToSkill, createScopeFix } from '../../fixes/convert-rule.ts';
import { replaceImportWithName } from '../../fixes/imports.ts';
import { editFile } from '../../fixes/fix.ts';
import { repairFrontMatter } from '../../fixes/intended-scope.ts';
import { formatLoadTrigger, formatPath } from '../../format/load-result.ts';
import { isListed, type ListingDefinition } from '../../model/context.ts';
import { getDeclaredTrigger, hasCarriageReturnLineEndings, matchesAllFiles } from '../../syntax/declared-trigger.ts';
import type { InstructionDocument } from '../../syntax/instruction-document.ts';
import type { IntendedScope } from '../../syntax/intended-scope.ts';
import { canLoad, type LoadedProjectFile, type Project } from '../../workspace/project.ts';
import { defineRule, type Report } from '../rule.ts';
import { findScope } from '../scoped-files.ts';

const PREFIX = 'This rule loads {{trigger}}, not only for its patterns';
const messages = {
  noDelimiters: `${PREFIX}: front matter must be between two lines of ---.`,
  carriageReturns: `${PREFIX}: its lines end in a lone CR, and front matter needs LF or CRLF.`,
  notFirstLine: `${PREFIX}: front matter must start on the first line.`,
  invalidOpening: `${PREFIX}: front matter must open with exactly three dashes.`,
  unclosed: `${PREFIX}: the front matter is never closed with ---.`,
  closedEarly: `${PREFIX}: Claude Code ends front matter at the first ---, even inside a line.`,
  fullWidthColon: `${PREFIX}: YAML does not accept the full-width colon ：.`,
  unknownKey: `${PREFIX}: Claude Code reads only the key paths, and ignores {{detail}}.`,
  unquotedItem: `${PREFIX}: a YAML list item that starts with {{detail}} needs quotes.`,
  invalidField: `${PREFIX}: paths must be a top-level key, followed by a space and a pattern or a list.`,
  invalidYaml: `${PREFIX}: the front matter is not valid YAML ({{detail}}), so Claude Code ignores it.`,
  imported: `${PREFIX}: {{importer}} imports it, and that import ignores paths.`,
  notARule: 'This file loads {{trigger}}, not only for its patterns: paths applies only in .claude/rules.',
  onRequest: 'This rule loads {{trigger}}: Claude Code ignores {{field}}. Convert it to a skill, or add paths.',
  skillKey:
    'This skill is listed in every session, not only for its patterns: Claude Code reads only the key paths, and ignores {{key}}.',
};
type MessageId = keyof typeof messages;

export const ruleAlwaysLoads = defineRule({
  meta: {
    code: 'rule-always-loads',
    severity: 'warning',
    summary: 'A rule is meant for some files or tasks, but loads for all.',
    wholeFile: true,
    help: `| Cause | Fix |
| --- | --- |
| Another tool's key, such as \`globs\` or \`applyTo\` | Change it to a quoted \`paths\` list |
| An unquoted \`- **/*.ts\`, or other invalid YAML | Repair the front matter |
| Text before the front matter, or a missing \`---\` | Repair the front matter |
| Lines that end in a lone CR | Convert them to LF |
| \`alwaysApply: false\` or \`trigger: manual\`, with no patterns | Convert the rule to a skill |
| A CLAUDE.md imports the rule | Name the rule without importing it |
| \`paths\` in a CLAUDE.md or AGENTS.md | Move the text to a rule |

\`--fix\` corrects the first four causes if the patterns match a file and no instruction moves into the front matter.

A rule with \`alwaysApply: true\`, or with a pattern that matches every file, is not reported.

A skill with another tool's key is listed in every session. That is info, and \`--fix\` does not change it.`,
    messages,
  },
  checkLoadedFile(project, file) {
    if (file.result.scoped || file.document.frontMatter?.tooComplex) return [];
    if (file.document.scope) return checkBypassedScope(project, file);
    return file.result.role === 'rule' ? checkDeclaredTrigger(project, file) : [];
  },
  checkDefinition: (_, result) =>
    isListed(result) && result.when === 'launch' ? checkSkillKeys(result.definition) : [],
});

/** `paths` has no effect in a command or in a plugin's skill. */
function checkSkillKeys({ kind, path, origin, document }: ListingDefinition): Report<MessageId>[] {
  if (kind !== 'skill' || origin.plugin || !document?.frontMatter?.fields.length) return [];
  const source = document.content.text;
  const declared = getDeclaredTrigger({ source, frontMatter: document.frontMatter });
  if (declared.kind !== 'paths' || declared.scope.key === 'paths') return [];
  const { key, keySpan: span } = declared.scope;
  const fixes = () => {
    const edit = repairFrontMatter(source, declared.scope);
    const title = `Change ${key} to paths, so that the skill is listed only after a matching read`;
    const isResolved = (after: Project) => findScope(after, path) !== undefined;
    return edit ? [{ title, changes: editFile(path, edit), isResolved }] : [];
  };
  return [{ span, severity: 'info', messageId: 'skillKey', data: { key }, fixes }];
}

function checkDeclaredTrigger(project: Project, file: LoadedProjectFile): Report<MessageId>[] {
  const declared = getDeclaredTrigger(file.document);
  const trigger = formatLoadTrigger(project.launch, file.result);
  if (declared.kind === 'on-request') {
    const { 0: field, index } = declared.field;
    const span = { start: index, end: index + field.length };
    return [{ span, messageId: 'onRequest', data: { trigger, field }, fixes: () => convertRuleToSkill(project, file) }];
  }
  if (declared.kind !== 'paths') return [];
  const [messageId, span, detail = ''] = diagnoseFrontMatter(file.document, declared.scope);
  const fixes = () => [createScopeFix(project, file, declared.scope) ?? []].flat();
  return [{ span, messageId, data: { trigger, detail }, fixes }];
}

/** Reports a file whose `paths` are valid, but which loads by a mechanism that ignores them. */
function checkBypassedScope(project: Project, { path, document, result }: LoadedProjectFile): Report<MessageId>[] {
  const { host, launch } = project;
  const span = document.scope?.keySpan;
  const role = classifyInstructionPath(host.paths, path)?.role;
  if (!span || !role || document.scope?.patterns.some(({ written }) => matchesAllFiles(written))) return [];
  const trigger = formatLoadTrigger(launch, result);
  if (role !== 'rule') return [{ span, messageId: 'notARule', data: { trigger } }];
  const importer = result.importSite && project.getFile(result.importSite.importer.path);
  if (!importer || !canLoad(importer)) return [];
  const { span: importSpan, target } = result.importSite!.written;
  const label = formatPath(launch, importer.path);
  return [
    {
      span,
      messageId: 'imported',
      data: { trigger, importer: label },
      related: [{ path: importer.path, span: importSpan, message: 'This import loads the rule.' }],
      fixes: () => [
        { ...replaceImportWithName(`Only name it in ${label}`, importer, importSpan, target), saveImmediately: true },
      ],
    },
  ];
}

function diagnoseFrontMatter(
  { source, frontMatter }: InstructionDocument,
  { opening, closing, key, keySpan, fieldLines }: IntendedScope,
): [messageId: MessageId, span: Span, detail?: string] {
  if (!opening) return ['noDelimiters', keySpan];
  if (hasCarriageReturnLineEndings(source)) return ['carriageReturns', opening.span];
  if (opening.span.start > 0) return ['notFirstLine', opening.span];
  if (opening.text.trimEnd() !== '---') return ['invalidOpening', opening.span];
  if (!frontMatter || !closing?.text.includes('---')) return ['unclosed', opening.span];
  const { yaml, broken } = frontMatter;
  if (yaml.end < closing.span.start) return ['closedEarly', { start: yaml.end, end: yaml.end + 3 }];
  if (source[keySpan.end] === '：') return ['fullWidthColon', keySpan];
  if (key !== 'paths') return ['unknownKey', keySpan, key];
  const unquotedLine = fieldLines.find(({ text }) => /^\s*-\s+[*{!@[]/.test(text));
  if (unquotedLine) {
    const start = unquotedLine.span.start + unquotedLine.text.search(/[*{!@[]/);
    return ['unquotedItem', { start, end: unquotedLine.span.end }, source[start]];
  }
  if (!broken) return ['invalidField', keySpan];
  return [
    'invalidYaml',
    getLineSpan(source, Math.min(broken.offset, yaml.end - 1)),
    broken.message.replace(/[:.].*/s, ''),
  ];
}
