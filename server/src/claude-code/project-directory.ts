import type { Environment } from '../vfs/host.ts';

export const MAX_DIRECTORY_NAME_LENGTH = 200;

/** Returns the name of the directory below `projects`, in the config directory, for the project at `path`. */
export function getProjectDirectoryName(path: string, platform?: string): string {
  const normalizedPath = platform === 'darwin' ? path.normalize('NFC') : path;
  const name = normalizedPath.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= MAX_DIRECTORY_NAME_LENGTH) return name;
  let hash = 0;
  for (const codeUnit of normalizedPath.split('')) hash = (Math.imul(hash, 31) + codeUnit.charCodeAt(0)) | 0;
  return `${name.slice(0, MAX_DIRECTORY_NAME_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

/** Returns CLAUDE_CODE_PROJECT_DIR_NAME if it applies: it needs CLAUDE_CONFIG_DIR, and must be a portable file name. */
export function getProjectDirectoryOverride(env: Environment): string | undefined {
  const name = env.CLAUDE_CODE_PROJECT_DIR_NAME ?? '';
  const isValid = /^[\w-]{1,64}$/.test(name) && !/^(?:con|prn|aux|nul|com\d|lpt\d)$/i.test(name);
  return env.CLAUDE_CONFIG_DIR && isValid ? name : undefined;
}
