import { MAX_IMPORT_HOPS } from '../common/limits.ts';
import {
  markResultsSkipped,
  markSkipped,
  type FileCandidate,
  type LoadResult,
  type LoadTrigger,
  type SkipReason,
} from '../model/load-result.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import { expandHome } from '../vfs/host.ts';
import { readTrackedFile } from './edit-cache.ts';
import { isExcludedBy } from './excludes.ts';
import { isImportableExtension } from './importable-extensions.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';

/** The state of one search for instruction files, at launch or after a read. Each path loads once in a pass. */
export interface LoadPass {
  launch: LaunchConfiguration;
  when: LoadTrigger;
  visitedPaths: Set<string>;
  /** Whether the user's approval of files outside the launch directory applies in this pass. */
  usesApproval: boolean;
}

export function startPass(launch: LaunchConfiguration, when: LoadTrigger): LoadPass {
  return { launch, when, visitedPaths: new Set(), usesApproval: when === 'launch' };
}

/** Runs `load`. With a `skipReason`, its results are marked as skipped and its paths can still load later in `pass`. */
export function loadUnlessSkipped(
  pass: LoadPass,
  skipReason: SkipReason | undefined,
  load: (pass: LoadPass) => LoadResult[],
): LoadResult[] {
  if (!skipReason) return load(pass);
  return markResultsSkipped(load({ ...pass, visitedPaths: new Set(pass.visitedPaths) }), skipReason);
}

/** Loads a file and then its imports, depth first. A missing file has a result only if it is imported. */
export function loadFile(pass: LoadPass, candidate: FileCandidate): LoadResult[] {
  const { fs, paths } = pass.launch.host;
  const { path, layer, directory, importSite } = candidate;
  if (!importSite && !fs.getKind(path) && !fs.isLink(path)) return [];
  const realPath = fs.getRealPath(path) ?? path;
  const skipReason = getSkipReason(pass, candidate, realPath);
  if (skipReason) return [markSkipped(candidate, skipReason)];
  pass.visitedPaths.add(paths.getKey(path)).add(paths.getKey(realPath));

  const content = readTrackedFile(fs, path);
  if (content.problem) return [markSkipped(candidate, { kind: content.problem })];
  const document = parseInstructions(content);
  const text = document.text.trim();
  if (text === '') return [markSkipped({ ...candidate, document }, { kind: 'empty' })];

  const importResults = document.imports.flatMap((written) =>
    loadFile(pass, {
      path: resolveImportPath(pass.launch, realPath, written.target),
      layer,
      directory,
      role: 'import',
      importSite: { importer: candidate, written, hop: (importSite?.hop ?? 0) + 1 },
    }),
  );
  return [{ ...candidate, when: pass.when, document, text }, ...importResults];
}

/** Resolves `@target` against the real path of the importing file. */
export function resolveImportPath({ host }: LaunchConfiguration, importerRealPath: string, target: string): string {
  return host.paths.resolve(host.paths.dirname(importerRealPath), expandHome(host, target));
}

/** Returns the reason to skip a file outside the launch directory, unless the user's approval applies. */
export function getExternalFileReason({ launch, usesApproval }: LoadPass): SkipReason | undefined {
  return usesApproval && launch.approvesExternalFiles ? undefined : { kind: 'external', approvable: usesApproval };
}

function getSkipReason(pass: LoadPass, candidate: FileCandidate, realPath: string): SkipReason | undefined {
  const { launch, visitedPaths } = pass;
  const { paths } = launch.host;
  const { path, source, layer, importSite } = candidate;
  if (visitedPaths.has(paths.getKey(path)) || visitedPaths.has(paths.getKey(realPath)))
    return { kind: 'already-loaded' };
  const reason = getImportFailure(launch, candidate) ?? getSettingsReason(launch, candidate, realPath);
  if (reason || layer === 'user') return reason;

  const isExternalImport = importSite && !(paths.contains(launch.cwd, path) && paths.contains(launch.cwd, realPath));
  const externalReason = isExternalImport && getExternalFileReason(pass);
  if (externalReason) return externalReason;
  const isIndirect =
    layer !== 'managed' && (importSite !== undefined || source !== undefined || !paths.isSame(realPath, path));
  return isIndirect && !launch.isInWorkingDirectories(realPath) ? launch.outsideReadReason : undefined;
}

function getImportFailure({ host }: LaunchConfiguration, { path, importSite }: FileCandidate): SkipReason | undefined {
  if (!importSite) return undefined;
  const kind = host.fs.getKind(path);
  if (kind === 'directory') return { kind: 'folder' };
  if (!kind) return { kind: host.fs.readFile(path).problem ?? 'missing' };
  if (!isImportableExtension(host.paths.extname(path))) return { kind: 'file-type' };
  return importSite.hop > MAX_IMPORT_HOPS ? { kind: 'too-deep' } : undefined;
}

/** `claudeMdExcludes` does not apply to managed files. Deny rules apply to neither managed nor user files. */
function getSettingsReason(
  launch: LaunchConfiguration,
  candidate: FileCandidate,
  realPath: string,
): SkipReason | undefined {
  const { path, source = path, layer } = candidate;
  if (layer === 'managed') return undefined;
  const exclude = launch.excludes.find((entry) => isExcludedBy(entry, candidate));
  if (exclude) return { kind: 'excluded', pattern: exclude.pattern, settings: exclude.settings };
  if (layer === 'user') return undefined;
  const denyRule = [...new Set([path, realPath, source])].map((alias) => launch.findDenyRule(alias)).find(Boolean);
  return denyRule && { kind: 'denied', ...denyRule };
}
