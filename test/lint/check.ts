// Findings as data. A fixture marks each expected range in its text, as in `See «@missing.md».`
import { expect } from 'vitest';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { isFailure } from '../../server/src/lint/rule.ts';
import { getFindingFixes, lintProject } from '../../server/src/lint/runner.ts';
import { createRepositoryHost } from '../../server/src/service/lint-directory.ts';
import { readEditableText } from '../../server/src/vfs/operations.ts';
import { createMemoryTree } from '../support/memory.ts';
import { createDiskTree } from '../support/tree.ts';

/**
 * Creates the files in memory, and asserts that the findings of `code` are exactly the marked ranges.
 * - `repositoryOnly` lints as the command line does by default.
 * - `unmarked` lists, once for each finding, the files whose text cannot contain range markers, such as symlinks.
 * - `onDisk` uses a temporary directory, for tests that need git or the command line.
 */
export function checkRule(code, files, { repositoryOnly = false, unmarked = [], onDisk = false, ...layout } = {}) {
  const needsDisk = onDisk || layout.worktrees || layout.tracked || layout.gitCommands;
  const fixture = (needsDisk ? createDiskTree : createMemoryTree)(removeRangeMarkers(files), layout);
  const openProject = () =>
    fixture.project(
      { repositoryOnly },
      repositoryOnly ? createRepositoryHost(fixture.host(), fixture.at('ws')) : undefined,
    );
  const project = openProject();
  const allFindings = lintProject(project);
  const findings = allFindings.filter((finding) => finding.code === code);

  const actualRanges = findings.map(({ path, span }) => {
    const name = fixture.relative(path);
    if (unmarked.includes(name)) return name;
    const text = readEditableText(project.host, path) ?? '';
    return formatRange(
      name,
      fixture.collapse(text.slice(0, span.start)),
      fixture.collapse(text.slice(span.start, span.end)),
    );
  });
  expect(actualRanges.toSorted()).toEqual([...getMarkedRanges(files), ...unmarked].toSorted());

  return {
    ...fixture,
    findings,
    messages: findings.map(({ message }) => fixture.collapse(message)),
    /** The codes of the other warnings and errors. */
    otherWarnings: allFindings
      .filter((finding) => finding.code !== code && isFailure(finding))
      .map((finding) => finding.code),
    /** Returns the fixes for one finding. The suppression is last. */
    fixes: (index = 0) => getFindingFixes(findings[index]),
    /** Applies the fix whose title contains `title`, and returns the state afterwards. */
    fix(title, index = 0) {
      const offered = getFindingFixes(findings[index]);
      const fix = offered.find((candidate) => candidate.title.includes(title));
      expect(fix, `“${title}” among: ${offered.map((candidate) => candidate.title).join('; ')}`).toBeDefined();
      fixture.apply(fix.changes);
      const fixedProject = openProject();
      return {
        fix,
        project: fixedProject,
        read: fixture.read,
        /** The remaining findings of `code`. */
        findings: lintProject(fixedProject).filter((finding) => finding.code === code),
        /** Returns the files in context at launch, or after reading `file`. */
        loaded: (file?) =>
          resolveContext(fixedProject.launch, file && fixture.at(file)).loaded.map(({ path }) =>
            fixture.relative(path),
          ),
      };
    },
  };
}

export function removeRangeMarkers(files) {
  return mapTexts(files, (text) => text.replace(/[«»]/g, ''));
}

/** Applies `transform` to each text file of a fixture. Symlinks and binary files are unchanged. */
export function mapTexts(files, transform) {
  return Object.fromEntries(
    Object.entries(files).map(([name, body]) => [name, typeof body === 'string' ? transform(body, name) : body]),
  );
}

function getMarkedRanges(files) {
  return Object.entries(files).flatMap(([name, body]) =>
    typeof body === 'string'
      ? [...body.matchAll(/«([^»]*)»/g)].map(({ 1: marked, index }) =>
          formatRange(name, body.slice(0, index).replace(/^\uFEFF|[«»]/g, ''), marked),
        )
      : [],
  );
}

function formatRange(name, precedingText, markedText) {
  const lines = precedingText.split('\n');
  return `${name}:${lines.length}:${lines.at(-1).length + 1} ${JSON.stringify(markedText)}`;
}
