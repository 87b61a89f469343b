// Splits a simple shell command into words without running it.

const WORD_PART = /'([^']*)'|"([^"\\`]*)"|([^\s'"\\`|&;<>()*?[\]#!]+)|([ \t]+)/y;
const VARIABLE = /\$(?:\{(\w+)\}|(\w+))?/g;

/**
 * Returns the words of `command` with `variables` and a leading `~/` expanded. Returns undefined if it uses any other
 * shell feature, such as a pipe, a redirection, a glob, an escape or a variable that is not in `variables`.
 */
export function splitShellWords(command: string, variables: ReadonlyMap<string, string>): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  for (let offset = 0; offset < command.length; offset = WORD_PART.lastIndex) {
    WORD_PART.lastIndex = offset;
    const match = WORD_PART.exec(command);
    if (!match) return undefined;
    const [, singleQuoted, doubleQuoted, unquoted = '', space] = match;
    if (space !== undefined) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    if (/[{}]/.test(unquoted.replace(VARIABLE, ''))) return undefined;
    const source = doubleQuoted ?? (word === undefined ? unquoted.replace(/^~\//, '$HOME/') : unquoted);
    const part = singleQuoted ?? expandVariables(source, variables);
    if (part === undefined) return undefined;
    word = (word ?? '') + part;
  }
  return word === undefined ? words : [...words, word];
}

/** Returns undefined if `text` contains a `$` that does not start one of `variables`. */
export function expandVariables(text: string, variables: ReadonlyMap<string, string>): string | undefined {
  let isComplete = true;
  const expanded = text.replace(VARIABLE, (_, braced?: string, plain?: string) => {
    const value = variables.get(braced ?? plain ?? '');
    isComplete &&= value !== undefined;
    return value ?? '';
  });
  return isComplete ? expanded : undefined;
}
