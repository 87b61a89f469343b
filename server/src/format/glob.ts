/** Describes what one of Claude Code's .gitignore patterns matches. `quote` formats the parts that come from the pattern. */
export function formatGlob(glob: string, quote: (text: string) => string): string {
  if (glob.startsWith('!')) return `but not ${formatGlob(glob.slice(1), quote)}`;
  const plain = glob.replace(/\/$/, '');
  const names = plain.replace(/^\//, '').split('/');
  const isAnywhere = !plain.includes('/') || names[0] === '**';
  const name = names.pop() ?? '';
  const isRecursive = names.at(-1) === '**' || isAnywhere;
  const parentPath = names
    .filter((segment, index) => segment !== '**' || (index > 0 && index < names.length - 1))
    .join('/');
  const extension = /^\*(\.[^*?[]+)$/.exec(name)?.[1];
  const isDirectory = !name.slice(1).includes('.') && !name.includes('*');
  if (isDirectory)
    return `everything in ${isAnywhere ? 'any directory ' : ''}${quote([parentPath, name].filter(Boolean).join('/'))}${isAnywhere ? ', at any depth' : ''}`;
  const subject = /^\*+$/.test(name)
    ? 'every file'
    : extension
      ? `files that end in ${quote(extension)}`
      : `files named ${quote(name)}`;
  if (parentPath === '') return `${subject}, ${isRecursive ? 'at any depth' : 'in the base directory itself'}`;
  const isDeep = names.at(-1) === '**' || /^\*+$/.test(name);
  return `${subject} ${isDeep ? 'anywhere below' : 'directly in'} ${isAnywhere ? 'any directory ' : ''}${quote(parentPath)}`;
}
