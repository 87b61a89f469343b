import type { FileSystem } from './file-system.ts';
import type { Paths } from './paths.ts';

/**
 * Returns a view of `fs` that contains only `roots`, their ancestor directories, and the targets of the symlinks that
 * are resolved through the view.
 */
export function restrictFileSystem(fs: FileSystem, paths: Paths, roots: readonly string[]): FileSystem {
  const visibleRoots = [...roots];
  const isInside = (path: string) => visibleRoots.some((root) => paths.contains(root, path));
  const isVisible = (path: string) => isInside(path) || visibleRoots.some((root) => paths.contains(path, root));
  return {
    ...(fs.scanDirectory && { scanDirectory: fs.scanDirectory }),
    getKind: (path) => (isVisible(path) ? fs.getKind(path) : undefined),
    isLink: (path) => isVisible(path) && fs.isLink(path),
    getRealPath: (path) => {
      const realPath = isVisible(path) ? fs.getRealPath(path) : undefined;
      if (realPath !== undefined && realPath !== path && !isInside(realPath)) visibleRoots.push(realPath);
      return realPath;
    },
    readDirectory: (path) =>
      isInside(path)
        ? fs.readDirectory(path)
        : isVisible(path)
          ? fs.readDirectory(path)?.filter(({ name }) => isVisible(paths.joinName(path, name)))
          : undefined,
    readFile: (path, maxBytes) => (isVisible(path) ? fs.readFile(path, maxBytes) : { problem: 'missing' }),
  };
}
