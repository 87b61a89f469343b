// Writes a conformance case to disk. ../README.md describes the case format.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface Case extends Layout {
  name: string;
  subagent?: string;
  via?: 'read' | 'write' | 'shell';
  model?: string;
  /** Also record `expected.listed`. */
  listings?: boolean;
  /** Also record `expected.markers`. */
  markers?: boolean;
  recordedWith?: string;
  expected?: Expected;
}

export interface Layout {
  files: Record<string, FileBody>;
  git?: string[];
  /** Maps each linked worktree to its main checkout. */
  worktrees?: Record<string, string>;
  /** Further git commands as `[directory, ...arguments]`, run before `files` are written. */
  gitCommands?: [string, ...string[]][];
  /** Entries of `files` that are added to git's index. */
  tracked?: string[];
  cwd?: string;
  env?: Record<string, string>;
  addDirs?: string[];
  reads?: string[];
}

export type FileBody = string | { link: string } | { base64: string } | { repeat: string; times: number };

export interface Expected extends Phases<SentFile> {
  listed?: Phases<{ kind: 'skill' | 'subagent'; name: string } & DescribedText>;
  markers?: string[];
}

export interface Phases<Item> {
  launch: Item[];
  onRead: Record<string, Item[]>;
}

export type SentFile = { path: string; truncated?: true } & DescribedText;
export type DescribedText = { text: string } | { lines: number; sha256: string };

/** A layout on disk. */
export interface CaseTree {
  root: string;
  cwd: string;
  env: Record<string, string>;
  /** The absolute path for a path of the case. */
  at: (relative: string) => string;
  /** The case's path for an absolute one. */
  relative: (file: string) => string;
  /** Replaces `${ROOT}` and `${SLUG}` with their values. */
  expand: (text: string) => string;
  /** The reverse of `expand`. */
  collapse: (text: string) => string;
}

/** Writes the case under a new temporary root; the caller removes `root`. */
export function writeCase(spec: Layout): CaseTree {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'ctx-')));
  const slug = root.replace(/[^a-zA-Z0-9]/g, '-');
  const expand = (text: string) => text.replaceAll('${ROOT}', root).replaceAll('${SLUG}', slug);
  const collapse = (text: string) => text.replaceAll(root, '${ROOT}').replaceAll(slug, '${SLUG}');
  const at = (relative: string) => path.join(root, expand(relative));
  const relative = (file: string) => collapse(path.relative(root, file));
  const env: CaseTree['env'] = { PATH: process.env.PATH ?? '', HOME: at('home') };

  const runGit = (dir: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=case', '-c', 'user.email=case@example.com', ...args], {
      cwd: at(dir),
      env,
      stdio: 'ignore',
    });
  for (const dir of ['home', 'managed', ...(spec.git ?? [])]) fs.mkdirSync(at(dir), { recursive: true });
  for (const dir of spec.git ?? []) runGit(dir, 'init', '-q');
  for (const [tree, main] of Object.entries(spec.worktrees ?? {})) {
    runGit(main, 'commit', '-q', '--allow-empty', '-m', 'start');
    runGit(main, 'worktree', 'add', '-q', '--detach', at(tree));
  }
  for (const [dir, ...args] of spec.gitCommands ?? []) runGit(dir, ...args.map(expand));

  for (const [name, body] of Object.entries(spec.files)) writeFile(at(name), body, expand);
  for (const name of spec.tracked ?? []) runGit(path.dirname(name), 'add', '--force', path.basename(name));
  const cwd = at(spec.cwd ?? 'ws');
  fs.mkdirSync(cwd, { recursive: true });
  for (const name of spec.reads ?? []) if (!fs.existsSync(at(name))) writeFile(at(name), 'x\n', expand);

  for (const [key, value] of Object.entries(spec.env ?? {})) env[key] = expand(value);
  return { root, cwd, env, at, relative, expand, collapse };
}

/** Returns a file's text as a case stores it: trimmed, and as a SHA-256 digest if it is long. */
export function describeText(body: string): DescribedText {
  const text = body.trim();
  if (text.length <= 600) return { text };
  return { lines: text.split('\n').length, sha256: createHash('sha256').update(text).digest('hex') };
}

function writeFile(file: string, body: FileBody, expand: CaseTree['expand']): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (typeof body === 'string') fs.writeFileSync(file, expand(body));
  else if ('link' in body) fs.symlinkSync(expand(body.link), file);
  else if ('base64' in body) fs.writeFileSync(file, Buffer.from(body.base64, 'base64'));
  else fs.writeFileSync(file, body.repeat.repeat(body.times));
}
