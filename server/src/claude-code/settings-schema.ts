import { isObject, type JsonObject } from '../syntax/json.ts';
import {
  array,
  boolean,
  constrainNumber,
  createValidator,
  integerAtLeast,
  intersection,
  isString,
  nullable,
  number,
  object,
  oneOf,
  record,
  splitNames,
  string,
  strings,
  union,
  when,
  whenObject,
  type JsonPath,
  type SettingsTypeError,
  type Validator,
} from './settings-validators.ts';

/** Returns the errors that make Claude Code ignore a whole user, project or local settings file. */
export function validateSettings(settings: unknown): SettingsTypeError[] {
  const errors = SETTINGS_SCHEMA(settings, []);
  return isObject(settings) ? [...errors, ...findMisplacedHooks(settings)] : errors;
}

/** Lists only the errors that invalidate the whole file in settings-types.json. Other invalid values are just dropped. */
function createSettingsSchema(): Validator {
  const command = { 'type!': oneOf('command'), 'command!': string };
  const mode = oneOf('deny mask');
  const sources = oneOf('github git url npm file directory settings hostPattern pathPattern skills-dir');
  const marketplaces = whenObject(
    record(whenObject(object({ source: whenObject(object({ source: when(isString, sources) })) }))),
  );
  const sourceList = nullable(
    array(intersection(object({ 'source!': sources }), when(isGitHubSource, object({ 'repo!': string })))),
  );
  const options = record(
    union('a string, a number, true, false or a list of strings', string, number, boolean, strings),
  );
  return object({
    [`$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
      gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
      prUrlTemplate processWrapper requiredMaximumVersion requiredMinimumVersion timeFormat timeZone`]: string,
    [`agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp alwaysThinkingEnabled
      autoCompactEnabled autoMemoryEnabled autoScrollEnabled awaySummaryEnabled axScreenReader bashEditDiffEnabled
      disableAllHooks emojiCompletionEnabled fastMode forceRemoteSettingsRefresh includeCoAuthoredBy
      includeGitInstructions inputNeededNotifEnabled prefersReducedMotion promptSuggestionEnabled respectGitignore
      respondToBashCommands showClearContextOnPlanAccept showThinkingSummaries showTurnDuration spinnerTipsEnabled
      switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename verbose
      voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`]: boolean,
    [`allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoContinueAtUsageLimit
      channelsEnabled disableAgentView disableArtifact disableBundledSkills disableClaudeAiConnectors
      disableCommandPluginSources disableRemoteControl disableSideloadFlags disableSkillShellExecution
      disableWorkflows enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels
      fastModePerSessionOptIn fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup
      skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins
      syncClaudeAiSkills useAutoModeDuringPlan`]: nullable(boolean),
    [`allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars
      pluginSuggestionMarketplaces`]: strings,
    'disabledMcpjsonServers enabledMcpjsonServers': union('a list of strings', string, strings),
    'cleanupPeriodDays skillListingMaxDescChars': integerAtLeast(1),
    desktopSessionCleanupPeriodDays: integerAtLeast(0),
    feedbackSurveyRate: constrainNumber('a number from 0 to 1', (value) => value >= 0 && value <= 1),
    skillListingBudgetFraction: constrainNumber('a number above 0 and at most 1', (value) => value > 0 && value <= 1),
    autoUpdatesChannel: oneOf('latest stable rc'),
    defaultShell: oneOf('bash powershell'),
    disableAutoMode: nullable(oneOf('disable')),
    disableDeepLinkRegistration: nullable(union('"disable"', oneOf('disable'), boolean)),
    feedbackDrafts: nullable(oneOf('notify quiet off')),
    'managedSourcesBehavior parentSettingsBehavior': oneOf('first-wins merge'),
    tui: oneOf('default fullscreen'),
    workflowSizeGuideline: oneOf('unrestricted small medium large'),
    forceLoginOrgUUID: union('a string or a list of strings', string, strings),
    env: object({}),
    hooks: createHooksSchema(),
    permissions: object({
      'allow ask deny': createValidator('a list of strings', Array.isArray),
      additionalDirectories: strings,
      blockReadsOutsideWorkingDirectories: boolean,
      defaultMode: oneOf('default manual acceptEdits plan auto dontAsk bypassPermissions'),
      'disableAutoMode disableBypassPermissionsMode': oneOf('disable'),
    }),
    sandbox: object({
      [`allowAppleEvents allowUnsandboxedCommands autoAllowBashIfSandboxed enabled enableWeakerNestedSandbox
        enableWeakerNetworkIsolation failIfUnavailable`]: boolean,
      excludedCommands: strings,
      ignoreViolations: record(strings),
      ripgrep: object({ 'command!': string, args: strings }),
      filesystem: object({
        'allowRead allowWrite denyRead denyWrite': strings,
        'allowManagedReadPathsOnly disabled': boolean,
      }),
      network: object({
        'allowedDomains allowMachLookup allowUnixSockets deniedDomains': strings,
        'allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist': boolean,
        'httpProxyPort socksProxyPort': number,
        tlsTerminate: object({}),
      }),
      credentials: object({
        allowPlaintextInject: boolean,
        awsPairs: array(object({})),
        envVars: array(object({ 'name!': string, 'mode!': mode })),
        files: array(object({ 'path!': string, 'mode!': mode })),
        sigv4: object({}),
      }),
    }),
    attribution: when((value) => typeof value !== 'boolean', object({ 'commit pr': string, sessionUrl: boolean })),
    autoMode: object({ 'allow environment hard_deny soft_deny': strings, classifyAllShell: boolean }),
    fileSuggestion: object(command),
    statusLine: object({ ...command, padding: number, hideVimModeIndicator: boolean }),
    modelOverrides: record(string),
    remote: object({ defaultEnvironmentId: string }),
    skillOverrides: record(oneOf('on name-only user-invocable-only off')),
    spinnerVerbs: object({ 'mode!': oneOf('append replace'), 'verbs!': strings }),
    sshConfigs: array(object({ 'id! name! sshHost!': string })),
    voice: object({ 'autoSubmit enabled': boolean, mode: oneOf('hold tap') }),
    worktree: object({ baseRef: oneOf('fresh head'), 'sparsePaths symlinkDirectories': strings }),
    allowedChannelPlugins: array(object({ 'marketplace! plugin!': string })),
    enabledPlugins: record(union('true or false', boolean, strings)),
    pluginConfigs: record(object({ options, mcpServers: record(options) })),
    'extraKnownMarketplaces|additionalMarketplaces': marketplaces,
    'blockedMarketplaces strictKnownMarketplaces|allowedMarketplaces': sourceList,
  });
}

