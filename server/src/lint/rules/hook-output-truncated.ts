import { getDeclarationSpan } from '../../claude-code/definitions/definition-document.ts';
import { formatList, formatNumber } from '../../common/strings.ts';
import { formatPath } from '../../format/load-result.ts';
import type { Declaration } from '../../model/context.ts';
import { defineRule } from '../rule.ts';

export const hookOutputTruncated = defineRule({
  meta: {
    code: 'hook-output-truncated',
    severity: 'warning',
    summary: 'A hook prints more text than Claude Code sends to the model.',
    help: `If a \`SessionStart\` or \`UserPromptSubmit\` [hook](skills.md#hooks) prints more than 10,000 characters, the model gets only a preview of the first 2,000 and the path of a file with the rest. Hooks are never run, so only a plain \`cat\` or \`echo\` is checked.

Import the file from CLAUDE.md, which has no such limit, or split it between several hooks.`,
    messages: {
      truncated:
        'This {{event}} hook prints {{length}} characters{{source}}. Above {{limit}}, the model gets only a preview of the start. Import the text from CLAUDE.md, or shorten it.',
    },
  },
  checkPrompt({ host, launch }, { kind, name, declaration, skipReason, truncation, sourceFiles }) {
    // A hook whose matcher excludes a new session still runs later, such as after a compaction.
    if (kind !== 'hook' || !truncation || (skipReason && skipReason.kind !== 'hook-matcher')) return [];
    const command: Declaration =
      'jsonPath' in declaration ? { ...declaration, jsonPath: [...declaration.jsonPath, 'command'] } : declaration;
    const data = {
      event: name,
      length: formatNumber(truncation.fullLength),
      limit: formatNumber(truncation.limit),
      source: sourceFiles ? ` from ${formatList(sourceFiles.map((file) => formatPath(launch, file)))}` : '',
    };
    return [{ span: getDeclarationSpan(host.fs, command), messageId: 'truncated', data }];
  },
});
