// Measures the figures that change between releases. The engine reads them from claude-code/release-data.json.
import { captureRequest, type SessionSpec } from './capture-request.ts';
import { extractListingEntries, extractTexts } from './parse-request.ts';
import { getBuiltInEntries } from './record-case.ts';
import type { ModelRequest } from './stub-api.ts';

// These lists are candidates from Claude Code's documentation. Only what a run confirms is written to the data file.
const MODEL_ALIASES = ['default', 'best', 'fable', 'opus', 'opusplan', 'sonnet', 'haiku'];
const OLDER_MODELS = `claude-3-5-haiku claude-3-5-sonnet claude-3-7-sonnet claude-haiku-4-5 claude-sonnet-4-0
  claude-sonnet-4-20250514 claude-sonnet-4-5 claude-sonnet-4-6 claude-sonnet-5 claude-opus-4-1 claude-opus-4-5
  claude-opus-4-6 claude-opus-4-7 claude-opus-4-8 claude-opus-5`.split(/\s+/);
const OUTPUT_STYLES = ['Concise', 'Explanatory', 'Learning', 'Proactive'];
const COMMAND_NAMES = `add-dir agents autofix-pr background batch branch btw bug cd chrome clear color compact config
  context copy cost debug deep-research desktop diff doctor effort exit export fast feedback focus fork goal heapdump
  help hooks ide init insights keybindings login logout mcp memory mobile model passes permissions plan plugin powerup recap
  release-notes reload-plugins reload-skills rename resume review rewind run-skill-generator sandbox schedule security-review skills
  stats status statusline tasks team-onboarding terminal-setup theme tui upgrade usage verify workflows`.split(/\s+/);

const SMALL_CONTEXT_WINDOW = 200_000;
const PROJECT_SETTINGS = 'ws/.claude/settings.json';

type RunSession = (spec: SessionSpec, file?: string) => Promise<ModelRequest>;

export async function measureRelease(program: string, version: string) {
  const runSession: RunSession = (spec, file) => captureRequest(program, spec, file, (request) => request);
  const builtIns = await getBuiltInEntries(program, 'default');
  const getBuiltIns = (kind: string) => builtIns.filter((entry) => entry.kind === kind);
  const skillListing = await measureSkillListing(runSession);
  const builtInCommandNames = await findReservedNames(runSession, { disableBundledSkills: true });
  const reservedNames = await findReservedNames(runSession, {});
  return {
    version,
    ...(await measureModels(runSession, skillListing.budgetFraction)),
    skillListing,
    bundledSkills: await measureBundledSkills(runSession, getBuiltIns('skill')),
    builtInCommandNames,
    unlistedBundledSkillNames: reservedNames.filter((name) => !builtInCommandNames.includes(name)),
    builtInSubagents: await measureSubagents(runSession, getBuiltIns('subagent')),
    builtInOutputStyles: await measureOutputStyles(runSession),
    hookOutputLimit: await measureHookOutputLimit(runSession),
  };
}

function createSkillFile(name: string, frontMatter: string): SessionSpec['files'] {
  return { [`ws/.claude/skills/${name}/SKILL.md`]: `---\n${frontMatter}\n---\nBody.\n` };
}

function getSkillEntries({ messages }: ModelRequest) {
  return extractListingEntries(messages).filter(({ kind }) => kind === 'skill');
}

/** Lists one skill whose description exceeds every limit, so the entry's length equals the limit that applies. */
async function measureEntryLength(runSession: RunSession, settings: object, options: Partial<SessionSpec> = {}) {
  const files = {
    ...createSkillFile('a', `description: ${'x'.repeat(60_000)}`),
    [PROJECT_SETTINGS]: JSON.stringify({ disableBundledSkills: true, ...settings }),
  };
  const request = await runSession({ ...options, files });
  return { model: request.model, length: getSkillEntries(request)[0]?.text.length ?? 0 };
}

const NO_LENGTH_LIMIT = { skillListingMaxDescChars: 100_000 };

async function measureSkillListing(runSession: RunSession) {
  const prefixLength = '- a: '.length;
  const referenceFraction = 0.005;
  const limited = await measureEntryLength(runSession, {});
  const budgeted = await measureEntryLength(runSession, NO_LENGTH_LIMIT);
  const reference = await measureEntryLength(runSession, {
    ...NO_LENGTH_LIMIT,
    skillListingBudgetFraction: referenceFraction,
  });
  const minDescriptionLength = await findFirstInteger(1, 256, async (length) => {
    const env = { SLASH_COMMAND_TOOL_CHAR_BUDGET: String(prefixLength + length) };
    return (await measureEntryLength(runSession, {}, { env })).length > prefixLength;
  });
  return {
    budgetFraction: (referenceFraction * budgeted.length) / reference.length,
    maxDescriptionLength: limited.length - prefixLength,
    minDescriptionLength,
  };
}

