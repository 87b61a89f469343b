// The definition of `.effective-context.json`. `npm run generate` derives schemas/ from it.
import * as v from 'valibot';
import { MAX_PATTERN_CHARACTERS } from '../common/limits.ts';
import { isObject } from '../syntax/json.ts';

export const CONFIG_VERSION = 1;

/** The codes of removed rules. `severity` still accepts them, and they have no effect. */
export const RETIRED_CODES: readonly string[] = [];

export const LEVELS = ['error', 'warning', 'info', 'hint', 'off'] as const;
export type Level = (typeof LEVELS)[number];

/** Valibot's object and record schemas accept arrays, so each is preceded by this one. */
const plainObject = v.custom<unknown>(isObject, 'must be an object');

const PATH_MESSAGE = 'must be a string that does not start with !';
const pathSchema = v.pipe(
  v.string(PATH_MESSAGE),
  v.regex(/^(?!!)/, PATH_MESSAGE),
  v.maxLength(MAX_PATTERN_CHARACTERS, `must have at most ${MAX_PATTERN_CHARACTERS} characters`),
);
const HASH_MESSAGE = 'must be sha256: and 64 hexadecimal digits';
const hashSchema = v.pipe(v.string(HASH_MESSAGE), v.regex(/^sha256:[0-9a-f]{64}$/, HASH_MESSAGE));

function definePathList(description: string) {
  return v.optional(v.pipe(v.array(pathSchema, 'must be a list of strings'), v.description(description)), []);
}

function defineLimit(description: string) {
  const message = 'must be an integer above 0';
  return v.pipe(v.number(message), v.integer(message), v.minValue(1, message), v.description(description));
}

function defineThreshold(defaultValue: number, description: string) {
  return v.optional(defineLimit(description), defaultValue);
}

// The keys are the rules' codes, which the rule `config-invalid` verifies.
const severitySchema = v.optional(
  v.pipe(
    plainObject,
    v.record(v.string(), v.picklist(LEVELS, `must be one of ${LEVELS.join(', ')}`)),
    v.description('The severity for each finding code, or off.'),
  ),
  {},
);

const overrideSchema = v.objectWithRest(
  {
    paths: definePathList('Globs, relative to the root, for the files and directories that this override applies to.'),
    severity: severitySchema,
  },
  v.never('is not a known key; an override has paths and severity'),
);

const budgetsSchema = v.objectWithRest(
  {
    launchTokens: v.optional(defineLimit('The maximum number of tokens that the project adds to every session.')),
    readTokens: v.optional(defineLimit('The maximum number of tokens that a read of one source file adds.')),
  },
  v.never('is not a known budget; the budgets are launchTokens and readTokens'),
);

const thresholdsSchema = v.objectWithRest(
  {
    fileLines: defineThreshold(200, 'The maximum number of lines in one file, for file-too-long.'),
    fileTokens: defineThreshold(
      5000,
      'The maximum number of tokens in one file that has no budget, for file-too-long.',
    ),
    instructions: defineThreshold(150, 'The maximum number of instructions in one context, for too-many-instructions.'),
  },
  v.never('is not a known threshold'),
);

export const configurationSchema = v.objectWithRest(
  {
    $schema: v.optional(v.string('must be a string')),
    version: v.optional(
      v.pipe(
        v.literal(CONFIG_VERSION, `must be ${CONFIG_VERSION}; a later version needs a newer Effective Context`),
        v.description('The version of this format.'),
      ),
    ),
    severity: severitySchema,
    overrides: v.optional(
      v.pipe(
        v.array(v.pipe(plainObject, overrideSchema), 'must be a list of objects'),
        v.description('Severities for particular paths. A later entry overrides an earlier one.'),
      ),
      [],
    ),
    budgets: v.optional(v.pipe(plainObject, budgetsSchema), {}),
    thresholds: v.optional(v.pipe(plainObject, thresholdsSchema), {}),
    launchFolders: definePathList(
      'Directories below the root in which Claude Code is also started. Each is linted too.',
    ),
    ignore: definePathList('Globs, relative to the root, for files and directories that get no findings.'),
    own: definePathList(
      'Globs, relative to the root, for your own files and directories inside dependency directories.',
    ),
    foreign: definePathList(
      'Globs, relative to the root, for third-party files and directories outside dependency directories.',
    ),
    kept: v.optional(
      v.pipe(
        plainObject,
        v.record(v.string(), v.array(hashSchema, 'must be a list of sha256: hashes')),
        v.description(
          'The hashes of reviewed foreign files, by package and path. "Keep These Instructions" writes this key.',
        ),
      ),
      {},
    ),
  },
  v.never('is not a known key'),
);
