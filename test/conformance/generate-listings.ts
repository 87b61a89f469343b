// Seeded layouts of skills, commands, subagents, plugins, output styles and hooks, for any reader.
import { createRandom } from './random.ts';

const BASES = [
  'ws',
  'ws',
  'ws',
  'ws/pkg',
  'ws/pkg',
  'ws/pkg/src',
  'ws/node_modules/dep',
  'home',
  'home',
  'managed',
  'lib',
];
const SKILL_NAMES = ['ship', 'ship', 'lint', 'lint', 'docs', 'Deploy', 'a.b', 'simplify', 'init', 'help'];
const SUBAGENT_NAMES = ['reviewer', 'reviewer', 'writer', 'Explore'];
const STYLE_NAMES = ['terse', 'Terse', 'long'];
const SETTINGS_FILES = [
  'home/.claude/settings.json',
  'ws/.claude/settings.json',
  'ws/.claude/settings.local.json',
  'managed/managed-settings.json',
];
const MODELS = ['haiku', 'opus', 'claude-sonnet-4-5', 'claude-opus-4-6[1m]', 'claude-haiku-4-5'];
const WORDS =
  `use when the user asks to deploy review release notes, tests. 漢字 データ 한국어 é — → <tag> 🚀 ⚠️ ✓ हिन्दी ไทย`.split(
    ' ',
  );
const TOOL_LISTS = ['Read, Write, Bash', '[Read, Write, Bash, Skill]', 'Read Write Bash Agent', '"*"'];

export function generateListings(seed) {
  const random = createRandom(seed);
  const { randomInt, pickOne, pickUpTo, repeatCall, rollPercent } = random;
  const files = { 'lib/a.txt': '', 'ws/CLAUDE.md': 'Root.\n', 'ws/pkg/src/CLAUDE.md': 'Source.\n' };
  let markerCount = 0;
  const context = { ...random, files, createMarker: () => `MARK_${(markerCount += 1)}` };

  const hasPlugin = rollPercent(45);
  const roots = [...BASES.map((base) => `${base}/.claude`), ...(hasPlugin ? ['market/kit', 'market/kit'] : [])];
  repeatCall(3 + randomInt(10), () => addSkill(context, pickOne(roots)));
  repeatCall(randomInt(5), () => addSubagent(context, pickOne(roots)));
  repeatCall(randomInt(4), () => addOutputStyle(context, pickOne(roots)));
  if (hasPlugin) addPlugin(context);
  for (const file of pickUpTo(SETTINGS_FILES, 3))
    files[file] = JSON.stringify(createSettings(context, file, hasPlugin));
  if (rollPercent(25)) files['ws/.gitignore'] = pickOne(['node_modules\n', 'src/\n', '.claude/\n']);
  if (rollPercent(30)) {
    const usage = repeatCall(3, (index) => [pickOne(SKILL_NAMES), { usageCount: index + 1, lastUsedAt: 1e12 }]);
    files['home/.claude.json'] = JSON.stringify({ skillUsage: Object.fromEntries(usage) });
  }
  return {
    name: `generated-listings/${seed}`,
    git: rollPercent(85) ? ['ws'] : [],
    listings: true,
    markers: true,
    cwd: pickOne(['ws', 'ws', 'ws/pkg']),
    reads: [pickOne(['ws/pkg/src/a.ts', 'ws/pkg/src/a.ts', 'ws/pkg/b.py', 'ws/node_modules/dep/c.ts'])],
    ...(rollPercent(30) && { addDirs: ['lib'] }),
    ...(rollPercent(35) && { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: String(6300 + randomInt(1200)) } }),
    ...(rollPercent(30) && { model: pickOne(MODELS) }),
    ...(rollPercent(20) && { via: pickOne(['write', 'shell']) }),
    ...(rollPercent(35) && { subagent: pickSubagent(context) }),
    files,
  };
}

function createDescription({ randomInt, pickOne, repeatCall, rollPercent }) {
  const vocabulary = rollPercent(70) ? WORDS.slice(0, 11) : WORDS;
  const text = repeatCall(1 + randomInt(pickOne([5, 40, 40, 400])), () => pickOne(vocabulary)).join(' ');
  return pickOne([
    text,
    text,
    text,
    JSON.stringify(text),
    `>\n  ${text}`,
    `|\n  ${text}\n  More.`,
    `Use when: ${text}`,
  ]);
}

/** `fields` maps each key to its probability in percent and its value. */
function createDocument({ rollPercent, createMarker }, fields) {
  const lines = Object.entries(fields).flatMap(([key, [percent, value]]) =>
    rollPercent(percent) ? [`${key}: ${value}`] : [],
  );
  if (rollPercent(6)) lines.push('list:\n  - a\n - b');
  const text = `---\n${lines.join('\n')}\n---\n# Title\n\n${createMarker()}\n`;
  return rollPercent(10) ? text.replaceAll('\n', '\r\n') : text;
}

function addSkill(context, root) {
  const { pickOne, files } = context;
  const name = pickOne(SKILL_NAMES);
  const skillPath = `skills/${name}/SKILL.md`;
  const misplacedPath = pickOne([`skills/${name}.md`, `skills/group/${name}/SKILL.md`, `skills/${name}/skill.md`]);
  const commandPaths = [`commands/${name}.md`, `commands/${name}.md`, `commands/kit/${name}.md`];
  files[`${root}/${pickOne([...Array(6).fill(skillPath), ...commandPaths, misplacedPath])}`] = createDocument(context, {
    name: [30, pickOne([name, name, 'alias', 'other', 'lint', 'Two Words'])],
    description: [90, createDescription(context)],
    when_to_use: [15, createDescription(context)],
    paths: [20, pickOne(['"*.ts"', 'src/**', '["**/*.py"]'])],
    'disable-model-invocation': [15, pickOne(['true', 'true', 'false'])],
  });
}

