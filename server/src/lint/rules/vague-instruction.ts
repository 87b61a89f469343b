import { getDirectives } from '../../analysis/file-directives.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import { findVagueDirectives } from '../../directives/vague.ts';
import { defineRule } from '../rule.ts';

const getVagueDirectives = memoizeWeak(findVagueDirectives);

export const vagueInstruction = defineRule({
  meta: {
    code: 'vague-instruction',
    severity: 'hint',
    summary: 'An instruction says nothing that Claude could act on.',
    help: `A sentence such as "Write clean code" does not change what Claude does, and adds to the instructions that it must follow.
The rule is quiet if the next sentence or a nested list makes it specific.

State what to do, or remove the sentence.`,
    messages: { vague: 'This instruction is too vague to change what Claude does. State what to do, or remove it.' },
  },
  checkProse: ({ launch }, { result }) =>
    getVagueDirectives(getDirectives(launch, result)).map(({ span }) => ({ span, messageId: 'vague' })),
});
