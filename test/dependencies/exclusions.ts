// Each kind of pattern that the fixes write. `node test/dependencies/exclusions.ts` turns them into conformance
// cases, with and without the fix, for the recorder to confirm.
import fs from 'node:fs';
import path from 'node:path';
import { excludeDependencies, excludePackage, excludePath } from '../../server/src/fixes/exclude.ts';
import { createPaths } from '../../server/src/vfs/paths.ts';
import { Disk } from '../../server/src/vfs/disk.ts';
import { createFileIndex } from '../../server/src/workspace/file-index.ts';
import { openProject } from '../../server/src/workspace/project.ts';
import { scanToCompletion } from '../../server/src/workspace/scanner.ts';
import { writeCase } from '../conformance/recorder/layout.ts';
import { omitKeys, writeCases } from '../support/generated-cases.ts';
import * as layouts from './layouts.ts';
import { createNpmPackage, SITE, createStoredPackage, TEXT } from './layouts.ts';

export const CASES_FILE = path.resolve(import.meta.dirname, '../conformance/cases/exclusions.json');

const ALL_KINDS = {
  'CLAUDE.md': TEXT,
  'CLAUDE.local.md': 'l',
  'AGENTS.md': 'a',
  '.claude/rules/r.md': 'r',
  'lib/AGENTS.md': 'n',
};
const NPM = createNpmPackage('ws/node_modules/@s/a', '@s/a', '1.0.0', {}, ALL_KINDS);
const NPM_READ = 'ws/node_modules/@s/a/lib/x.js';
const GO_READ = 'ws/vendor/github.com/acme/log/v2/x.go';
const GLOB_CHARACTERS_DIRECTORY = 'ws/app/[id]/(g) {a,b}/!+$@*?|^"é';

const createPackageFix = (scope) => (project, read) => excludePackage(project, project.getPackage(read), scope);
const createDependenciesFix = (scope) => (project) => excludeDependencies(project, scope);
const createDirectoryFix = (scope) => (project, read) => excludePath(project, path.dirname(read), scope);
const moveFiles = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([name, body]) => [name.replace(/^ws/, directory), body]));

