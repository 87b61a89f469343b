import { AGENTS_CHARACTERS, AGENTS_PREVIEW_CHARACTERS, ON_READ_CHARACTERS } from '../common/limits.ts';
import type { LoadedResult } from '../model/load-result.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { resolveModel } from './models.ts';

/** Returns the complete lines of `text` within `limit` characters, or a prefix of the first line if that is longer. */
export function truncateAtLine(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = text.lastIndexOf('\n', limit);
  return text.slice(0, end > 0 ? end : limit).trimEnd();
}

/** Returns the maximum length of a file that loads on a read, which depends on the model's context window. */
export function getOnReadLimit(launch: LaunchConfiguration, model = resolveModel(launch)): number {
  return model.isSmallWindow ? ON_READ_CHARACTERS.smallWindow : ON_READ_CHARACTERS.largeWindow;
}

export function truncateOnRead(result: LoadedResult, limit: number): LoadedResult {
  if (result.text.length <= limit) return result;
  return { ...result, text: truncateAtLine(result.text, limit), truncated: true };
}

/** A nested AGENTS.md is delivered as a hook's output, after a heading. Long output is replaced with a preview. */
export function truncateHookOutput(result: LoadedResult): LoadedResult {
  const headingLength = `Contents of ${result.path}:\n\n`.length;
  if (headingLength + result.text.length <= AGENTS_CHARACTERS) return result;
  return { ...result, text: createOutputPreview(result.text, headingLength), truncated: true };
}

/** Returns the start of a hook's output that Claude Code sends in place of all of it. */
export function createOutputPreview(text: string, headingLength = 0): string {
  const limit = AGENTS_PREVIEW_CHARACTERS - headingLength;
  const completeLines = truncateAtLine(text, limit - 1);
  const fillsHalfOfPreview = headingLength + completeLines.length > AGENTS_PREVIEW_CHARACTERS / 2;
  return fillsHalfOfPreview ? completeLines : text.slice(0, limit);
}
