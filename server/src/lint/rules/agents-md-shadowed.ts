import { getOutline } from '../../analysis/file-directives.ts';
import { isTextInContext } from '../../analysis/imports.ts';
import { isTemplate } from '../../claude-code/author-intent.ts';
import { SHARED_NAMES } from '../../claude-code/directory-files.ts';
import { countOccurrences } from '../../common/line-index.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import { appendToFile, createLoadCheck, type Fix } from '../../fixes/fix.ts';
import { formatImport } from '../../fixes/path-syntax.ts';
import { formatPath } from '../../format/load-result.ts';
import type { InstructionDocument } from '../../syntax/instruction-document.ts';
import type { ProjectFile, Project } from '../../workspace/project.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';
import { filterSuppressed } from '../suppression.ts';

const CAUSE = 'Claude Code does not load this file, because {{shadowingPath}} exists and AGENTS.md is only a fallback.';

const READ_TOOL = /\bRead`? tool\b[^.]{0,80}AGENTS\.md/;

export const agentsMdShadowed = defineRule({
  meta: {
    code: 'agents-md-shadowed',
    severity: 'info',
    summary: 'A CLAUDE.md shadows an AGENTS.md that no file imports or symlinks.',
    help: `Claude Code loads AGENTS.md only as a fallback, when there is no CLAUDE.md or CLAUDE.local.md. The finding is a warning in two cases:

- The CLAUDE.md refers to the AGENTS.md only in prose or by a Markdown link. Neither loads it.
- Only a personal CLAUDE.local.md shadows it, so everyone else still gets the AGENTS.md.

An AGENTS.md is not reported if it is in a skill, a template or another tool's directory, if it is nearly a copy of the CLAUDE.md, or if its opening refers to the CLAUDE.md or addresses Codex. The finding is info if the CLAUDE.md names the Read tool, because its author knows that the file does not load.

