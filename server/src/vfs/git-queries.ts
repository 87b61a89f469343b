// Reads git's configuration, index and current commit through `host.runGit`.
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import { decodeContent, readText, type FileContent } from './file-system.ts';
import { findCheckout, readCheckout, type Checkout } from './git-checkout.ts';
import type { GitRequest } from './git-command.ts';
import { expandHome, resolveParentLinks, type Host } from './host.ts';

export interface GitIgnoreConfig {
  /** The absolute path in `core.excludesFile`. */
  excludesFile: string;
  ignoreCase: boolean;
}

const SYMLINK_MODE = '120000';

type CachedRequest = Required<Pick<GitRequest, 'getDependencies'>> & GitRequest;

interface ConfigEntry {
  /** The file that defines the entry. */
  origin: string;
  /** The section and name are in lower case. */
  key: string;
  value: string;
}

/** Returns `core.excludesFile` and `core.ignoreCase`. Without git, it returns their defaults for the platform. */
export function getGitIgnoreConfig(host: Host, checkout: Checkout): GitIgnoreConfig {
  const entries = getConfigReader(host)(checkout.root);
  const getValue = (name: string) => entries?.findLast(({ key }) => key === name)?.value;
  const excludesFile = getValue('core.excludesfile') ?? host.paths.join(getXdgGitDirectory(host), 'ignore');
  return {
    excludesFile: host.paths.resolve(checkout.root, expandHome(host, excludesFile)),
    ignoreCase: entries ? !/^(?:false|no|off|0|)$/i.test(getValue('core.ignorecase') ?? '') : host.paths.ignoresCase,
  };
}

/** Returns whether git's index contains the file at `path`, or undefined if git is unavailable or fails. */
export function isTrackedByGit(host: Host, path: string): boolean | undefined {
  if (host.isTracked) return host.isTracked(resolveParentLinks(host, path));
  const entries = listIndexEntries(host, path);
  return entries === undefined ? undefined : entries !== '';
}

/** Returns whether git's index has `path` as a symlink, even if it is checked out as a regular file. */
export function isSymlinkInGitIndex(host: Host, path: string): boolean {
  if (host.isTracked) return host.fs.isLink(path);
  return listIndexEntries(host, path)?.startsWith(SYMLINK_MODE) ?? false;
}

/** Returns the output of `git ls-files --stage` for `path`, which is empty outside a checkout. */
function listIndexEntries(host: Host, path: string): string | undefined {
  const { paths } = host;
  const realPath = resolveParentLinks(host, path);
  const checkout = findCheckout(host, paths.dirname(realPath));
  if (!checkout) return '';
  const magic = getGitIgnoreConfig(host, checkout).ignoreCase ? 'literal,icase' : 'literal';
  return queryGit(host, {
    directory: checkout.root,
    args: ['ls-files', '-z', '--stage', '--', `:(${magic})${paths.getSubpath(checkout.root, realPath) ?? ''}`],
    getDependencies: () => [paths.join(checkout.gitDir, 'index')],
  });
}

/** Returns the content of `path` in the commit that is checked out. Git runs again only after that commit changes. */
export function readCommittedFile(host: Host, path: string): FileContent | undefined {
  const { fs, paths } = host;
  const checkout = findCheckout(host, paths.dirname(path));
  if (!checkout) return undefined;
  const { root, gitDir, commonDir } = checkout;
  const headPath = paths.join(gitDir, 'HEAD');
  const branch = /^ref: (refs\/.+)/.exec(readText(fs, headPath) ?? '')?.[1];
  const refFiles = ['packed-refs', 'reftable/tables.list', branch ?? []].flat();
  const stdout = queryGitBytes(host, {
    directory: root,
    args: ['cat-file', 'blob', `HEAD:${paths.getSubpath(root, path) ?? ''}`],
    getDependencies: () => [headPath, ...refFiles.map((name) => paths.join(commonDir, name))],
  });
  return stdout && decodeOutput(stdout);
}

const decodeOutput = memoizeWeak(decodeContent);

/** Returns whether `.gitmodules` in `root` declares `directory`. Without git, `directory` must also be a checkout. */
export function isSubmodule(host: Host, root: string, directory: string): boolean {
  const { fs, paths } = host;
  const input = readText(fs, paths.join(root, '.gitmodules'));
  if (!input?.includes(paths.basename(directory))) return false;
  const output = queryGit(host, {
    directory: root,
    args: ['config', '--file', '-', '--no-includes', '--list', '--show-origin', '-z'],
    input,
    getDependencies: () => [],
  });
  if (output === undefined) return readCheckout(host, directory) !== undefined;
  const entries = parseConfigList(output).filter(({ key }) => /^submodule\..+\.path$/s.test(key));
  const pathsByKey = new Map(entries.map(({ key, value }) => [key, paths.resolve(root, value)]));
  return pathsByKey.values().some((path) => paths.isSame(path, directory));
}

const getConfigReader = memoizeWeak((host: Host) =>
  memoizeByString((root) => {
    const output = queryGit(host, {
      directory: root,
      args: ['config', '--list', '--show-origin', '-z'],
      getDependencies: (stdout) => listConfigFiles(host, root, parseConfigList(stdout.toString())),
    });
    return output === undefined ? undefined : parseConfigList(output);
  }),
);

/** Returns git's stdout, or undefined if git is unavailable or fails. */
function queryGit(host: Host, request: CachedRequest): string | undefined {
  return queryGitBytes(host, request)?.toString();
}

function queryGitBytes({ fs, runGit }: Host, request: CachedRequest): Buffer | undefined {
  const result = runGit?.(request);
  if (!result) return undefined;
  // A snapshot becomes outdated only through paths that were accessed on it.
  for (const path of request.getDependencies(result.stdout)) fs.getKind(path);
  return result.exitCode === 0 ? result.stdout : undefined;
}

/** Parses the output of `git config --list --show-origin -z`. A key without a value means true. */
function parseConfigList(output: string): ConfigEntry[] {
  return Array.from(
    output.matchAll(/[^:\0]*:([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g),
    ([, origin = '', key = '', value = 'true']) => ({ origin, key, value }),
  );
}

/** Lists the files that define `entries`, and those that could: the standard locations and every include. */
function listConfigFiles(host: Host, root: string, entries: ConfigEntry[]): string[] {
  const { paths, home, env } = host;
  const { gitDir = root, commonDir = root } = readCheckout(host, root) ?? {};
  const includes = entries
    .filter(({ key }) => /^include(?:if\..+)?\.path$/s.test(key))
    .map(({ origin, value }) => paths.resolve(root, paths.dirname(origin), expandHome(host, value)));
  const files = [
    paths.join(commonDir, 'config'),
    paths.join(gitDir, 'config.worktree'),
    paths.join(gitDir, 'HEAD'), // For `includeIf "onbranch:…"`.
    env.GIT_CONFIG_GLOBAL ?? paths.join(home, '.gitconfig'),
    paths.join(getXdgGitDirectory(host), 'config'),
    ...entries.map(({ origin }) => origin).filter(Boolean),
    ...includes,
  ];
  return [...new Set(files.map((file) => paths.resolve(root, file)))];
}

function getXdgGitDirectory({ paths, home, env }: Host): string {
  return paths.join(env.XDG_CONFIG_HOME || paths.join(home, '.config'), 'git');
}
