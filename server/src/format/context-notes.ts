// Problems that affect a context as a whole.
import type { Context } from '../claude-code/context.ts';
import { readDefinitionFile } from '../claude-code/definitions/definition-document.ts';
import type { SettingsFile } from '../claude-code/settings.ts';
import { isListed } from '../model/context.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { formatBudgetExcess } from './context-size.ts';
import { formatManagedSourceProblem, formatPath } from './load-result.ts';

export interface Note {
  path: string;
  message: string;
}

export const TOO_COMPLEX = 'is too long or too complex to analyse, so what loads because of it is not known';

export function getContextNotes(context: Context): Note[] {
  const { launch, loaded, notLoaded, listings } = context;
  const createNote = (path: string, message: string) => ({ path, message: `${formatPath(launch, path)} ${message}` });
  const definitions = listings.map(({ definition }) => definition);
  return [
    ...launch.settings
      .filter(({ ignored }) => ignored)
      .map((file) => createNote(file.path, formatSettingsFailure(file))),
    ...launch.managedSourceProblems.map((problem) =>
      createNote(problem.path, formatManagedSourceProblem(launch, problem)),
    ),
    ...launch.excludes
      .filter((entry) => entry.tooComplex())
      .map((entry) => createNote(entry.settings, `has a pattern that ${TOO_COMPLEX}`)),
    ...[...loaded, ...notLoaded, ...definitions].flatMap(({ path, document }) => {
      const part = document && getTooComplexPart(document);
      return part ? [createNote(path, `has ${part} that ${TOO_COMPLEX}`)] : [];
    }),
    ...listGarbledPaths(context).map((path) => createNote(path, 'is not UTF-8 text, so Claude gets it garbled')),
    ...getBudgetNotes(context),
  ];
}

function listGarbledPaths({ launch, loaded, listings, prompts }: Context): string[] {
  const definitions = listings.map(({ definition }) => definition).filter(({ isDeliberate }) => !isDeliberate);
  const styles = prompts
    .filter(({ kind, text }) => kind === 'output-style' && text !== undefined)
    .map(({ path }) => ({ path, ...readDefinitionFile(launch.host.fs, path) }));
  const garbled = [...loaded, ...definitions, ...styles].filter(({ document }) => document?.content.rawBytes);
  return [...new Set(garbled.map(({ path }) => path))];
}

function getBudgetNotes({ listings, budget, reader }: Context): Note[] {
  const shortened = listings
    .filter(isListed)
    .find(({ when, truncation }) => when === 'launch' && truncation?.cause === 'budget');
  return shortened ? [{ path: shortened.definition.path, message: formatBudgetExcess(budget, reader.model) }] : [];
}

/** Returns the part of a file that exceeded a parsing or matching limit. */
export function getTooComplexPart(
  document: Partial<Pick<InstructionDocument, 'tooComplex' | 'frontMatter' | 'scope'>>,
): string | undefined {
  const { tooComplex, frontMatter, scope } = document;
  if (tooComplex) return 'Markdown';
  if (frontMatter?.tooComplex) return 'front matter';
  return scope && [scope, ...scope.patterns].some(({ matches }) => matches.tooComplex) ? 'paths matching' : undefined;
}

export function formatSettingsFailure({ ignored, scope }: SettingsFile): string {
  if (ignored?.kind === 'types') return 'has a value of the wrong type, so Claude Code ignores the whole file';
  if (ignored?.kind !== 'syntax') return 'is not a regular, readable file, so its settings do not apply';
  return `is not valid JSON, so Claude Code ${scope === 'managed' ? 'refuses to start' : 'ignores the whole file'}`;
}