/** The budget is `contextWindow * charactersPerToken * budgetFraction`; a run with a known window separates them. */
async function measureModels(runSession: RunSession, budgetFraction: number) {
  const modelAliases: Record<string, string> = {};
  const measureModel = async (model: string) => {
    const env = { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' };
    const [normal, small] = await Promise.all([
      measureEntryLength(runSession, NO_LENGTH_LIMIT, { model }),
      measureEntryLength(runSession, NO_LENGTH_LIMIT, { model, env }),
    ]);
    const charactersPerToken = Math.round(small.length / budgetFraction / SMALL_CONTEXT_WINDOW);
    const contextWindow = Math.round(normal.length / budgetFraction / charactersPerToken);
    return { id: normal.model, figures: { contextWindow, charactersPerToken } };
  };
  const models: Record<string, object> = {};
  for (const name of [...MODEL_ALIASES, ...OLDER_MODELS]) {
    const { id, figures } = await measureModel(name);
    if (id !== name) modelAliases[name] = id;
    models[id] = figures;
  }
  return { modelAliases, models, unknownModel: (await measureModel('unknown-model')).figures };
}

/** A bundled skill is exempt from the budget if its entry is unchanged when the budget is one character. */
async function measureBundledSkills(runSession: RunSession, entries: { name: string; text: string }[]) {
  const overBudget = getSkillEntries(await runSession({ files: {}, env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '1' } }));
  const files = { [PROJECT_SETTINGS]: JSON.stringify({ disableWorkflows: true }) };
  const withoutWorkflows = getSkillEntries(await runSession({ files }));
  return entries.map(({ name, text }) => {
    const description = text.slice(`- ${name}: `.length);
    return {
      name,
      descriptionLength: description.length,
      lineBreakOffsets: Array.from(description.matchAll(/\n/g), ({ index }) => index),
      isExemptFromBudget: overBudget.some((entry) => entry.text === text),
      requiresWorkflows: !withoutWorkflows.some((entry) => entry.name === name),
    };
  });
}

/** Claude Code omits a skill's `name` from its entry if a built-in command has that name. */
async function findReservedNames(runSession: RunSession, settings: object): Promise<string[]> {
  const files = COMMAND_NAMES.flatMap((name) => Object.entries(createSkillFile(`x-${name}`, `name: ${name}`)));
  const entries = getSkillEntries(
    await runSession({ files: { ...Object.fromEntries(files), [PROJECT_SETTINGS]: JSON.stringify(settings) } }),
  );
  return COMMAND_NAMES.filter((name) => entries.some(({ text }) => text.startsWith(`- x-${name}: `)));
}

async function measureSubagents(runSession: RunSession, entries: { name: string }[]) {
  const subagents = [];
  for (const { name } of entries) {
    const request = await runSession({
      subagent: name,
      model: 'inherit-model',
      env: { CLAUDE_CODE_SUBAGENT_MODEL: 'variable-model' },
      files: { 'ws/CLAUDE.md': 'MARK_LAUNCH' },
    });
    const hasTool = (tool: string) => request.tools?.some((each) => each.name === tool) ?? false;
    subagents.push({
      name,
      // Null if the subagent declares no model, so that the variable applies.
      model: request.model === 'variable-model' ? null : request.model.replace('inherit-model', 'inherit'),
      receivesLaunchFiles: JSON.stringify(request).includes('MARK_LAUNCH'),
      hasSkillTool: hasTool('Skill'),
      hasAgentTool: hasTool('Agent'),
    });
  }
  return subagents;
}

async function measureOutputStyles(runSession: RunSession): Promise<string[]> {
  const names = [];
  for (const name of OUTPUT_STYLES) {
    const request = await runSession({ files: { [PROJECT_SETTINGS]: JSON.stringify({ outputStyle: name }) } });
    if (JSON.stringify(request).includes(`# Output Style: ${name}`)) names.push(name);
  }
  return names;
}

async function measureHookOutputLimit(runSession: RunSession): Promise<number> {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'cat output.txt' }] }] };
  const firstTruncatedLength = await findFirstInteger(1, 131_072, async (length) => {
    const output = 'x'.repeat(length);
    const { messages } = await runSession({
      files: { [PROJECT_SETTINGS]: JSON.stringify({ hooks }), 'ws/output.txt': output },
    });
    return !extractTexts(messages).some((text) => text.includes(output));
  });
  return firstTruncatedLength - 1;
}

/** Binary search for the smallest integer from `min` to `max` that satisfies the monotonic `predicate`. */
async function findFirstInteger(min: number, max: number, predicate: (value: number) => Promise<boolean>) {
  let [low, high] = [min, max + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (await predicate(middle)) high = middle;
    else low = middle + 1;
  }
  if (low > max) throw new Error(`No value from ${min} to ${max} reaches the limit being measured.`);
  return low;
}
