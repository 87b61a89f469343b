import os from 'node:os';
import { createGitRunner } from './git-command.ts';
import { getDefaultManagedDirectory, type Environment, type Machine } from './host.ts';
import { createPaths } from './paths.ts';
import { createSystemPolicyReader } from './system-policy.ts';

export interface MachineOptions {
  managedDirectory?: string;
  /** Variables that override those of this process. They do not apply to git. */
  env?: Environment;
  /** False for a workspace that the editor does not trust, where git is never started. Defaults to true. */
  isWorkspaceTrusted?: boolean;
}

// Shared by all machines, so that their caches outlive a change of options.
const runUserGit = createGitRunner(process.env);
const systemPolicy = createSystemPolicyReader();

/** Returns the computer that this process runs on. */
export function getCurrentMachine({ managedDirectory, env, isWorkspaceTrusted = true }: MachineOptions = {}): Machine {
  return {
    paths: createPaths(process.platform),
    home: os.homedir(),
    managedDirectory: managedDirectory ?? getDefaultManagedDirectory(process.platform),
    env: { ...process.env, ...env },
    runGit: isWorkspaceTrusted ? runUserGit : undefined,
    systemPolicy,
  };
}
