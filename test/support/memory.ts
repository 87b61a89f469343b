// A project in memory for one test. Paths are as in a conformance case: `ws/`, `home/` and `managed/`.
import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { MemoryFileSystem } from '../../server/src/vfs/memory.ts';
import { planWrites } from '../../server/src/vfs/operations.ts';
import { createPaths } from '../../server/src/vfs/paths.ts';
import { createFileIndex } from '../../server/src/workspace/file-index.ts';
import { openProject } from '../../server/src/workspace/project.ts';
import { scanToCompletion } from '../../server/src/workspace/scanner.ts';

const ROOT = '/scratch/case';
const SLUG = '-scratch-case';

/** `ws/` is a git checkout unless `layout.git` says otherwise. Tests that run git or the command line use `tree`. */
export function createMemoryTree(files, { git = ['ws'], cwd = 'ws', env = {} } = {}) {
  const paths = createPaths('linux');
  const fs = new MemoryFileSystem(paths);
  const expand = (text) => text.replaceAll('${ROOT}', ROOT).replaceAll('${SLUG}', SLUG);
  const collapse = (text) => text.replaceAll(ROOT, '${ROOT}').replaceAll(SLUG, '${SLUG}');
  const at = (relativePath) => paths.join(ROOT, expand(relativePath));

  function write(name, body) {
    if (typeof body === 'string') fs.writeFile(at(name), expand(body));
    else if (body.link) fs.createLink(at(name), expand(body.link));
    else if (body.base64) fs.writeFile(at(name), Buffer.from(body.base64, 'base64'));
    else fs.writeFile(at(name), body.repeat.repeat(body.times));
  }

  for (const directory of ['home', 'managed', cwd]) fs.createDirectory(at(directory));
  for (const directory of git) {
    write(`${directory}/.git/HEAD`, 'ref: refs/heads/main\n');
    write(`${directory}/.git/info/exclude`, '');
  }
  for (const [name, body] of Object.entries(files)) write(name, body);

  const variables = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)]));
  const machine = { paths, home: at('home'), managedDirectory: at('managed'), env: variables, runGit: undefined };
  const createAnalysisHost = () => new AnalysisHost({ machine, fs });
  const host = () => createAnalysisHost().createSnapshot().host;

  return {
    root: ROOT,
    cwd: at(cwd),
    fs,
    at,
    expand,
    collapse,
    relative: (path) => collapse(paths.relative(ROOT, path)),
    createAnalysisHost,
    /** The service API over the current content. */
    analysis: () => createAnalysisHost().getSnapshot(),
    host,
    project: (options = {}, currentHost = host()) =>
      openProject(currentHost, scanToCompletion(currentHost, createFileIndex(currentHost, at('ws'))), options),
    write,
    read(name) {
      const { problem, text, bom } = fs.readFile(at(name));
      if (problem) throw new Error(`Cannot read ${name}: ${problem}`);
      return bom ? `\uFEFF${text}` : text;
    },
    apply(operations) {
      for (const { path, newBytes, newPath } of planWrites(host(), operations)) {
        if (newPath) fs.delete(path);
        fs.writeFile(newPath ?? path, newBytes);
      }
    },
  };
}
