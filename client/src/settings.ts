import * as vscode from 'vscode';
import type { Settings } from '../../server/src/protocol.ts';

export const SETTINGS_SECTION = 'effectiveContext';
const CLAUDE_CODE_ENVIRONMENT = 'claudeCode.environmentVariables';

/** In an untrusted workspace, VS Code omits the workspace values of our settings, which the manifest restricts. */
export function readSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration(SETTINGS_SECTION);
  return {
    configFolder: configuration.get('configFolder'),
    managedFolder: configuration.get('managedFolder'),
    addedFolders: configuration.get('addedFolders'),
    environment: configuration.get('environment'),
    claudeCodeEnvironment: readClaudeCodeEnvironment(),
  };
}

export function affectsSettings(event: vscode.ConfigurationChangeEvent): boolean {
  return [SETTINGS_SECTION, CLAUDE_CODE_ENVIRONMENT].some((section) => event.affectsConfiguration(section));
}

/** Our manifest cannot restrict another extension's setting, so an untrusted workspace's value is skipped here. */
function readClaudeCodeEnvironment(): Settings['claudeCodeEnvironment'] {
  const configuration = vscode.workspace.getConfiguration();
  const variables: unknown = vscode.workspace.isTrusted
    ? configuration.get(CLAUDE_CODE_ENVIRONMENT)
    : configuration.inspect(CLAUDE_CODE_ENVIRONMENT)?.globalValue;
  return Array.isArray(variables) ? variables.filter(isVariable) : [];
}

function isVariable(entry: unknown): entry is { name: string; value: string } {
  const { name, value } = (entry ?? {}) as Record<string, unknown>;
  return typeof name === 'string' && typeof value === 'string';
}
