import { findJsonSyntaxProblems } from '../../claude-code/settings-problems.ts';
import { getJsonSpan } from '../../syntax/json-edits.ts';
import { loadBaseline } from '../../workspace/baseline-file.ts';
import { RETIRED_CODES } from '../../workspace/configuration-schema.ts';
import type { Configuration, ConfigurationError } from '../../workspace/configuration.ts';
import type { Project } from '../../workspace/project.ts';
import { defineRule, type Report } from '../rule.ts';

/** Locating each error parses the file again. This is one more than the runner lists. */
const MAX_ERRORS = 101;

export const configInvalid = defineRule({
  meta: {
    code: 'config-invalid',
    severity: 'error',
    summary: '`.effective-context.json` or the baseline file is not valid.',
    help: `
The [configuration file](configuration.md) is strict JSON, without comments or trailing commas. After a syntax error,
none of it applies. An invalid value, an unknown key or an unknown finding code is ignored, and the rest applies. Each
entry of \`launchFolders\` must be an existing directory in the project. An error in the
[baseline file](findings.md#baseline) disables all of it.

Correct or remove the value that the message names.`,
    messages: {
      invalidValue: '{{path}} {{problem}}. It has no effect.',
      invalidSyntax: 'This file {{problem}}: it has {{cause}}. None of it applies.',
      invalidBaseline:
        'Cannot use this baseline: {{problem}}. Correct it, or delete it and run `effective-context check --update-baseline`.',
      unreadable: 'This file {{problem}}. None of it applies.',
    },
  },
  checkConfiguration(project, ruleCodes) {
    const { config } = project;
    const allErrors = [...config.errors, ...findUnknownCodes(config, ruleCodes), ...findLaunchDirectoryErrors(project)];
    return allErrors.slice(0, MAX_ERRORS).map((error) => createReport(config.text, error));
  },
  checkBaseline({ host, root }) {
    const { error } = loadBaseline(host, root);
    return error ? [{ span: error.span, messageId: 'invalidBaseline', data: { problem: error.problem } }] : [];
  },
});

function findUnknownCodes({ severity, overrides }: Configuration, ruleCodes: readonly string[]): ConfigurationError[] {
  const tables = [
    { path: ['severity'], severity },
    ...overrides.map(({ index, severity }) => ({ path: ['overrides', index, 'severity'], severity })),
  ];
  return tables.flatMap(({ path, severity }) =>
    [...severity.keys()]
      .filter((code) => !ruleCodes.includes(code) && !RETIRED_CODES.includes(code))
      .map((code) => ({ path: [...path, code], message: 'is not the code of a finding' })),
  );
}

function findLaunchDirectoryErrors({ config, host: { fs, paths }, root }: Project): ConfigurationError[] {
  const isValid = (path: string) => paths.contains(root, path) && fs.getKind(path) === 'directory';
  return config.launchFolders
    .filter((directory) => !isValid(paths.resolve(root, directory)))
    .map((directory) => ({
      path: ['launchFolders'],
      message: `lists ${directory}, which is not a directory of this project`,
    }));
}

function createReport(
  text: string,
  { path, message: problem }: ConfigurationError,
): Report<'invalidValue' | 'invalidSyntax' | 'unreadable'> {
  if (path.length > 0)
    return { span: getJsonSpan(text, path), messageId: 'invalidValue', data: { path: path.join('.'), problem } };
  const { span, description: cause } = findJsonSyntaxProblems(text)[0]!;
  // An unreadable file has the text of the default configuration.
  return { span, messageId: text === '{}' ? 'unreadable' : 'invalidSyntax', data: { problem, cause } };
}