function addSubagent(context, root) {
  const { pickOne, pickUpTo, files, createMarker } = context;
  const name = pickOne(SUBAGENT_NAMES);
  // Two files with one name in a plugin give a different result in each run.
  const fileName = pickOne([name, name, `team/${name}`, root.startsWith('market') ? name : 'other']);
  files[`${root}/agents/${fileName}.md`] = createDocument(context, {
    name: [92, name],
    description: [92, createDescription(context)],
    tools: [40, pickOne(TOOL_LISTS)],
    disallowedTools: [15, pickOne(['Skill', 'Agent', 'Edit, WebFetch'])],
    skills: [60, `[${pickUpTo([...SKILL_NAMES.slice(0, 7), 'alias', 'kit:ship'], 3)}]`],
    model: [20, pickOne([...MODELS, 'inherit'])],
    memory: [25, pickOne(['user', 'project', 'local'])],
    omitClaudeMd: [15, 'true'],
  });
  files[`${pickOne(['ws', 'ws/pkg', 'home'])}/.claude/agent-memory/${name}/MEMORY.md`] = createMarker();
}

/** A layout whose subagent is rejected cannot be recorded, so a custom one is added to the user's directory. */
function pickSubagent(context) {
  const { pickOne, files } = context;
  const name = pickOne(['Explore', 'Plan', 'general-purpose', 'reviewer', 'reviewer', 'reviewer']);
  const skills = `skills: [${pickOne(SKILL_NAMES.slice(0, 7))}, ship, lint]`;
  files['home/.claude/agents/0.md'] =
    `---\nname: reviewer\ndescription: Reviews.\n${skills}\n---\n${context.createMarker()}\n`;
  return name;
}

function addOutputStyle(context, root) {
  const { pickOne, files } = context;
  const fields = { name: [50, pickOne(STYLE_NAMES)], 'force-for-plugin': [20, 'true'] };
  files[`${root}/output-styles/${pickOne(STYLE_NAMES)}.md`] = createDocument(context, fields);
}

function addPlugin(context) {
  const { files, rollPercent } = context;
  const marketplace = { name: 'shop', owner: { name: 'x' }, plugins: [{ name: 'kit', source: './kit' }] };
  const source = { source: 'directory', path: '${ROOT}/market' };
  const record = { source, installLocation: source.path, lastUpdated: '2026-01-01T00:00:00.000Z' };
  files['market/.claude-plugin/marketplace.json'] = JSON.stringify(marketplace);
  files['market/kit/.claude-plugin/plugin.json'] = JSON.stringify({ name: 'kit' });
  files['home/.claude/plugins/known_marketplaces.json'] = JSON.stringify({ shop: record });
  files['home/.claude/settings.json'] = JSON.stringify({ enabledPlugins: { 'kit@shop': true } });
  if (rollPercent(60)) files['market/kit/hooks/hooks.json'] = JSON.stringify({ hooks: createHooks(context) });
}

function createHooks({ pickOne, rollPercent, files, createMarker }) {
  const event = pickOne(['SessionStart', 'SessionStart', 'UserPromptSubmit', 'SubagentStart', 'PostToolUse']);
  const marker = createMarker();
  const json = JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: marker } });
  const path = `notes/${marker.toLowerCase()}.md`;
  files[path] = rollPercent(50) ? json : marker;
  const command = pickOne([
    `cat "\${ROOT}/${path}"`,
    `cat \${ROOT}/${path} 2>/dev/null || true`,
    `echo '${files[path]}'`,
  ]);
  const matcher = pickOne([undefined, undefined, '*', 'startup', 'compact', 'Explore|Read', 'rev.*']);
  return { [event]: [{ matcher, hooks: [{ type: 'command', command }] }] };
}

function createSettings(context, file, hasPlugin) {
  const { pickOne, randomInt, rollPercent, createMarker } = context;
  const overrides = { [pickOne(SKILL_NAMES)]: pickOne(['off', 'name-only', 'user-invocable-only', 'on']) };
  const settings = {
    enabledPlugins: [hasPlugin ? 90 : 0, { 'kit@shop': rollPercent(85) }],
    skillOverrides: [30, overrides],
    skillListingMaxDescChars: [10, 40 + randomInt(300)],
    skillListingBudgetFraction: [10, pickOne([0.002, 0.0025, 0.02])],
    disableBundledSkills: [8, rollPercent(80)],
    outputStyle: [40, pickOne([...STYLE_NAMES, 'kit:terse'])],
    language: [15, createMarker()],
    agent: [10, pickOne(SUBAGENT_NAMES.slice(0, 3))],
    model: [12, pickOne(MODELS)],
    hooks: [60, createHooks(context)],
    disableAllHooks: [12, rollPercent(70)],
    ...(file.startsWith('managed') && {
      allowManagedHooksOnly: [20, true],
      strictPluginOnlyCustomization: [15, pickOne([['skills'], ['hooks']])],
    }),
  };
  return Object.fromEntries(
    Object.entries(settings).flatMap(([key, [percent, value]]) => (rollPercent(percent) ? [[key, value]] : [])),
  );
}
