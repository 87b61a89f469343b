import { getOutline } from '../../analysis/file-directives.ts';
import { measureText } from '../../analysis/size.ts';
import { formatSize } from '../../format/size.ts';
import { findLongProcedures } from '../../directives/procedures.ts';
import { moveToSkill } from '../../fixes/move-section.ts';
import { defineRule } from '../rule.ts';

export const belongsInSkill = defineRule({
  meta: {
    code: 'belongs-in-skill',
    severity: 'hint',
    summary: 'A long procedure loads in every session.',
    help: `A file that loads at launch contains 10 numbered steps, 6 steps over 15 lines, or 5 "Step" headings. A line that starts with "Step 1" counts as a numbered step. Lists of rules, descriptions of what a program does, the phases of a plan, and routines for every task, such as a "Development workflow", are not reported.

The quick fix moves the procedure to a skill. The text then loads only when the skill is invoked. Claude decides that from the skill's description, so write one that names the tasks it applies to.`,
    messages: {
      procedure:
        'This procedure of {{stepCount}} steps ({{size}}) loads in every session. As a skill, it would load only when it is used.',
    },
  },
  checkProse(project, file) {
    if (file.result.when !== 'launch') return [];
    return findLongProcedures(getOutline(file.document)).map((procedure) => {
      const { span, start, steps } = procedure;
      const size = formatSize(measureText(file.document.source.slice(span.start, span.end).trim()), ', ');
      return {
        span: start,
        messageId: 'procedure',
        data: { stepCount: steps, size },
        fixes: () => moveToSkill(project, file, procedure),
      };
    });
  },
});
