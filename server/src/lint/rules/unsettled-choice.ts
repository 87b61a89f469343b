import { getOutline, getSentences, isProse } from '../../analysis/file-directives.ts';
import { getProjectEvidence, getRootEvidence } from '../../analysis/tool-evidence.ts';
import { memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import { detectFileLanguage } from '../../directives/language.ts';
import {
  createChoiceSentence,
  detectTool,
  findToolChoices,
  namesToolOfFamily,
  type ToolChoice,
} from '../../directives/tool-choices.ts';
import { ENGLISH, type Tool, type ToolFamily } from '../../directives/vocabulary.ts';
import { filterValidFixes, type Fix } from '../../fixes/fix.ts';
import { getRootInstructionFiles, keepsLoading } from '../../fixes/root-instructions.ts';
import { formatPackage, formatPath } from '../../format/load-result.ts';
import { canLoad, type Project } from '../../workspace/project.ts';
import { defineRule } from '../rule.ts';

export const unsettledChoice = defineRule({
  meta: {
    code: 'unsettled-choice',
    severity: 'info',
    summary: 'A dependency prescribes a tool, and no own instruction says which to use.',
    help: `When the dependency's file loads, it is the only instruction on that choice, so Claude follows it.
The rule is quiet if the project uses the same tool, or if an own file that loads with the dependency's names a tool for that job.

The quick fix adds a line that names the tool in your lockfile or manifests. If they show none, the line rejects the dependency's tool.
A new root CLAUDE.md imports the AGENTS.md beside it. If it would stop a nested AGENTS.md from loading, the line goes into the root AGENTS.md.`,
    messages: {
      unsettled:
        '{{packageName}} prescribes {{tool}} as the {{topic}}, and no project instruction names one. Name your {{topic}} in CLAUDE.md.',
      otherToolInUse:
        '{{packageName}} prescribes {{tool}} as the {{topic}}. This project uses {{usedTool}}, but no project instruction says so. Name it in CLAUDE.md.',
    },
  },
  checkForeignFile(project, file, foreign) {
    if (!file.package || !foreign || foreign.status === 'imported' || foreign.status === 'kept') return [];
    const packageName = formatPackage(file.package);
    const choices = uniqueBy(findToolChoices(getSentences(project.launch, file.result)), ({ family }) => family);
    const adoptedNames = choices
      .filter(({ family, tool }) => getUsedTool(project, family) === tool)
      .map(({ tool }) => tool.name.toLowerCase());
    return choices.flatMap((choice) => {
      const { family, topic, tool, sentence } = choice;
      const usedTool = getUsedTool(project, family);
      // A project that runs on Bun and has no other test runner has chosen `bun test`.
      const isAdopted = usedTool
        ? usedTool === tool
        : adoptedNames.some((name) => tool.name.toLowerCase().startsWith(name));
      if (isAdopted || isSettled(project, family, file.path)) return [];
      return {
        span: sentence.span,
        messageId: usedTool ? 'otherToolInUse' : 'unsettled',
        data: { packageName, topic, tool: tool.name, usedTool: usedTool?.name ?? '' },
        fixes: () => createChoiceFix(project, choice, usedTool),
      };
    });
  },
});

const getOwnProseFiles = memoizeWeak(({ files, launch }: Project) =>
  files.filter(canLoad).filter((file) => !file.package && isProse(launch, file.result)),
);

/** Whether an own file that loads whenever the dependency's file at `path` does names a tool of `family`. */
function isSettled(project: Project, family: ToolFamily, path: string): boolean {
  const { host, launch } = project;
  return getOwnProseFiles(project).some(({ result: { when, directory, scoped }, document }) => {
    const isProjectWide = when === 'launch' || !host.paths.getSubpath(launch.cwd, directory);
    return (
      (isProjectWide || (!scoped && host.paths.contains(directory, path))) &&
      namesToolOfFamily(getOutline(document), family)
    );
  });
}

function getUsedTool(project: Project, family: ToolFamily): Tool | undefined {
  return detectTool(family, getRootEvidence(project)) ?? detectTool(family, getProjectEvidence(project));
}

/** Adds the line to the first root instruction file where it stops no own file from loading. */
function createChoiceFix(project: Project, choice: ToolChoice, usedTool: Tool | undefined): Fix[] {
  const fixes = getRootInstructionFiles(project).map(({ path, add }): Fix => {
    const document = project.getFile(path)?.document;
    const sentence = createChoiceSentence(
      choice,
      usedTool,
      document ? detectFileLanguage(getOutline(document)) : ENGLISH,
    );
    return {
      title: `Add “${sentence}” to ${formatPath(project.launch, path)}`,
      changes: add(sentence),
      isResolved: (fixedProject) =>
        isSettled(fixedProject, choice.family, fixedProject.root) && keepsLoading(project, fixedProject),
      saveImmediately: true,
    };
  });
  return filterValidFixes(project, fixes).slice(0, 1);
}
