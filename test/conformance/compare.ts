// Compares the service API's answer with a recorded case.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import releaseData from '../../server/src/claude-code/release-data.json' with { type: 'json' };
import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { createGitRunner } from '../../server/src/vfs/git-command.ts';
import { describeText, writeCase } from './recorder/layout.ts';
import { findMarkers } from './recorder/parse-request.ts';

/** The recorder cannot tell whether an entry that is only a bundled skill's name is the case's own. */
const AMBIGUOUS_ENTRIES = new Set(releaseData.bundledSkills.map(({ name }) => `- ${name}`));

/** Returns a message for each difference; none if the engine agrees with the recording. */
export async function findDifferences(spec) {
  const tree = writeCase(spec);
  try {
    const machine = {
      managedDirectory: tree.at('managed'),
      home: tree.at('home'),
      env: tree.env,
      runGit: createGitRunner(tree.env),
      systemPolicy: undefined,
    };
    const analysis = new AnalysisHost({ machine }).getSnapshot();
    const differences = [];
    const files = spec.reads?.length ? spec.reads : [undefined];
    for (const file of files) {
      const { subagent, via, model } = spec;
      const params = {
        ...{ subagent, via, model, showSecrets: true },
        launchDirectory: tree.cwd,
        filePath: file && tree.at(file),
        addedDirectories: spec.addDirs?.map(tree.at),
      };
      differences.push(...compareReport(spec, tree, file, await analysis.getContext(params)));
      // The recorder keeps the markers of the last session.
      if (!spec.markers || file !== files.at(-1)) continue;
      const markers = findMarkers(await analysis.getAssembledContext(params));
      if (!isDeepStrictEqual(markers, spec.expected.markers)) {
        differences.push(`markers are [${markers}]; expected [${spec.expected.markers}]`);
      }
    }
    return [...new Set(differences)];
  } finally {
    fs.rmSync(tree.root, { recursive: true, force: true });
  }
}

function compareReport(spec, tree, file, report) {
  return ['launch', 'on-read'].flatMap((phase) => {
    const getExpected = ({ launch, onRead }) => (phase === 'launch' ? launch : (onRead[file] ?? []));
    const loaded = report.loaded
      .filter(({ when }) => when === phase)
      .map(({ path, text, truncated }) => ({
        path: path.startsWith('<') ? path : tree.relative(path),
        ...describeText(tree.collapse(text)),
        ...(truncated && { truncated: true }),
      }));
    const listed = report.listed
      .filter(({ when, text }) => when === phase && !AMBIGUOUS_ENTRIES.has(text))
      .map(({ kind, name, text }) => ({
        kind: kind === 'subagent' ? kind : 'skill',
        name,
        ...describeText(tree.collapse(text)),
      }));
    return [
      compareFiles(spec, loaded, getExpected(spec.expected)),
      spec.listings && compareListings(listed, getExpected(spec.expected.listed)),
    ]
      .filter(Boolean)
      .map((message) => `${phase === 'launch' ? 'at launch' : `on ${file}`}: ${message}`);
  });
}

function subtractItems(items, others) {
  return items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
}

/** Entries are compared in any order. */
function compareListings(actual, expected) {
  const [missing, extra] = [subtractItems(expected, actual), subtractItems(actual, expected)];
  if (missing.length + extra.length === 0 && actual.length === expected.length) return undefined;
  const formatEntries = (entries) => JSON.stringify(entries.slice(0, 3).map(({ name, text }) => text ?? name));
  return `${missing.length} entries missing ${formatEntries(missing)}, ${extra.length} extra ${formatEntries(extra)}`;
}

function compareFiles(spec, actual, expected) {
  const [actualPaths, expectedPaths] = [actual, expected].map((files) => files.map(({ path }) => path));
  const [missing, extra] = [subtractItems(expectedPaths, actualPaths), subtractItems(actualPaths, expectedPaths)];
  if (missing.length + extra.length > 0) return `missing [${missing}], extra [${extra}]`;
  const [changed] = subtractItems(expected, actual);
  if (changed) {
    return `${JSON.stringify(actual.find(({ path }) => path === changed.path))}; expected ${JSON.stringify(changed)}`;
  }
  // Rules in one directory arrive in the file system's order. If there are several, only the other files' order counts.
  const ruleDirectories = Object.keys(spec.files).flatMap((name) => name.match(/^.*\/rules\//) ?? []);
  const hasSeveralRules = new Set(ruleDirectories).size < ruleDirectories.length;
  const isOrdered = (path) => !hasSeveralRules || /(CLAUDE|CLAUDE\.local|AGENTS|MEMORY)\.md$/.test(path);
  const isSameOrder = isDeepStrictEqual(actualPaths.filter(isOrdered), expectedPaths.filter(isOrdered));
  return isSameOrder && actual.length === expected.length
    ? undefined
    : `the order is [${actualPaths}]; expected [${expectedPaths}]`;
}
