import { measureSections, type SectionSize } from '../analysis/section-sizes.ts';
import type { Context } from '../claude-code/context.ts';
import { formatPath } from '../format/load-result.ts';
import type { LoadTrigger } from '../model/load-result.ts';

export interface SectionReport extends SectionSize {
  path: string;
  when: LoadTrigger;
  display: { label: string };
}

/** Returns the sections of the loaded files, the most tokens first. */
export function rankSections({ launch, loaded }: Context): SectionReport[] {
  const sections = loaded.flatMap((result) => {
    const { path, when } = result;
    const display = { label: formatPath(launch, path) };
    return measureSections(launch, result).map((section) => ({ path, when, ...section, display }));
  });
  return sections.sort((a, b) => b.tokens - a.tokens);
}
