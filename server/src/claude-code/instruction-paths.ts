import type { Paths } from '../vfs/paths.ts';
import type { FileCandidate } from '../model/load-result.ts';

/** A directory that contains one of these files is a package. */
export const PACKAGE_MANIFEST_NAMES = [
  'package.json',
  'go.mod',
  'composer.json',
  'Cargo.toml',
  'Gemfile',
  'pyproject.toml',
  'Podfile',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
];

const INSTRUCTION_NAME = /^(?:claude(?:\.local)?|agents)\.md(?:\.txt)?$/i;

/** Also accepts the wrong letter case and the `.txt` that Notepad appends, so that those mistakes can be reported. */
export function isInstructionName(name: string): boolean {
  return INSTRUCTION_NAME.test(name);
}

/** Classifies a file by its path alone. Returns undefined if it is not an instruction file. */
export function classifyInstructionPath(paths: Paths, path: string): FileCandidate | undefined {
  const rulesIndex = path.indexOf(`${paths.sep}.claude${paths.sep}rules${paths.sep}`);
  if (rulesIndex >= 0)
    return { path, layer: 'nested', role: 'rule', directory: paths.resolve(path.slice(0, rulesIndex + 1)) };
  const name = paths.basename(path);
  if (!isInstructionName(name)) return undefined;
  const parent = paths.dirname(path);
  return {
    path,
    layer: /local/i.test(name) ? 'local' : 'nested',
    role: /^a/i.test(name) ? 'agents-md' : 'claude-md',
    directory: paths.basename(parent) === '.claude' ? paths.dirname(parent) : parent,
  };
}
