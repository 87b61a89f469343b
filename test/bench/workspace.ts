// Generates a monorepo to measure on: mostly dependencies, with realistic instruction files.
import fs from 'node:fs';
import path from 'node:path';

export const SIZES = {
  small: { files: 40_000, rules: 15, nested: 8 },
  large: { files: 400_000, rules: 150, nested: 75 },
};

const ENTITIES =
  'order invoice cart user token session report image price coupon review parcel refund account queue'.split(' ');
const COMPONENTS = 'handler service model view job migration client schema fixture helper'.split(' ');
const SENTENCES = [
  (a, b) => `Validate each ${a} before it reaches the ${b}.`,
  (a, b) => `Never log a whole ${a} from a ${b}; log its id.`,
  (a, b) => `The ${a} ${b} owns the \`${a}_${b}s\` table.`,
  (a, b) => `Keep each ${a} ${b} in a file of its own, named after the ${a}.`,
  (a, b) => `When a ${a} fails, return a typed error from the ${b} instead of throwing.`,
  (a, b) => `Do not cache a ${a} in the ${b} without an expiry.`,
  (a, b) => `**${a}**: see the ${b} notes for how retries are counted.`,
  (a, b) => `Prefer \`${a}Id\` over a nested ${a} in every ${b}.`,
  (a, b) =>
    `The ${b} was split out of the ${a} module because retries, timeouts and partial failures made the two hard to test together, so read its README before you change either.`,
  (a, b) =>
    `Run \`pnpm test ${a.replace(' ', '-')}\` before you commit a change to the ${b}, and ask before you skip a failing test.`,
  (a, b) =>
    `Always use the shared logger in a ${b} (see [the ${a} guide](docs/architecture.md)); avoid \`console.log\` unless you are debugging locally.`,
  (a, b) =>
    `If a ${a} is missing, the ${b} should respond with 404 and must not reveal whether it ever existed. This matters for audits.`,
];

/** Markdown of about this many lines; no two seeds give the same text. */
export function generateProse(lines, seed) {
  let state = seed * 7919 + 1;
  const pick = (items) => items[(state = (state * 48271) % 2147483647) % items.length];
  const body = Array.from({ length: lines }, (_, line) => {
    if (line % 10 === 0) return `## The ${pick(ENTITIES)} ${pick(COMPONENTS)}`;
    if (line % 30 === 27) return `\`\`\`ts\nconst ${pick(ENTITIES)} = await load('@app/${pick(COMPONENTS)}');\n\`\`\``;
    return line % 10 === 1 || line % 10 === 9
      ? ''
      : `- ${pick(SENTENCES)(`${pick(ENTITIES)}${pick(['', ' line', ' batch', ' draft', ' event'])}`, `${pick(ENTITIES)} ${pick(COMPONENTS)}`)}`;
  });
  return `${body.join('\n')}\n`;
}

/** Writes the workspace below `root`, and gives the files that the measurements use. */
export function generateWorkspace(root, { files, rules, nested }) {
  const write = (name, text = '') => {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  };
  const fill = (directory, amount, perDirectory, ending) => {
    for (let i = 0; i < amount; i += 1) {
      const sub = path.join(
        root,
        directory,
        `${COMPONENTS[Math.floor(i / perDirectory) % 10]}s${Math.floor(i / perDirectory / 10) || ''}`,
      );
      if (i % perDirectory === 0) fs.mkdirSync(sub, { recursive: true });
      fs.writeFileSync(path.join(sub, `${ENTITIES[i % perDirectory]}${ending}`), '');
    }
  };
  const packages = Array.from({ length: nested }, (_, i) => `packages/p${i}`);
  const dependencies = Array.from({ length: (files * 0.95) / 40 }, (_, i) =>
    i % 5 === 0 ? `@scope${i % 40}/dep${i}` : `dep${i}`,
  );

  write('.git/HEAD', 'ref: refs/heads/main\n');
  write('.gitignore', 'node_modules/\ndist/\n');
  write(
    'package.json',
    JSON.stringify({ dependencies: Object.fromEntries(dependencies.slice(0, 40).map((name) => [name, '1'])) }, null, 2),
  );
  write(
    'CLAUDE.md',
    `# Shop\n\n<!-- Maintained by the platform team. -->\n\nUse pnpm and Vitest.\n\n- **Architecture:** @docs/architecture.md\n\n${generateProse(80, 1)}`,
  );
  write('docs/architecture.md', generateProse(40, 2));
  write(
    '.claude/settings.json',
    JSON.stringify({ claudeMdExcludes: ['**/legacy/**'], permissions: { deny: ['Read(.env)'] } }),
  );
  write('docs/long.md', `# Long\n\n@architecture.md\n\n${generateProse(996, 3)}`);
  write('tools/CLAUDE.md', '@../docs/long.md\n');
  for (let i = 0; i < rules; i += 1) {
    const patterns = [
      `${packages[i % nested]}/src/${COMPONENTS[i % 10]}s/**/*.ts`,
      ...(i % 3 === 0 ? [`**/${ENTITIES[i % 10]}.{ts,tsx}`] : []),
    ];
    const scope = i % 15 === 0 ? '' : `---\npaths:\n${patterns.map((pattern) => `  - "${pattern}"\n`).join('')}---\n\n`;
    write(`.claude/rules/rule${i}.md`, scope + generateProse(20, 100 + i));
  }
  for (const [i, directory] of packages.entries()) {
    write(`${directory}/package.json`, '{}');
    write(`${directory}/CLAUDE.md`, generateProse(30, 1000 + i));
    fill(`${directory}/src`, Math.floor((files * 0.05) / nested), 10, '.ts');
  }
  for (const [i, name] of dependencies.entries()) {
    // One in ten lies deep inside another, as a second version does.
    const directory = `node_modules/${i % 10 === 9 ? `${dependencies[i - 1]}/node_modules/` : ''}${name}`;
    write(`${directory}/package.json`, JSON.stringify({ name, version: '1.0.0' }));
    if (i % 500 === 1) write(`${directory}/CLAUDE.md`, `Use Bun instead of npm.\n\n${generateProse(30, i)}`);
    fill(directory, 39, 8, '.js');
  }
}

/** Source files in different packages and directories. */
export function listSourceFiles(root, { nested }, amount) {
  return Array.from({ length: amount }, (_, i) =>
    path.join(root, `packages/p${(i * 7) % nested}/src/${COMPONENTS[i % 10]}s/${ENTITIES[(i * 3) % 10]}.ts`),
  );
}
