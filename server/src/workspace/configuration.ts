import * as v from 'valibot';
import { memoizeWeak } from '../common/memoize.ts';
import { getStringsAt, getValueAt, isObject, parseJsonContent } from '../syntax/json.ts';
import type { JsonPath } from '../syntax/json-edits.ts';
import type { FileContent } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { configurationSchema, type Level } from './configuration-schema.ts';
import { createPathList, type PathList } from './path-list.ts';

export const CONFIG_NAME = '.effective-context.json';

/** The parsed `.effective-context.json` of a checkout. An invalid value is replaced with its default. */
export interface Configuration {
  text: string;
  severity: ReadonlyMap<string, Level>;
  /** `index` is the position in the file, which can also contain invalid entries. */
  overrides: { index: number; paths: PathList; severity: ReadonlyMap<string, Level> }[];
  budgets: { launchTokens?: number; readTokens?: number };
  thresholds: { fileLines: number; fileTokens: number; instructions: number };
  launchFolders: string[];
  ignore: PathList;
  own: PathList;
  foreign: PathList;
  /** Returns the hashes under which the foreign file `name` was kept. */
  kept: (name: string) => string[];
  errors: ConfigurationError[];
  /** The globs that have timed out so far, each with the JSON path of its list. */
  timedOutGlobs: { glob: string; listPath: JsonPath }[];
}

export interface ConfigurationError {
  /** The JSON path of the invalid value. Empty for the whole file. */
  path: (string | number)[];
  /** A predicate such as "must be a string". */
  message: string;
}

const EMPTY_CONTENT: FileContent = { text: '{}', bom: false };

export function loadConfiguration({ fs, paths }: Host, root: string): Configuration {
  const content = fs.readFile(paths.joinName(root, CONFIG_NAME));
  if (!content.problem) return parseConfiguration(content);
  const defaults = parseConfiguration(EMPTY_CONTENT);
  if (content.problem === 'missing') return defaults;
  return { ...defaults, errors: [{ path: [], message: 'is not a regular, readable file of at most 4 MiB' }] };
}

/** Returns the configured level of `code` for the file at `subpath`, which is undefined for a file outside the root. */
export function getConfiguredLevel(
  config: Configuration,
  code: string,
  subpath: string | undefined,
): Level | undefined {
  const override = config.overrides.findLast(
    ({ paths, severity }) => severity.has(code) && subpath !== undefined && paths(subpath) !== undefined,
  );
  return (override ?? config).severity.get(code);
}

const parseConfiguration = memoizeWeak((content: FileContent): Configuration => {
  // Parsed from a copy of `content`, because `removeInvalidValues` modifies the result.
  const json = content.text.trim() === '' ? {} : parseJsonContent({ ...content });
  const overrideIndexes = listObjectIndexes(getValueAt(json, 'overrides'));
  const errors = isObject(json) ? removeInvalidValues(json) : [{ path: [], message: 'is not a valid JSON object' }];
  const values = v.parse(configurationSchema, isObject(json) ? json : {});
  const timedOutGlobs: Configuration['timedOutGlobs'] = [];
  const createList = (globs: string[], ...listPath: JsonPath) =>
    createPathList(globs, (glob) => timedOutGlobs.push({ glob, listPath }));
  return {
    text: content.text,
    severity: new Map(Object.entries(values.severity)),
    overrides: values.overrides.map(({ paths, severity }, index) => ({
      index: overrideIndexes[index]!,
      paths: createList(paths, 'overrides', overrideIndexes[index]!, 'paths'),
      severity: new Map(Object.entries(severity)),
    })),
    budgets: values.budgets,
    thresholds: values.thresholds,
    launchFolders: values.launchFolders,
    ignore: createList(values.ignore, 'ignore'),
    own: createList(values.own, 'own'),
    foreign: createList(values.foreign, 'foreign'),
    kept: (name) => getStringsAt(values.kept, name),
    errors,
    timedOutGlobs,
  };
});

function listObjectIndexes(list: unknown): number[] {
  return Array.isArray(list) ? list.flatMap((item, index) => (isObject(item) ? index : [])) : [];
}

/** Deletes each invalid value from `json`, so that the valid ones still apply, and returns the errors. */
function removeInvalidValues(json: object): ConfigurationError[] {
  const { issues = [] } = v.safeParse(configurationSchema, json, { abortPipeEarly: true });
  // In reverse, so that a removal does not shift the index of a later issue.
  for (const { path } of issues.toReversed()) {
    const { input: parent, key } = path!.at(-1)!;
    if (Array.isArray(parent)) parent.splice(key as number, 1);
    else Reflect.deleteProperty(parent as object, key as string);
  }
  return issues.map(({ path, message }) => ({ path: path!.map(({ key }) => key as string | number), message }));
}
