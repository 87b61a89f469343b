import { ACCESS_METHODS } from '../model/context.ts';
import type { ContextParams } from '../service/context.ts';
import { parseChoice } from './arguments.ts';

/** The options that select the launch directory and the reader. */
export const CONTEXT_OPTIONS = {
  cwd: { type: 'string' },
  'add-dir': { type: 'string', multiple: true },
  subagent: { type: 'string' },
  via: { type: 'string', default: 'read' },
  model: { type: 'string' },
} as const;

interface ContextValues {
  cwd?: string;
  'add-dir'?: string[];
  subagent?: string;
  via: string;
  model?: string;
}

export function parseContextParams(values: ContextValues, filePath: string | undefined): ContextParams {
  return {
    filePath,
    launchDirectory: values.cwd,
    addedDirectories: values['add-dir'],
    subagent: values.subagent,
    via: parseChoice('via', values.via, ACCESS_METHODS),
    model: values.model,
  };
}
