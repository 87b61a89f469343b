import { isTemplate } from '../../claude-code/author-intent.ts';
import { getSettingsProblems, type JsonProblem } from '../../claude-code/settings-problems.ts';
import { readSettings, type SettingsFile } from '../../claude-code/settings.ts';
import type { TextEdit } from '../../common/edits.ts';
import { memoizeOnce } from '../../common/memoize.ts';
import { getLineSpan, type Span } from '../../common/span.ts';
import { applyToOverlay, editFile, type Fix } from '../../fixes/fix.ts';
import { formatSettingsFailure } from '../../format/context-notes.ts';
import { findJsonNode } from '../../syntax/json-edits.ts';
import type { Host } from '../../vfs/host.ts';
import { defineRule } from '../rule.ts';

/** A tool name, and optionally a specifier that contains at most one more level of parentheses. */
const PERMISSION_RULE = /[\w*-]+(?:\((?:[^()]|\([^()]*\))*\))?/g;

export const settingsIgnored = defineRule({
  meta: {
    code: 'settings-ignored',
    severity: 'warning',
    summary: 'Claude Code ignores a whole settings file.',
    help: `A comment, a trailing comma or a value of the wrong type makes Claude Code ignore the whole file, including its excludes and permissions. A wrong type is reported only for keys where a recording shows this effect.

Fix: remove the commas or comments, or correct the type. That activates every setting in the file, and the quick fix lists them. \`--fix\` repairs a file only if it has no comments and holds nothing but \`permissions.deny\`, \`permissions.ask\` and display preferences.`,
    messages: {
      unreadable: 'This file {{reason}}.',
      ignored: 'Claude Code ignores this whole file, including its excludes and permissions, because of {{problem}}.',
      managed: 'Claude Code refuses to start because of {{problem}}.',
    },
  },
  checkSettings({ host, launch }, file) {
    if (!file.ignored) return [];
    const problems = getSettingsProblems(file);
    if (problems.length === 0)
      return [{ span: { start: 0, end: 0 }, messageId: 'unreadable', data: { reason: formatSettingsFailure(file) } }];
    const fixes = memoizeOnce(() => repairSettings(host, file, problems));
    return mergeAdjacentComments(file.text, problems).map(({ span, description: what }) => ({
      span,
      messageId: file.scope === 'managed' ? 'managed' : 'ignored',
      data: { problem: what },
      severity: isTemplate(launch, file.path) ? 'info' : undefined,
      fixes,
    }));
  },
});

function mergeAdjacentComments(text: string, problems: JsonProblem[]): JsonProblem[] {
  const merged: JsonProblem[] = [];
  for (const problem of problems) {
    const previous = merged.at(-1);
    const isContinuation =
      previous?.kind === 'comment' &&
      problem.kind === 'comment' &&
      !text.slice(previous.span.end, problem.span.start).trim();
    if (isContinuation) previous.span = { start: previous.span.start, end: problem.span.end };
    else merged.push({ ...problem });
  }
  return merged;
}

/** Claude Code reads the file only if no problem remains, so one fix corrects all of them. */
function repairSettings(host: Host, { path, scope, text }: SettingsFile, problems: JsonProblem[]): Fix[] {
  const edits = problems.flatMap((problem) => repairProblem(text, problem) ?? []);
  if (edits.length < problems.length || scope === 'managed') return [];
  const kinds = new Set(problems.map(({ kind }) => kind));
  const changes = editFile(path, ...edits);
  const remainingKind = readSettings(applyToOverlay(host, changes), path, scope)?.ignored?.kind;
  // Type errors are detected only after the syntax is valid.
  if (remainingKind && (remainingKind !== 'types' || kinds.has('type'))) return [];
  const removed = [kinds.has('comment') && 'the comments', kinds.has('trailing-comma') && 'the trailing commas'];
  const title = kinds.has('type')
    ? 'Change it to the expected type'
    : `Remove ${removed.filter(Boolean).join(' and ')}`;
  return [{ title, changes, isSafe: !kinds.has('comment') && !remainingKind, saveImmediately: true }];
}

function repairProblem(text: string, { kind, span, description: what, path = [] }: JsonProblem): TextEdit | undefined {
  if (kind === 'trailing-comma') return { span, text: '' };
  if (kind === 'comment') return removeComment(text, span);
  const value: unknown = kind === 'type' && findJsonNode(text, path)?.value;
  if (typeof value !== 'string') return undefined;
  if (!what.includes('must be a list'))
    return /^(?:true|false|0|[1-9]\d*)$/.test(value) ? { span, text: value } : undefined;
  const isPermissionList = path[0] === 'permissions' && path[1] !== 'additionalDirectories';
  const items = isPermissionList ? splitPermissionRules(value) : splitListItems(value);
  return items && { span, text: `[${items.map((item) => JSON.stringify(item)).join(', ')}]` };
}

/** Also removes the preceding whitespace if the comment starts or ends its line. */
function removeComment(text: string, span: Span): TextEdit {
  const start = text.slice(0, span.start).trimEnd().length;
  const isAtLineEdge = getLineSpan(text, span.start).start > start || getLineSpan(text, span.end).end === span.end;
  return { span: isAtLineEdge ? { start, end: span.end } : span, text: '' };
}

/** Returns undefined unless `value` consists of permission rules and separators. */
function splitPermissionRules(value: string): string[] | undefined {
  const rules = value.match(PERMISSION_RULE);
  const isToolName = (rule: string) => /^(?:[A-Z][A-Za-z]+(?:\(|$)|mcp__)/.test(rule);
  return rules?.every(isToolName) && /^[\s,;]*$/.test(value.replace(PERMISSION_RULE, '')) ? rules : undefined;
}

/** Splits at commas outside braces. Returns undefined if an item may contain another separator or JSON syntax. */
function splitListItems(value: string): string[] | undefined {
  const items = value.match(/(?:\{[^{}]*\}|\([^()]*\)|[^,])+/g)?.map((item) => item.trim());
  return items?.every((item) => /^[^\s;"'[][^\s;"']*$/.test(item)) ? items : undefined;
}
