import type { Origin } from '../../model/context-definition.ts';
import type { Declaration } from '../../model/context.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';

export interface SettingDeclaration {
  value: string;
  origin: Origin;
  declaration: Declaration;
}

/** Returns the effective value of the top-level setting `key`, if it is a string that is not empty. */
export function findSettingDeclaration({ settings }: LaunchConfiguration, key: string): SettingDeclaration | undefined {
  const file = settings.findLast(({ values }) => values[key] !== undefined);
  const value = file?.values[key];
  if (!file || typeof value !== 'string' || value === '') return undefined;
  return { value, origin: { layer: file.scope }, declaration: { path: file.path, jsonPath: [key] } };
}
