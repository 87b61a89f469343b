import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type ServerCapabilities,
  type WorkspaceEdit,
} from 'vscode-languageserver/node';
import { InputError } from '../../common/input-error.ts';
import { uniqueBy } from '../../common/memoize.ts';
import { ClientCommand, resolveFixRequest, type KeptChange, type ResolvedFix } from '../../protocol.ts';
import type { QuickFixes } from '../../service/editor/code-actions.ts';
import type { EditorAnalysis } from '../../service/editor/index.ts';
import { toDiagnostic } from '../diagnostics.ts';
import { toResolvedFix } from '../edits.ts';
import type { Server } from '../server.ts';

/** Applies its argument, a `WorkspaceEdit`, for a client that accepts only commands as code actions. */
const APPLY_EDIT_COMMAND = 'effectiveContext.applyEdit';

export function registerCodeActions(server: Server): ServerCapabilities {
  const { connection, capabilities } = server;
  const { codeActionLiteralSupport, disabledSupport } = capabilities.textDocument?.codeAction ?? {};

  connection.onCodeAction(async (params, token) => {
    const actions = await server.queryFile(params.textDocument, token, (editor, path) =>
      getCodeActions(server, editor, path, params),
    );
    const supported = (actions ?? []).filter(({ disabled }) => !disabled || disabledSupport);
    const unique = uniqueBy(supported, ({ title, edit }) => JSON.stringify([title, edit]));
    return codeActionLiteralSupport ? unique : unique.flatMap((action) => toCommand(server, action) ?? []);
  });

  connection.onRequest(resolveFixRequest, async ({ fixId, value }, token) => {
    const fix = await server.queryFile(fixId, token, (editor, path) =>
      editor.resolveFixInput({ ...fixId, path, value }),
    );
    if (!fix) throw new InputError(`${fixId.uri} is not a file URI.`);
    return toResolvedFix(server, fix);
  });

  if (codeActionLiteralSupport)
    return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, CodeActionKind.RefactorExtract] } };
  connection.onExecuteCommand(({ command, arguments: [edit] = [] }) =>
    command === APPLY_EDIT_COMMAND ? connection.workspace.applyEdit({ edit: edit as WorkspaceEdit }) : null,
  );
  return { codeActionProvider: true, executeCommandProvider: { commands: [APPLY_EDIT_COMMAND] } };
}

async function getCodeActions(server: Server, editor: EditorAnalysis, path: string, params: CodeActionParams) {
  const { textDocument, range, context } = params;
  const isRequested = (kind: string) => context.only?.some((prefix) => kind.startsWith(prefix)) ?? true;
  // The editor sends an automatic request at each cursor move, and a light bulb on every line would distract.
  const headingOnly = context.triggerKind === CodeActionTriggerKind.Automatic;
  const quickFixes = isRequested(CodeActionKind.QuickFix) ? await editor.getQuickFixes({ path, range }) : [];
  const moves = isRequested(CodeActionKind.RefactorExtract)
    ? await editor.getRefactorings({ path, range, headingOnly })
    : [];
  return [
    ...quickFixes.flatMap((item) => toQuickFixActions(server, textDocument.uri, item)),
    ...moves.map((fix) => ({
      ...toCodeAction(server, toResolvedFix(server, fix, { uri: textDocument.uri, range })),
      kind: CodeActionKind.RefactorExtract,
    })),
  ];
}

function toQuickFixActions(server: Server, uri: string, { diagnostic, fixes, keptChanges }: QuickFixes): CodeAction[] {
  const { isPreferredSupport } = server.capabilities.textDocument?.codeAction ?? {};
  const actions = [
    ...(server.hasCommands ? keptChanges.map(toKeptChangeAction) : []),
    ...fixes.map(({ isPreferred, ...fix }) => ({
      ...toCodeAction(server, toResolvedFix(server, fix, { uri, range: diagnostic.range })),
      ...(isPreferredSupport && { isPreferred }),
    })),
  ];
  const diagnostics = [toDiagnostic(server, diagnostic)];
  return actions.map((action) => ({ ...action, kind: CodeActionKind.QuickFix, diagnostics }));
}

function toKeptChangeAction(change: KeptChange): CodeAction {
  const title = `Show what changed in ${change.label}`;
  return { title, command: { title, command: ClientCommand.showKeptChange, arguments: [change] } };
}

function toCodeAction({ hasCommands }: Server, fix: ResolvedFix): CodeAction {
  const { title, edit, effect, input, disabledReason } = fix;
  if (hasCommands && (disabledReason || fix.saveImmediately || fix.needsPreview || effect || input))
    return { title, command: { title, command: ClientCommand.applyFix, arguments: [fix] } };
  if (disabledReason) return { title, disabled: { reason: disabledReason } };
  if (input && !edit.documentChanges?.length && Object.keys(edit.changes ?? {}).length === 0)
    return { title, disabled: { reason: 'This fix needs a value, and LSP has no request that prompts for one.' } };
  // Other editors show nothing but the title before they apply an edit.
  return { title: effect ? `${title}. ${effect}` : title, edit };
}

function toCommand({ capabilities }: Server, { title, command, edit }: CodeAction): Command | undefined {
  return edit && capabilities.workspace?.applyEdit
    ? { title, command: APPLY_EDIT_COMMAND, arguments: [edit] }
    : command;
}
