import type { Fix } from '../fixes/fix.ts';
import type { SettingsFile } from '../claude-code/settings.ts';
import type { DeclaredPrompt } from '../analysis/definitions.ts';
import type { ListingResult } from '../model/context.ts';
import type { ForeignFile, ForeignSkill } from '../analysis/foreign-files.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import type { LoadedProjectFile, ProjectFile, Project } from '../workspace/project.ts';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** The metadata of a rule. The manual's rule list, the configuration schema and SARIF's help are generated from it. */
export interface RuleMeta<MessageId extends string = string> {
  code: string;
  /** The default severity. A report or the configuration can override it. */
  severity: Severity;
  /** One sentence that says when the rule reports. */
  summary: string;
  /** Markdown: what Claude Code does, when the rule stays quiet, and the remedy. */
  help: string;
  /** Message templates. `{{name}}` is replaced with `data.name` of the report. */
  messages: Record<MessageId, string>;
  /** Findings apply to the whole file, so a suppression comment on any line suppresses them. */
  wholeFile?: boolean;
  /** The editor shows this rule's advice for closed files too. */
  showsWhenClosed?: boolean;
  /** The rule runs again for each of the configured `launchFolders`. */
  dependsOnLaunch?: boolean;
}

/** A lint rule. The runner calls each visitor once for each file of its kind, and a visitor reports on that file only. */
export interface Rule<MessageId extends string = string> extends RuleVisitors<NoInfer<MessageId>> {
  meta: RuleMeta<MessageId>;
}

export interface RuleVisitors<MessageId extends string = string> {
  /** An own instruction file, whether or not it loads. */
  checkOwnFile?(project: Project, file: ProjectFile): Report<MessageId>[];
  /** An own file that can load and holds no secrets. */
  checkLoadedFile?(project: Project, file: LoadedProjectFile): Report<MessageId>[];
  /** Like `checkLoadedFile`, without imported code and data. */
  checkProse?(project: Project, file: LoadedProjectFile): Report<MessageId>[];
  /** A dependency's file that can load. `foreign` is undefined for a file that another foreign file imports. */
  checkForeignFile?(project: Project, file: LoadedProjectFile, foreign: ForeignFile | undefined): Report<MessageId>[];
  /** A dependency's skill that a read lists. */
  checkForeignSkill?(project: Project, skill: ForeignSkill): Report<MessageId>[];
  /** An own skill, command or subagent file, whether or not it is listed. */
  checkDefinition?(project: Project, result: ListingResult): Report<MessageId>[];
  /** An output style setting, a hook or a preloaded skill. The report is on the own file that declares it. */
  checkPrompt?(project: Project, prompt: DeclaredPrompt): Report<MessageId>[];
  /** An own `.claudeignore`. */
  checkIgnoreFile?(project: Project, path: string): Report<MessageId>[];
  checkSettings?(project: Project, file: SettingsFile): Report<MessageId>[];
  /** A package manifest, such as package.json. */
  checkManifest?(project: Project, path: string): Report<MessageId>[];
  /** `.effective-context.json`. */
  checkConfiguration?(project: Project, ruleCodes: readonly string[]): Report<MessageId>[];
  /** The baseline file. */
  checkBaseline?(project: Project): Report<MessageId>[];
}

/** Infers `MessageId` from `meta.messages`, so that a report with an unknown `messageId` is a type error. */
export function defineRule<MessageId extends string>(rule: Rule<MessageId>): Rule<MessageId> {
  return rule;
}

export interface Report<MessageId extends string> {
  span: Span;
  messageId: MessageId;
  /** The values for the template's placeholders. */
  data?: Record<string, string | number>;
  severity?: Severity;
  related?: Related[];
  /** Repeats a report from another line. The editor shows both, and `check` only the original. */
  isMirror?: boolean;
  /** Identifies the finding instead of the text at `span`, for a rule that can report one span several times. */
  subject?: string;
  /** The finding is about the project, so the file that it is reported on does not identify it. */
  isProjectWide?: boolean;
  /** Sizes by name. A baseline accepts the finding only while none exceeds its recorded value. */
  tokenCounts?: ReadonlyMap<string, number>;
  /** Called on demand, since validating a fix runs the engine. */
  fixes?: () => Fix[];
}

export interface Related {
  path: string;
  span: Span;
  message: string;
}

export interface Finding extends Omit<Report<string>, 'messageId' | 'data'> {
  message: string;
  code: string;
  severity: Severity;
  path: string;
  /** The project for the launch directory that produced the finding. */
  project: Project;
  isBaselined?: boolean;
}

/** Returns true for the severities that fail `check`. */
export function isFailure({ severity }: { severity: Severity | 'off' }): boolean {
  return severity === 'error' || severity === 'warning';
}

/** Returns the span for a finding about a whole file: its first non-blank line. */
export function getFirstLineSpan({ document }: Pick<ProjectFile, 'document'>): Span {
  const source = document?.source ?? '';
  return getLineSpan(source, source.length - source.trimStart().length);
}
