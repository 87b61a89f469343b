import { truncateText } from '../../common/strings.ts';
import { getTooComplexPart, TOO_COMPLEX } from '../../format/context-notes.ts';
import { getJsonSpan } from '../../syntax/json-edits.ts';
import type { LoadedProjectFile, Project } from '../../workspace/project.ts';
import { defineRule, getFirstLineSpan, type Report } from '../rule.ts';
import { getDefinitionSpan } from '../definition-reports.ts';
import { locateExcludeEntries } from '../exclude-entries.ts';

export const limitReached = defineRule({
  meta: {
    code: 'limit-reached',
    severity: 'warning',
    summary: 'A file or pattern exceeds a limit of Effective Context.',
    wholeFile: true,
    help: `A file's Markdown or front matter, a \`paths\` pattern, a \`claudeMdExcludes\` pattern or a glob in \`.effective-context.json\` exceeds a [size, nesting or time limit](limits.md). It is not analysed, so the results that depend on it may be incomplete.

Shorten the file, or simplify the pattern.`,
    messages: {
      file: `This file's {{part}} ${TOO_COMPLEX}.`,
      pattern: `This pattern ${TOO_COMPLEX}.`,
      glob: 'The glob {{glob}} timed out, so it matches nothing. Simplify it.',
    },
  },
  checkLoadedFile: checkDocument,
  checkForeignFile: checkDocument,
  checkDefinition: (_, { definition }) =>
    definition.document?.frontMatter?.tooComplex && definition.defect?.kind !== 'size-limit'
      ? [{ span: getDefinitionSpan(definition), messageId: 'file', data: { part: 'front matter' } }]
      : [],
  checkSettings: ({ launch }, file) =>
    locateExcludeEntries(file, (pattern) =>
      launch.excludes.some((exclude) => exclude.pattern === pattern && exclude.tooComplex()),
    ).map(({ span }) => ({ span, messageId: 'pattern' })),
  // The configuration file is linted last, after its globs were matched against the other files.
  checkConfiguration: ({ config }) =>
    config.timedOutGlobs.map(({ glob, listPath }) => ({
      span: getJsonSpan(config.text, listPath),
      messageId: 'glob',
      data: { glob: truncateText(glob) },
    })),
});

function checkDocument(_: Project, projectFile: LoadedProjectFile): Report<'file'>[] {
  const part = getTooComplexPart(projectFile.document);
  return part ? [{ span: getFirstLineSpan(projectFile), messageId: 'file', data: { part } }] : [];
}
