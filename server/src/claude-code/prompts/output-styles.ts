import type { Definition } from '../../model/context-definition.ts';
import { markPromptSkipped, type PromptResult } from '../../model/context.ts';
import { getCustomizationDisabledReason } from '../customization-policy.ts';
import { findMarkdownFiles, listLaunchDirectories } from '../definitions/definition-directories.ts';
import {
  getDefinitionBody,
  getFieldText,
  isFieldEnabled,
  readDefinitionFile,
} from '../definitions/definition-document.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { listComponentPaths } from '../plugins/plugin-manifest.ts';
import { resolvePlugins } from '../plugins/plugins.ts';
import releaseData from '../release-data.json' with { type: 'json' };
import { findSettingDeclaration, type SettingDeclaration } from './setting-declaration.ts';

const DEFAULT_STYLE = 'default';
/** From lowest to highest precedence. Added directories contribute no styles. */
const LAYER_ORDER = ['user', 'project', 'managed'];

/** Returns the style that `outputStyle` selects or a plugin forces, and every other style as not selected. */
export function resolveOutputStyles(launch: LaunchConfiguration): PromptResult[] {
  const styles = readOutputStyles(launch);
  const setting = findSettingDeclaration(launch, 'outputStyle');
  const forced = styles.find(({ origin, document }) => origin.plugin && isFieldEnabled(document, 'force-for-plugin'));
  const named = setting && findStyle(styles, setting.value);
  const forcedReason = forced && { kind: 'forced-style' as const, plugin: forced.origin.plugin ?? '' };

  const results = styles.map((style): PromptResult => {
    const { name, path, origin, document, defect } = style;
    const declaration = style === named ? setting?.declaration : undefined;
    const prompt = { kind: 'output-style', name, path, origin, when: 'launch', declaration } as const;
    if (style === (forced ?? named)) return { ...prompt, text: getDefinitionBody(document) };
    if (named?.name !== name) return { ...prompt, skipReason: defect ?? { kind: 'not-selected' } };
    return { ...prompt, skipReason: defect ?? forcedReason ?? { kind: 'name-taken', by: named.path } };
  });
  if (setting && !named && setting.value.toLowerCase() !== DEFAULT_STYLE) {
    results.push(resolveUndefinedStyle(launch, setting, styles, forcedReason));
  }
  const disabledReason = getCustomizationDisabledReason(launch);
  return results.map((result) => (result.skipReason ? result : markPromptSkipped(result, disabledReason)));
}

/** Letter case is ignored for a managed style, and for a user's style unless another style matches exactly. */
function findStyle(styles: Definition[], name: string): Definition | undefined {
  const stylesByName = new Map(styles.filter(({ defect }) => !defect).map((style) => [style.name, style]));
  const exact = stylesByName.get(name);
  const findInAnyCase = (layer: string) =>
    stylesByName
      .values()
      .find((style) => style.origin.layer === layer && style.name.toLowerCase() === name.toLowerCase());
  return exact?.origin.layer === 'managed' ? exact : (findInAnyCase('managed') ?? exact ?? findInAnyCase('user'));
}

/** Resolves a setting that names no style file: a built-in style, in any letter case, or nothing. */
function resolveUndefinedStyle(
  { host }: LaunchConfiguration,
  { value, declaration, origin }: SettingDeclaration,
  styles: Definition[],
  forcedReason: PromptResult['skipReason'],
): PromptResult {
  const isSimilar = (name: string) => name.toLowerCase() === value.toLowerCase();
  const prompt = { kind: 'output-style', path: declaration.path, when: 'launch', declaration } as const;
  const builtIn = releaseData.builtInOutputStyles.find(isSimilar);
  if (builtIn && !styles.some(({ name }) => name === builtIn))
    return { ...prompt, name: builtIn, origin: { layer: 'built-in' }, skipReason: forcedReason };
  const similar = styles.findLast(
    ({ name, path, defect }) =>
      !defect &&
      [name, name.replace(/^.*:/, ''), host.paths.basename(path), host.paths.basename(path, '.md')].some(isSimilar),
  );
  return { ...prompt, name: value, origin, skipReason: { kind: 'not-found', similarName: similar?.name } };
}

function readOutputStyles(launch: LaunchConfiguration): Definition[] {
  const { host } = launch;
  const directories = listLaunchDirectories(launch, 'output-styles').reverse();
  const sources = [
    ...resolvePlugins(launch).enabled.flatMap((plugin) => listComponentPaths(host, plugin, 'outputStyles')),
    ...LAYER_ORDER.flatMap((layer) => directories.filter(({ origin }) => origin.layer === layer)),
  ];
  return sources.flatMap(({ path: sourcePath, origin, directory }) => {
    const files = host.fs.getKind(sourcePath) === 'file' ? [{ path: sourcePath }] : findMarkdownFiles(host, sourcePath);
    return files.map(({ path }) => {
      const { document, defect } = readDefinitionFile(host.fs, path);
      const name = getFieldText(document, 'name') || host.paths.basename(path, '.md');
      return { name: origin.plugin ? `${origin.plugin}:${name}` : name, path, origin, directory, document, defect };
    });
  });
}
