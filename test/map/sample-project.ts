// A generated monorepo that is large enough for the Context Map's picture.
import fs from 'node:fs';
import path from 'node:path';

const SENTENCE = '- Keep each change small, and test the behaviour that it adds.\n';

const FILE_COUNTS = {
  'apps/storefront/components': 150,
  'apps/storefront/pages': 70,
  'apps/storefront/hooks': 45,
  'apps/admin': 110,
  'services/orders/handlers': 80,
  'services/orders/migrations': 55,
  'services/payments': 90,
  'services/search': 70,
  'packages/design-system': 85,
  'packages/logging': 50,
  infrastructure: 75,
  docs: 55,
};

/** Each file has its `paths` pattern, and the number of sentences under each heading. */
const INSTRUCTIONS: Record<string, { pattern?: string; sections: Record<string, number> }> = {
  'CLAUDE.md': { sections: { Architecture: 62, Commands: 34, Conventions: 44, Releases: 22 } },
  'services/payments/CLAUDE.md': { sections: { Refunds: 70, Idempotency: 48, Webhooks: 36 } },
  '.claude/rules/security.md': { sections: { Secrets: 28, Permissions: 22 } },
  '.claude/rules/services.md': { pattern: 'services/{orders,payments}/**', sections: { Errors: 32, Logging: 24 } },
  '.claude/rules/migrations.md': { pattern: '**/migrations/**', sections: { Migrations: 36 } },
  '.claude/rules/components.md': {
    pattern: '{apps/storefront/components,packages/design-system}/**',
    sections: { Components: 26 },
  },
  '.claude/rules/frontend.md': { pattern: 'apps/storefront/**', sections: { Frontend: 18 } },
};

export function writeSampleProject(directory: string): string {
  const writeFile = (name: string, text: string) => {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), text);
  };
  for (const [name, count] of Object.entries(FILE_COUNTS))
    for (let index = 1; index <= count; index += 1) writeFile(`${name}/module-${index}.ts`, '');
  for (const [name, { pattern, sections }] of Object.entries(INSTRUCTIONS)) {
    const frontMatter = pattern ? `---\npaths:\n  - "${pattern}"\n---\n` : '';
    const body = Object.entries(sections).map(([title, count]) => `## ${title}\n\n${SENTENCE.repeat(count)}`);
    writeFile(name, frontMatter + body.join('\n'));
  }
  writeFile(
    '.effective-context.json',
    JSON.stringify({ version: 1, budgets: { launchTokens: 4000, readTokens: 2500 } }),
  );
  return directory;
}
