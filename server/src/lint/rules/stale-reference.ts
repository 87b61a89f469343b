import { getOutline } from '../../analysis/file-directives.ts';
import { findCaseVariant, findCommandCaseVariant, isCommandMissing, isPathMissing } from '../../analysis/references.ts';
import { memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import { findReferences, type Reference } from '../../directives/references.ts';
import { editFile } from '../../fixes/fix.ts';
import type { InstructionDocument } from '../../syntax/instruction-document.ts';
import { isVerifiableFile } from '../directive-sources.ts';
import { defineRule, type Report } from '../rule.ts';

/** A file with more references is a generated index, and each reference costs a disk access. */
const MAX_REFERENCES_PER_FILE = 1000;

/** Returns the first mention of each reference, without imports. */
const getReferences = memoizeWeak((document: InstructionDocument) => {
  const importEnds = new Set(document.imports.map(({ span }) => span.end));
  const references = findReferences(getOutline(document)).slice(0, MAX_REFERENCES_PER_FILE);
  return uniqueBy(
    references.filter(({ span }) => !importEnds.has(span.end)),
    ({ kind, name }) => `${kind} ${name}`,
  );
});

export const staleReference = defineRule({
  meta: {
    code: 'stale-reference',
    severity: 'info',
    summary: 'An instruction names a path, a package script or a `make` or `just` target that does not exist.',
    help: `Claude searches for the file or runs the command, and fails. The rule reports the first mention in each file of the project.
A document, or a directory of data or tests, counts only in a link or after a verb such as "see". It skips bare file names, patterns, examples, ignored files, plans, dated or historical notes, other repositories, and anything that the sentence calls optional or says to create.

Correct the name or remove the instruction. If only the letter case differs, the quick fix corrects it.`,
    messages: {
      path: '{{name}} does not exist in this project. Correct the path or remove it.',
      letterCase: '{{name}} does not exist in this letter case. Did you mean {{actualName}}?',
      script: 'No package.json in this project has a script “{{name}}”, so the command fails.',
      make: 'No Makefile in this project has a target “{{name}}”, so the command fails.',
      just: 'No justfile in this project has a recipe “{{name}}”, so the command fails.',
    },
  },
  checkProse(project, file) {
    if (!isVerifiableFile(project, file.path)) return [];
    return getReferences(file.document).flatMap((reference): Report<Reference['kind'] | 'letterCase'> | [] => {
      const { kind, name, span } = reference;
      const actualName =
        kind === 'path' ? findCaseVariant(project, file, name) : findCommandCaseVariant(project, reference);
      if (actualName) {
        const fixes = () => [
          { title: `Change to ${actualName}`, changes: editFile(file.path, { span, text: actualName }) },
        ];
        return { span, messageId: 'letterCase', data: { name, actualName }, fixes };
      }
      const isMissing =
        kind === 'path' ? isPathMissing(project, file, reference) : isCommandMissing(project, reference);
      return isMissing ? { span, messageId: kind, data: { name } } : [];
    });
  },
});
