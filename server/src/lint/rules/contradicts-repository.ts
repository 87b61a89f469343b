import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { getSentences } from '../../analysis/file-directives.ts';
import { getProjectEvidence, getRootEvidence } from '../../analysis/tool-evidence.ts';
import { uniqueBy } from '../../common/memoize.ts';
import { findRuntimeVersions, type RuntimeVersion } from '../../directives/runtime-versions.ts';
import { detectTool, findToolChoices, isToolPresent, type ToolChoice } from '../../directives/tool-choices.ts';
import { splitPhrases } from '../../directives/vocabulary.ts';
import { formatPath } from '../../format/load-result.ts';
import { getStringAt, readJson } from '../../syntax/json.ts';
import { readText } from '../../vfs/file-system.ts';
import type { Project } from '../../workspace/project.ts';
import { isVerifiableFile } from '../directive-sources.ts';
import { defineRule, type Report } from '../rule.ts';

/** The tools for other jobs are often installed globally, or come with a framework. */
const VERIFIABLE_JOBS = new Set(['package-manager', 'test-runner', 'browser-tests', 'formatter', 'linter']);
const MANIFEST_NAMES = { 'Node.js': 'package.json', Python: 'pyproject.toml' };

export const contradictsRepository = defineRule({
  meta: {
    code: 'contradicts-repository',
    severity: 'info',
    summary: 'An instruction names a tool or a runtime version that the repository does not use.',
    help: `Claude follows the instruction, and may create a second lockfile or write tests that do not run.
The rule reports a package manager, test runner, formatter or linter of which the repository has no lockfile, configuration or dependency, when it has exactly one rival.
It also reports a Node.js or Python version that \`engines.node\` or \`requires-python\` in the nearest manifest excludes.

Update the instruction to match the repository.`,
    messages: {
      tool: 'This names {{tool}} as the {{topic}}, but the repository has {{evidence}} and no sign of {{tool}}. Name {{usedTool}} instead.',
      version: 'This names {{runtime}} {{version}}, but {{manifest}} requires {{range}}. Update the version.',
    },
  },
  checkProse(project, { path, result }) {
    if (!isVerifiableFile(project, path)) return [];
    const sentences = getSentences(project.launch, result);
    return [
      ...uniqueBy(findToolChoices(sentences), ({ tool }) => tool).flatMap((choice) => checkTool(project, choice)),
      ...findRuntimeVersions(sentences).flatMap((version) => checkVersion(project, result.directory, version)),
    ];
  },
});

function checkTool(project: Project, { family, tool, topic, sentence }: ToolChoice): Report<'tool'>[] {
  // A tool without files or packages, such as pip, leaves no evidence.
  if (!VERIFIABLE_JOBS.has(family.job) || (tool.files ?? tool.packages) === undefined) return [];
  // The root usually settles it, without reading every package's manifest.
  if (isToolPresent(tool, getRootEvidence(project))) return [];
  const evidence = getProjectEvidence(project);
  const usedTool = isToolPresent(tool, evidence) ? undefined : detectTool(family, evidence);
  if (!usedTool) return [];
  const usedFile = splitPhrases(usedTool.files).find((name) => evidence.hasFile(name));
  const data = {
    tool: tool.name,
    usedTool: usedTool.name,
    topic,
    evidence: usedFile ?? `${usedTool.name} in a manifest`,
  };
  return [{ span: sentence.span, messageId: 'tool', data }];
}

function readRequiredRange(
  { host: { fs } }: Project,
  runtime: RuntimeVersion['runtime'],
  manifestPath: string,
): string | undefined {
  if (runtime === 'Node.js') return getStringAt(readJson(fs, manifestPath), 'engines', 'node');
  return /^(?:requires-)?python\s*=\s*["']([^"'\n]+)["']/m.exec(readText(fs, manifestPath) ?? '')?.[1];
}

/** Converts a Python version specifier to a semver range. A semver range is unchanged. */
function toSemverRange(specifier: string): string {
  return specifier
    .replace(/~=\s*(?=\d+\.\d+\.)/g, '~')
    .replaceAll('~=', '^')
    .replace(/!=[^,]*|==|,/g, ' ');
}

function checkVersion(
  project: Project,
  directory: string,
  { runtime, version, span }: RuntimeVersion,
): Report<'version'>[] {
  const { fs, paths } = project.host;
  const manifestPath = paths
    .getAncestors(directory)
    .filter((ancestor) => paths.contains(project.root, ancestor))
    .map((ancestor) => paths.joinName(ancestor, MANIFEST_NAMES[runtime]))
    .findLast((path) => fs.getKind(path) === 'file');
  const range = manifestPath && readRequiredRange(project, runtime, manifestPath);
  if (!manifestPath || !range || !validRange(toSemverRange(range)) || !validRange(version)) return [];
  if (intersects(version, toSemverRange(range))) return [];
  return [
    {
      span,
      messageId: 'version',
      data: { runtime, version, range, manifest: formatPath(project.launch, manifestPath) },
    },
  ];
}
