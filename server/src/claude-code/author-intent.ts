// Heuristics for what an author intended. They decide what is reported, and never what loads.
import { countOccurrences } from '../common/line-index.ts';
import type { Span } from '../common/span.ts';
import { isImportableExtension } from './importable-extensions.ts';
import { readText } from '../vfs/file-system.ts';
import { PACKAGE_MANIFEST_NAMES } from './instruction-paths.ts';
import { isSecretFile } from './secrets.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import type { LoadResult } from '../model/load-result.ts';

type ImportSite = NonNullable<LoadResult['importSite']>;

/** Returns whether a failed import is not intended as a path, but is a handle, decorator, package name or alias. */
export function isMention(launch: LaunchConfiguration, { importSite, path, skipReason }: LoadResult): boolean {
  if (!importSite || (skipReason?.kind !== 'missing' && skipReason?.kind !== 'folder')) return false;
  const { host } = launch;
  if (!isProseExtension(host.paths.extname(importSite.importer.path)) || isSecretFile(host, importSite.importer.path))
    return true;
  const { before, after } = getSurroundingText(
    readText(host.fs, importSite.importer.path) ?? '',
    importSite.written.span,
  );
  // Claude Code also parses imports in the code spans of a list item.
  if (countOccurrences(before, '`') % 2 === 1) return true;
  const isAloneOnLine = /^\s*(?:[-*+]\s+)?$/.test(before) && after.trim() === '';
  return !(skipReason.kind === 'folder' ? isIntendedAsDirectory : isIntendedAsFile)(
    launch,
    importSite,
    path,
    isAloneOnLine,
  );
}

/** In other imported files, `@` is part of the file's own syntax. */
export function isProseExtension(extension: string): boolean {
  return /^\.(?:md|txt|text|rst|adoc)$/i.test(extension);
}

const MAX_SURROUNDING_CHARACTERS = 300;

/** Returns up to `MAX_SURROUNDING_CHARACTERS` of the same line on each side of a span. */
export function getSurroundingText(source: string, { start, end }: Span): { before: string; after: string } {
  const before = source.slice(Math.max(0, start - MAX_SURROUNDING_CHARACTERS), start);
  return {
    before: before.slice(before.lastIndexOf('\n') + 1),
    after: source.slice(end, end + MAX_SURROUNDING_CHARACTERS).split('\n', 1)[0]!,
  };
}

function isIntendedAsDirectory(
  { host }: LaunchConfiguration,
  { written: { target } }: ImportSite,
  path: string,
  isAloneOnLine: boolean,
): boolean {
  if (/^\.{1,2}\/|^\.\w|^~\/|\w\/$/.test(target)) return true;
  const names = (host.fs.readDirectory(path) ?? []).map(({ name }) => name);
  // A team or a package often has the same name as its directory.
  if (names.some((name) => PACKAGE_MANIFEST_NAMES.includes(name))) return false;
  const hasMarkdownFiles = names.some((name) => name.endsWith('.md'));
  return /^docs?$/.test(target) || (hasMarkdownFiles && (isAloneOnLine || target.includes('/')));
}