One quick fix imports this file from a CLAUDE.md in its directory. Another does that for every shadowed AGENTS.md of the project.`,
    messages: {
      shadowed: `${CAUSE} Import it to load it.`,
      personal: `${CAUSE} Everyone without that personal file does get it.`,
      referenced: `${CAUSE} {{referrerPath}} refers to it, but a mention or a Markdown link does not load a file. Import it.`,
    },
    wholeFile: true,
    dependsOnLaunch: true,
  },
  checkOwnFile(project, file) {
    if (file.result.skipReason?.kind !== 'shadowed') return [];
    const shadowing = getShadowings(project).get(file);
    if (!shadowing) return [];
    const { shadowingPath, isPersonal } = shadowing;
    const referrer = findReferrer(project, file);
    const isAssumedToLoad = referrer !== undefined && !READ_TOOL.test(referrer.document!.text);
    return [
      {
        span: getFirstLineSpan(file),
        severity: isPersonal || isAssumedToLoad ? 'warning' : 'info',
        messageId: referrer ? 'referenced' : isPersonal ? 'personal' : 'shadowed',
        data: {
          shadowingPath: formatPath(project.launch, shadowingPath),
          referrerPath: referrer ? formatPath(project.launch, referrer.path) : '',
        },
        related: [
          {
            path: shadowingPath,
            span: getFirstLineSpan({ document: project.getFile(shadowingPath)?.document }),
            message: 'This file shadows AGENTS.md.',
          },
        ],
        fixes: () => getFixes(project, shadowing),
      },
    ];
  },
});

interface Shadowing {
  agentsPath: string;
  shadowingPath: string;
  /** Only a CLAUDE.local.md shadows the file. */
  isPersonal: boolean;
  /** The file that should import it. It is in the same directory, so AGENTS.md loads at the same time as before. */
  importerPath: string;
}

const getShadowings = memoizeWeak((project: Project) => {
  const shadowings = new Map<ProjectFile, Shadowing>();
  for (const file of project.files) {
    const { skipReason, importSite, directory } = file.result;
    if (skipReason?.kind !== 'shadowed' || importSite || !isMeantToLoad(project, file)) continue;
    const sharedPaths = getSharedPaths(project, directory);
    const isPersonal =
      project.getFile(skipReason.by)?.result.layer === 'local' &&
      !sharedPaths.some((path) => createLoadCheck(path)(project));
    if (!isPersonal && !findReferrer(project, file) && isForOtherTools(file, project.getFile(skipReason.by))) continue;
    const importerPath =
      isPersonal && project.host.paths.dirname(skipReason.by) === directory
        ? skipReason.by
        : (sharedPaths.find((path) => project.getFile(path)) ?? sharedPaths[0]!);
    shadowings.set(file, { agentsPath: file.path, shadowingPath: skipReason.by, isPersonal, importerPath });
  }
  return shadowings;
});

function getSharedPaths({ host }: Project, directory: string): string[] {
  return SHARED_NAMES.map((name) => host.paths.join(directory, name));
}

function isMeantToLoad(project: Project, file: ProjectFile): boolean {
  return !(
    file.package ||
    isRedirectToClaudeMd(file) ||
    isTextInContext(project, file) ||
    isSkillOrToolDirectory(project, file.result.directory) ||
    isTemplate(project.launch, file.path)
  );
}

const MAX_REDIRECT_LENGTH = 300;

/** Whether the file only sends other tools to CLAUDE.md. */
function isRedirectToClaudeMd({ document }: ProjectFile): boolean {
  const text = document?.text.trim() ?? '';
  return text.length < MAX_REDIRECT_LENGTH && /(?:@|\b(?:see|read|refer to|follow)\b)[^\n]{0,20}CLAUDE\.md/i.test(text);
}

const MAX_OPENING_LENGTH = 600;
const MIN_COPIED_SHARE = 0.8;

const getLines = memoizeWeak(({ text }: InstructionDocument) => text.match(/\S.*\S/g) ?? []);
const getLineSet = memoizeWeak((document: InstructionDocument) => new Set(getLines(document)));

/** Whether `agentsFile` is a version of `shadowingFile` for other tools: it defers to that file, addresses Codex, or is a copy. */
function isForOtherTools(agentsFile: ProjectFile, shadowingFile: ProjectFile | undefined): boolean {
  const opening = agentsFile.document?.text.slice(0, MAX_OPENING_LENGTH) ?? '';
  const defersToClaudeMd = (line: string) =>
    /\]\([./]*CLAUDE\.md/.test(line) || (line.includes('CLAUDE.md') && REFERRAL.test(line));
  if (opening.split('\n').some((line) => defersToClaudeMd(line) && !/\bthis file\b|AGENTS\.md/i.test(line)))
    return true;
  if (countOccurrences(opening, 'Codex') > countOccurrences(opening, 'Claude')) return true;
  if (!agentsFile.document || !shadowingFile?.document) return false;
  const lines = getLines(agentsFile.document);
  const shadowingLines = getLineSet(shadowingFile.document);
  return lines.filter((line) => shadowingLines.has(line)).length > lines.length * MIN_COPIED_SHARE;
}

const TOOL_DIRECTORY = /(?:^|\/)\.(?:claude|agents|codex|cursor|gemini|kiro|opencode|windsurf)(?:\/|$)/;

function isSkillOrToolDirectory({ host: { fs, paths }, root }: Project, directory: string): boolean {
  const subpath = paths.getSubpath(root, directory);
  if (subpath === undefined) return false;
  const isSkill = (ancestor: string) =>
    (ancestor === directory || paths.getSubpath(root, ancestor)) &&
    fs.getKind(paths.joinName(ancestor, 'SKILL.md')) === 'file';
  return TOOL_DIRECTORY.test(subpath) || paths.getAncestors(directory).some(isSkill);
}

const AGENTS_PATH = /(?<![\w./-])(?:[\w.-]{1,100}\/){0,20}AGENTS\.md/g;
const REFERRAL =
  /\b(?:see|read|refer|follow|consult|source of truth|canonical|veja|leia|siga|consulte|zie|lees|volg)\b|参[见阅考]|阅读|遵循|[详请]见/i;
/** A line that excludes the file, assigns it to another tool, or is about maintaining it. */
const NON_REFERRAL =
  /\b(?:not|never|don['’]t|ignore|sync|update|mirror\w*|cop(?:y|ies)|codex|cursor|copilot|gemini)\b/i;

/** Returns the CLAUDE.md in the directory of `agentsFile` that sends Claude to it in prose or by a Markdown link. */
function findReferrer(project: Project, agentsFile: ProjectFile): ProjectFile | undefined {
  const { paths } = project.host;
  const { directory } = agentsFile.result;
  const candidates = getSharedPaths(project, directory).flatMap((path) => project.getFile(path) ?? []);
  return candidates.find(({ path, document }) => {
    if (!document) return false;
    const isAgentsFile = (written: string) =>
      [directory, paths.dirname(path)].some((base) => paths.isSame(paths.resolve(base, written), agentsFile.path));
    const { blocks, maskedText } = getOutline(document);
    const isStub = document.text.trim().length < MAX_REDIRECT_LENGTH;
    const sentences = blocks
      .filter(({ kind }) => kind !== 'code')
      .flatMap(({ span }) => maskedText.slice(span.start, span.end).split(/(?<=[.;。])\s/));
    return sentences.some(
      (sentence) =>
        sentence.match(AGENTS_PATH)?.some(isAgentsFile) &&
        !NON_REFERRAL.test(sentence) &&
        (isStub || REFERRAL.test(sentence) || /\]\([^()\s]{0,200}AGENTS\.md/.test(sentence)),
    );
  });
}

function getFixes(project: Project, shadowing: Shadowing): Fix[] {
  const { importerPath } = shadowing;
  const importerName = formatPath(project.launch, importerPath);
  const title = `Import it from ${project.host.fs.getKind(importerPath) ? '' : 'a new '}${importerName}`;
  const fixes = [createImportFix(project, title, [shadowing])];
  const all = [...getShadowings(project).values()].filter(({ agentsPath }) => isLinted(project, agentsPath));
  if (all.length > 1) fixes.push(createImportFix(project, `Import all ${all.length} shadowed AGENTS.md files`, all));
  return fixes;
}

/** Whether `path` is in the project, and neither the configuration nor a comment suppresses its finding. */
function isLinted({ host, root, config, getFile }: Project, path: string): boolean {
  const subpath = host.paths.getSubpath(root, path);
  if (subpath === undefined || config.ignore(subpath)) return false;
  return filterSuppressed(getFile(path)?.document, agentsMdShadowed, [{ span: { start: 0, end: 0 } }]).length > 0;
}

function createImportFix({ host }: Project, title: string, shadowings: readonly Shadowing[]): Fix {
  const changes = [...Map.groupBy(shadowings, ({ importerPath }) => importerPath)].flatMap(([importerPath, group]) => {
    const imports = group.map(({ agentsPath }) => formatImport(host, importerPath, agentsPath));
    return appendToFile(host, importerPath, imports.join('\n'));
  });
  return {
    title,
    changes,
    isResolved: (after) => shadowings.every(({ agentsPath }) => createLoadCheck(agentsPath)(after)),
    saveImmediately: true,
  };
}