/** The fix targets the first read. `stillLoaded` is what the reads may still load afterwards. */
export const EXCLUSIONS = [
  { name: 'package-local', files: NPM, reads: [NPM_READ], fix: createPackageFix('local') },
  { name: 'package-project', files: NPM, reads: [NPM_READ], fix: createPackageFix('project') },
  { name: 'package-user', files: NPM, reads: [NPM_READ], fix: createPackageFix('user') },
  ...['local', 'project'].map((scope) => ({
    name: `from-subfolder-${scope}`,
    cwd: 'ws/api',
    files: moveFiles('ws/api', NPM),
    reads: [NPM_READ.replace('ws', 'ws/api')],
    fix: createPackageFix(scope),
  })),
  {
    name: 'from-worktree',
    cwd: 'fix',
    worktrees: { fix: 'ws' },
    files: moveFiles('fix', NPM),
    reads: [NPM_READ.replace('ws', 'fix')],
    fix: createPackageFix('local'),
  },
  {
    name: 'pnpm-with-alias',
    files: createStoredPackage('a', '1.0.0', { names: ['a', 'alias'] }),
    reads: ['a', 'alias', '.pnpm/a@1.0.0/node_modules/a'].map((name) => `ws/node_modules/${name}/package.json`),
    fix: createPackageFix('project'),
  },
  ...['local', 'project', 'user'].map((scope) => ({
    name: `pnpm-workspace-${scope}`,
    files: layouts.PNPM_WORKSPACE,
    reads: ['ws/packages/ui/package.json', 'ws/apps/web/node_modules/@acme/ui/package.json'],
    fix: createDirectoryFix(scope),
  })),
  {
    name: 'yarn-store',
    files: layouts.createYarnStore('@acme-ui-npm-1.0.0-0a1b2c3d4e'),
    reads: ['@acme/ui', '.store/@acme-ui-npm-1.0.0-0a1b2c3d4e/package'].map(
      (name) => `ws/node_modules/${name}/package.json`,
    ),
    fix: createPackageFix('project'),
  },
  ...[
    ['go', layouts.GO, GO_READ],
    ['composer', layouts.COMPOSER, 'ws/vendor/acme/http/x.php'],
    ['cargo', layouts.CARGO, 'ws/vendor/itoa-0.4.8/x.rs'],
    ['bundler', layouts.BUNDLER, 'ws/vendor/bundle/ruby/3.3.0/gems/http-2-1.16.0-x86_64-linux/x.rb'],
    [
      'bundler-git',
      { 'ws/vendor/bundle/ruby/3.3.0/bundler/gems/a-0123456789ab/CLAUDE.md': TEXT },
      'ws/vendor/bundle/ruby/3.3.0/bundler/gems/a-0123456789ab/x.rb',
    ],
    ['python', layouts.PYTHON, `${SITE}/yaml/x.py`],
    ['pods', layouts.PODS, 'ws/ios/Pods/Firebase/x.m'],
    ['mix', layouts.ELIXIR, 'ws/deps/phoenix/x.ex'],
    ['swift', layouts.SWIFT, 'ws/.build/checkouts/swift-log/x.swift'],
    ['terraform', layouts.TERRAFORM, 'ws/infra/.terraform/modules/vpc/x.tf'],
    ['deno', layouts.DENO, 'ws/api/vendor/jsr.io/@std/path/1.0.8/x.ts'],
    ['go-cache', layouts.GO_CACHE, 'ws/.gomodcache/github.com/!acme/toml@v1.4.0/x.go'],
    [
      'cargo-cache',
      layouts.CARGO_CACHE,
      'ws/.cargo/registry/src/index.crates.io-1949cf8c6b5b557f/serde_json-1.0.128/x.rs',
    ],
    ['submodule-project', layouts.SUBMODULE, 'ws/libs/engine/x.c'],
  ].map(([name, files, read]) => ({ name, files, reads: [read], fix: createPackageFix('project') })),
  { name: 'submodule-user', files: layouts.SUBMODULE, reads: ['ws/libs/engine/x.c'], fix: createPackageFix('user') },
  {
    name: 'python-loose-file',
    files: { [`${SITE}/CLAUDE.md`]: TEXT, [`${SITE}/AGENTS.md`]: 'a' },
    reads: [`${SITE}/six.py`],
    fix: (project, read) => createPackageFix('local')(project, read.replace('six.py', 'CLAUDE.md')),
  },
  {
    name: 'all-dependencies',
    files: {
      ...NPM,
      ...layouts.GO,
      ...layouts.PYTHON,
      ...layouts.PODS,
      ...layouts.SUBMODULE,
      'ws/src/CLAUDE.md': 'Own.',
    },
    reads: [NPM_READ, GO_READ, `${SITE}/yaml/x.py`, 'ws/ios/Pods/Firebase/x.m', 'ws/libs/engine/x.c', 'ws/src/x.ts'],
    fix: createDependenciesFix('user'),
    stillLoaded: ['ws/src/CLAUDE.md'],
  },
  {
    name: 'project-below-vendor',
    git: ['vendor/shop'],
    cwd: 'vendor/shop',
    files: { ...moveFiles('vendor/shop/api', layouts.GO), 'vendor/shop/CLAUDE.md': 'Own.' },
    reads: [GO_READ.replace('ws', 'vendor/shop/api')],
    fix: createDependenciesFix('project'),
    stillLoaded: ['vendor/shop/CLAUDE.md'],
  },
  ...['local', 'project'].map((scope) => ({
    name: `glob-characters-${scope}`,
    files: { [`${GLOB_CHARACTERS_DIRECTORY}/CLAUDE.md`]: 'Theirs.', 'ws/app/CLAUDE.md': 'Ours.' },
    reads: [`${GLOB_CHARACTERS_DIRECTORY}/x.ts`],
    fix: createDirectoryFix(scope),
    stillLoaded: ['ws/app/CLAUDE.md'],
  })),
  {
    name: 'own-launch-file',
    files: { 'ws/CLAUDE.md': 'Root.', 'ws/api/CLAUDE.md': 'API.', 'home/.claude/CLAUDE.md': 'Mine.' },
    reads: ['ws/api/x.ts'],
    fix: (project) => excludePath(project, path.join(project.root, 'CLAUDE.md'), 'project'),
    stillLoaded: ['home/.claude/CLAUDE.md', 'ws/api/CLAUDE.md'],
  },
];

/** Returns the case without and with the settings file that its fix writes. */
export function createCases({ name, fix, ...layout }) {
  const before = { name: `exclusions/${name}/before`, git: ['ws'], ...omitKeys(layout, 'stillLoaded') };
  const fixture = writeCase(before);
  try {
    const machine = {
      paths: createPaths(process.platform),
      home: fixture.at('home'),
      managedDirectory: fixture.at('managed'),
    };
    const host = { ...machine, env: fixture.env, fs: new Disk().snapshot() };
    const project = openProject(host, scanToCompletion(host, createFileIndex(host, fixture.cwd)), { cwd: fixture.cwd });
    const created = fix(project, fixture.at(layout.reads[0])).changes.at(-1);
    const files = { ...layout.files, [fixture.relative(created.path)]: fixture.collapse(created.text) };
    return [before, { ...before, name: `exclusions/${name}/after`, files }];
  } finally {
    fs.rmSync(fixture.root, { recursive: true });
  }
}

if (import.meta.main) writeCases(CASES_FILE, EXCLUSIONS.flatMap(createCases));