/** An invalid hook invalidates the file only for these events, which can block a tool call. */
const BLOCKING_EVENTS = 'PreToolUse PermissionRequest';

function createHooksSchema(): Validator {
  const hookTypes = Object.entries({
    command: object({
      'command!': string,
      args: strings,
      'async asyncRewake once': boolean,
      shell: oneOf('bash powershell'),
    }),
    prompt: object({ 'prompt!': string, model: string, continueOnBlock: boolean }),
    agent: object({ 'prompt!': string, model: string }),
    http: object({
      'url!': createValidator('a URL', (value) => isString(value) && URL.canParse(value)),
      headers: record(string),
      allowedEnvVars: strings,
    }),
    mcp_tool: object({ 'server! tool!': string, input: object({}) }),
  });
  const hook = intersection(
    object({
      'type!': oneOf(hookTypes.map(([type]) => type).join(' ')),
      'if statusMessage': string,
      timeout: constrainNumber('a number above 0', (value) => value > 0),
    }),
    ...hookTypes.map(([type, validator]) => when((value) => isObject(value) && value.type === type, validator)),
  );
  return intersection(
    createValidator('an object with a key for each event', (value) => !(Array.isArray(value) && value.some(isObject))),
    whenObject(object({ [BLOCKING_EVENTS]: nullable(array(object({ matcher: string, 'hooks!': array(hook) }))) })),
  );
}

const OTHER_EVENTS = `ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged InstructionsLoaded
  MessageDisplay Notification PermissionDenied PostCompact PostToolBatch PostToolUse PostToolUseFailure PreCompact
  SessionEnd SessionStart Setup Stop StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated TeammateIdle
  UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove`;
const UNSEARCHED_KEYS = `additionalMarketplaces enabledPlugins env extraKnownMarketplaces managedMcpServers mcpServers
  modelSettings pluginConfigs skillOverrides`;
const MAX_SEARCH_DEPTH = 4;

/** A value that can be a blocking hook at the wrong JSON path, where it would never run, invalidates the file too. */
function findMisplacedHooks({ hooks, ...rest }: JsonObject): SettingsTypeError[] {
  const blockingEvents = splitNames(BLOCKING_EVENTS);
  const otherEvents = splitNames(OTHER_EVENTS);
  const skippedKeys = splitNames(UNSEARCHED_KEYS);
  const reportMissingEvent = (path: JsonPath) => [{ path, expected: 'listed under an event in "hooks"' }];
  const searchValue = (value: unknown, path: JsonPath, depth: number, hasEvent: boolean): SettingsTypeError[] => {
    if (depth > MAX_SEARCH_DEPTH || typeof value !== 'object' || value === null) return [];
    if (Array.isArray(value))
      return value.flatMap((item, index) => searchValue(item, [...path, index], depth + 1, hasEvent));
    if (!hasEvent && containsHooks(value)) return reportMissingEvent([...path, 'hooks']);
    return Object.entries(value).flatMap(([key, item]) => {
      if (skippedKeys.includes(key) || (path[0] === 'permissions' && /^(allow|ask|deny)$/.test(key))) return [];
      if (!blockingEvents.includes(key))
        return searchValue(item, [...path, key], depth + 1, hasEvent || otherEvents.includes(key));
      const isEmpty = item === null || (Array.isArray(item) && item.length === 0);
      return isEmpty ? [] : [{ path: [...path, key], expected: 'directly inside the top-level "hooks"' }];
    });
  };
  const outerErrors = searchValue(rest, [], 0, false);
  if (!isObject(hooks)) return outerErrors;
  if (containsHooks(hooks)) return [...outerErrors, ...reportMissingEvent(['hooks', 'hooks'])];
  const innerErrors = Object.entries(hooks).flatMap(([key, item]) =>
    searchValue(item, ['hooks', key], 1, Array.isArray(item) || [...blockingEvents, ...otherEvents].includes(key)),
  );
  return [...outerErrors, ...innerErrors];
}

const containsHooks = ({ hooks }: { hooks?: unknown }) =>
  Array.isArray(hooks) ? hooks.length > 0 : isObject(hooks) && isString(hooks.type);

const isGitHubSource = (value: unknown) => isObject(value) && value.source === 'github';

const SETTINGS_SCHEMA = createSettingsSchema();
