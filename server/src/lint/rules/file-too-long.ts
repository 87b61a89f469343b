import { BUDGET_KEYS } from '../../analysis/budgets.ts';
import { measureResult } from '../../analysis/size.ts';
import { countLines } from '../../common/line-index.ts';
import { formatCount, formatNumber } from '../../common/strings.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';

export const fileTooLong = defineRule({
  meta: {
    code: 'file-too-long',
    severity: 'info',
    summary: 'A file is over the guideline of 200 lines or 5,000 tokens.',
    wholeFile: true,
    showsWhenClosed: true,
    help: `Claude follows a long file less reliably. The count is of the lines that Claude gets, without front matter and HTML comments. \`thresholds.fileLines\` sets the limit. If no [budget](configuration.md#budgets) covers the file, it is also reported above \`thresholds.fileTokens\`. The editor shows this finding for closed files too.

Splitting the file into imports saves nothing, because imports load with it. Move sections to path rules or skills.`,
    messages: {
      tooLong:
        'Claude gets {{lines}} of this file, and follows long files less reliably; the guideline is {{maxLines}}. Move sections to path rules or skills: imports load with the file, so they save nothing.',
      tooManyTokens:
        'Claude gets ~{{tokens}} tokens of this file in {{lines}}, and follows long files less reliably; the guideline is {{maxTokens}} tokens. Move sections to path rules or skills.',
    },
  },
  checkLoadedFile({ config }, projectFile) {
    const { result } = projectFile;
    if (result.role === 'memory') return [];
    const { fileLines, fileTokens } = config.thresholds;
    const lineCount = countLines(result.text);
    const hasBudget = config.budgets[BUDGET_KEYS[result.when]] !== undefined;
    const { tokens } = measureResult(result);
    if (lineCount <= fileLines && (hasBudget || tokens <= fileTokens)) return [];
    const data = {
      lines: formatCount(lineCount, 'line'),
      tokens: formatNumber(tokens),
      maxLines: formatNumber(fileLines),
      maxTokens: formatNumber(fileTokens),
    };
    return [
      { span: getFirstLineSpan(projectFile), messageId: lineCount > fileLines ? 'tooLong' : 'tooManyTokens', data },
    ];
  },
});
