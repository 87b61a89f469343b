import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { getDefaultManagedDirectory } from '../../server/src/vfs/host.ts';
import { MemoryFileSystem } from '../../server/src/vfs/memory.ts';
import { createPaths } from '../../server/src/vfs/paths.ts';

const HOMES = { win32: 'C:\\Users\\me', darwin: '/Users/me', linux: '/home/me' };
const PROJECTS = { win32: 'C:\\src\\app', darwin: '/Users/me/app', linux: '/home/me/app' };

/** Returns the context on an in-memory computer. `files` maps absolute paths to text, or to a value to write as JSON. */
export async function getPlatformContext(platform, files, { cwd = PROJECTS[platform], filePath, ...overrides } = {}) {
  const paths = createPaths(platform);
  const fs = new MemoryFileSystem(paths);
  fs.createDirectory(cwd);
  for (const [path, body] of Object.entries(files)) {
    fs.writeFile(path, typeof body === 'string' ? body : JSON.stringify(body));
  }
  const machine = {
    paths,
    home: HOMES[platform],
    managedDirectory: getDefaultManagedDirectory(platform),
    env: {},
    runGit: undefined,
    systemPolicy: undefined,
    ...overrides,
  };
  const analysis = await new AnalysisHost({ machine, fs }).getSnapshot();
  const { loaded, notLoaded, notes } = await analysis.getContext({ launchDirectory: cwd, filePath });
  return {
    loaded,
    paths: loaded.map(({ path }) => path),
    labels: loaded.map(({ display }) => display.label),
    texts: loaded.map(({ text }) => text),
    skipped: notLoaded.map(({ display, cause }) => [display.label, cause.kind]),
    notes: notes.map(({ message }) => message),
  };
}