function isIntendedAsFile(
  { host, root }: LaunchConfiguration,
  { importer, written }: ImportSite,
  path: string,
  isAloneOnLine: boolean,
): boolean {
  const { fs, paths } = host;
  const { target } = written;
  const bases = [paths.dirname(importer.path), root];
  const hasKind = (relativePath: string, kind: string) =>
    bases.some((base) => fs.getKind(paths.join(base, relativePath)) === kind);
  const wildcardDirectory = getWildcardDirectory(target);
  if (wildcardDirectory) return hasKind(wildcardDirectory, 'directory');
  if (PLACEHOLDER_PATH.test(target)) return false;
  if (/^(?:\.{1,2}|~)\/./.test(target)) return true;

  const name = /^.*[\p{L}\p{N}]/u.exec(target)?.[0] ?? '';
  const [firstSegment = '', secondSegment] = name.split('/');
  if (secondSegment && fs.getKind(paths.join(root, 'node_modules', `@${firstSegment}`, secondSegment))) return false;
  if (/[^./]\.(?:md[xc]?|markdown|txt|rst)(?![\w./(-])/i.test(name)) return true;
  if (CONVENTIONAL_FILE_NAME.test(name)) return true;
  const extension = paths.extname(name);
  const looksLikeFile = firstSegment !== '' && /[./]|^[A-Z_]+$|^[A-Z]\w+file$/.test(name);
  if (looksLikeFile && (hasKind(name, 'file') || hasKind(`${name}.md`, 'file'))) return true;
  if (secondSegment === undefined)
    return /^[\w.-]+\.(?:json|ya?ml|toml)$/.test(name) || (isAloneOnLine && UNAMBIGUOUS_FILE_NAME.test(name));
  if (extension === '') return fs.getKind(`${path}.md`) === 'file' || (isAloneOnLine && /^docs?$/.test(firstSegment));
  // A JavaScript path alias does not refer to these file types.
  if (firstSegment !== '' && /^[\w./-]+\.(?:sh|sql|py)$/.test(name)) return true;
  if (firstSegment === '' || !isImportableExtension(extension)) return false;
  return hasKind(firstSegment, 'directory') || (isAloneOnLine && extension !== '.js' && /^[\w./-]+$/.test(name));
}

/** Conventional files without an extension, which are paths even in the middle of a sentence. */
const CONVENTIONAL_FILE_NAME =
  /(?:^|\/)(?:README|CONTRIBUTING|CHANGELOG|LICEN[CS]E|ARCHITECTURE|INSTALL|HACKING|(?:Make|Docker|Just|Gem)file)$/;

/** File names that cannot be a decorator or a handle. */
const UNAMBIGUOUS_FILE_NAME = /^[\w-]+\.(?:sql|py|tsx?|sh|prisma|graphql|proto|rs|rb|xml|ini)$/;

/** Returns `docs` for `docs/*.md`, and undefined if `target` is not such a wildcard. */
export function getWildcardDirectory(target: string): string | undefined {
  return /^([\w./-]+?)\/(?:\*\*\/)?\*\.md$/.exec(target)?.[1];
}

const PLACEHOLDER_PATH =
  /[*<>{$]|(?<!\/)@|\.\.\.[^.]|\[[^[]+\]\.md|(?:^|\/)path\/to\/|(?:^|\/)(?:file(?:name)?|x{3,})\.\w+$/i;

/** Returns whether `path` is in a template or a test fixture, whose references need not exist in this project. */
export function isTemplate({ host, root }: LaunchConfiguration, path: string): boolean {
  const relativePath = (host.paths.getSubpath(root, path) ?? '').replace(/\.claude\/rules\/.*/, '');
  return /(?:^|\/)_*(?:templates?|fixtures|testdata|scaffolds?|boilerplates?)_*\//i.test(relativePath);
}

const DOCUMENTATION_DIRECTORY =
  /(?:^|\/)(?:docs?|documentation|content|website|site|blog|wiki|guides?|prompts?|templates?|\.\w+\/[^/]+)\//i;

/** Distinguishes a misnamed `claude.md` or `agents.md` from a documentation page about Claude or agents. */
export function isIntendedAsInstructions({ host: { fs, paths }, root }: LaunchConfiguration, path: string): boolean {
  const directory = paths.dirname(path);
  const entries = (fs.readDirectory(directory) ?? []).map(({ name }) => name);
  const name = paths.basename(path);
  const isPackage = paths.isSame(directory, root) || entries.some((entry) => PACKAGE_MANIFEST_NAMES.includes(entry));
  if (paths.basename(directory) === '.claude' || /^[A-Z]{6}/.test(name)) return true;
  const hasSiblingPages = entries.some((entry) => entry !== name && /\.mdx?$/.test(entry) && !/^[A-Z]{6}/.test(entry));
  const isInDocumentation = DOCUMENTATION_DIRECTORY.test(paths.getSubpath(root, path) ?? '');
  // A documentation site can have a package manifest too.
  if (isPackage) return !(hasSiblingPages && isInDocumentation);
  return /^claude/i.test(name) && !hasSiblingPages && !isInDocumentation;
}
