// Decides which files and which parts of a text must not be displayed.
import { applyEdits } from '../common/edits.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { mergeSpans, type Span } from '../common/span.ts';
import { POLICY_PATH, type FileCandidate } from '../model/load-result.ts';
import { containsPrivateKey, findKeys, findPartialKeys, findTruncatedKeys } from '../syntax/secret-keys.ts';
import { findCredentialArguments, findLiteralCredentialArguments, findPasswords } from '../syntax/secret-passwords.ts';
import type { FileContent } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';

type TextContent = Pick<FileContent, 'text'>;

const SECRET_NAME = new RegExp(
  [
    String.raw`\.env(?:rc|[.-][\w.-]+)?`,
    String.raw`[^/]+\.env`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)\w*`,
    String.raw`[^/]+\.(?:pem|key)`,
    String.raw`\.(?:netrc|pgpass|pypirc|htpasswd|git-credentials|vault-token|claude\.json)`,
    String.raw`(?:[^/]*[._-])?(?:credentials?|secrets?|api[_-]?keys?|service[_-]?account(?:[_-]?key)?)(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv|xml)`,
    String.raw`\.?(?:credentials|secrets?)|token\.(?:json|txt)`,
    String.raw`\.ssh/[^/]+(?<!\.pub)|\.kube/config|\.docker/config\.json`,
  ]
    .map((name) => `/(?:${name})$`)
    .join('|'),
  'i',
);
const SAMPLE_NAME = /(?:example|sample|template|schema|dist)(?:\.\w+)?$/i;

const MARKDOWN_NAME = /\.(?:md|mdx|mdc|markdown)$/i;
/** Other agents' instruction files, such as `.cursorrules`, to which a CLAUDE.md often links. */
const AGENT_RULES_NAME = /\/\.[a-z]+rules$/;
/** Formats in which a value without quotes is a literal. In source code it is a variable. */
const CONFIGURATION_NAME = /\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|config|properties|xml|txt|sh|bash|zsh)$|\/\.?[^/.]+$/i;
const REGISTRY_TOKEN = /:_auth(?:Token)?=[\w+/-]{8}/;
const KUBERNETES_SECRET = /^kind: ["']?Secret["']?\s*$/m;
const KUBERNETES_DATA = /^(?:data|stringData):[ \t]*\r?\n[ \t]+[\w.-]+: ["']?[\w+/]{6}/m;
const SAMPLE_KEY = /(.)\1{5}|example|your/i;
const MASK = '…';

/**
 * Returns whether no output may show or quote the file's text without `--show-secrets`: the file, or the target of its
 * link, is not Markdown, or it holds a private key. This does not depend on detecting the secret.
 */
export function isWithheldFile(host: Host, { path, role }: Pick<FileCandidate, 'path' | 'role'>): boolean {
  if (path === POLICY_PATH) return false;
  const isInstructionName = (name: string) =>
    MARKDOWN_NAME.test(name) || (role !== 'import' && AGENT_RULES_NAME.test(name));
  return !getFileNames(host, path).every(isInstructionName) || isSecretFile(host, path);
}

/** Masks known key formats and literal passwords in a file's text. All other text stays exactly as it is. */
export function maskKeys(text: string): string {
  return maskMatches(text, [findKeys, findTruncatedKeys, findPasswords, findLiteralCredentialArguments]);
}

/** Masks a message or a quotation. Unlike `maskKeys`, it also masks short tokens and every credential argument. */
export function maskSecrets(text: string): string {
  return maskMatches(text, [findKeys, findPartialKeys, findPasswords, findCredentialArguments]);
}

function maskMatches(text: string, finders: ((text: string) => Span[])[]): string {
  const spans = finders.flatMap((find) => find(text));
  const edits = mergeSpans(spans).map((span) => ({ span, text: MASK }));
  return applyEdits(text, edits);
}

/** Returns whether a file is a credentials file: by its name, by the name of its link's target, or by its text. */
export function isSecretFile(host: Host, path: string): boolean {
  const content = host.fs.readFile(path);
  return getFileNames(host, path).some((name) => isSecretContent(name, content.problem ? { text: '' } : content));
}

/** Like `isSecretFile`, but also true for a Markdown file with a complete key. */
export function containsSecrets(host: Host, path: string): boolean {
  const content = host.fs.readFile(path);
  return isSecretFile(host, path) || (!content.problem && containsKey(content));
}

/** Like `isSecretFile`, for a text that need not be on disk. `name` has forward slashes. */
export function isSecretContent(name: string, content: TextContent): boolean {
  if (hasSecretName(name) || containsStoredCredential(content)) return true;
  // Instructions that quote a token are still instructions.
  if (MARKDOWN_NAME.test(name)) return false;
  if (containsKey(content)) return true;
  if (SAMPLE_NAME.test(name)) return false;
  const isKubernetesSecret = KUBERNETES_SECRET.test(content.text) && KUBERNETES_DATA.test(content.text);
  return isKubernetesSecret || getPasswords(content).some(({ isQuoted }) => isQuoted || CONFIGURATION_NAME.test(name));
}

/** `path` has forward slashes. */
export function hasSecretName(path: string): boolean {
  return !MARKDOWN_NAME.test(path) && SECRET_NAME.test(path) && !SAMPLE_NAME.test(path);
}

/** Returns `path` and the target of its link, with forward slashes. */
function getFileNames({ fs, paths }: Host, path: string): string[] {
  const names = fs.isLink(path) ? [path, fs.getRealPath(path) ?? path] : [path];
  return names.map((name) => paths.toForwardSlashes(name));
}

const getPasswords = memoizeWeak(({ text }: TextContent) => findPasswords(text));

const containsKey = memoizeWeak(({ text }: TextContent) =>
  findKeys(text).some(({ start, end }) => !SAMPLE_KEY.test(text.slice(start, end))),
);

const containsStoredCredential = memoizeWeak(
  ({ text }: TextContent) => containsPrivateKey(text) || REGISTRY_TOKEN.test(text),
);
