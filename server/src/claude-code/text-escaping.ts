// The changes that Claude Code makes to a file's text before it sends it. Instruction files at launch are unchanged.

/** The recorded tags of Claude Code's own messages, with `_` written as `-`. */
const RESERVED_TAGS = new Set(
  `agent-message bash-exit-code bash-input bash-stderr bash-stdout command-args command-message command-name
  cross-session-message function-results local-command-caveat local-command-stderr local-command-stdout
  persisted-output sandbox-violations system-reminder task-notification teammate-message tick tool-use-error
  total-tokens user-prompt-submit-hook`.split(/\s+/),
);
const RESERVED_NAMESPACE = 'antml';

/** `<` or a character that resembles it, followed by a tag name and an optional namespace colon. */
const TAG_START = /[<\u2039\u2329\u27E8\u3008\uFE64\uFF1C](?=[\s\/]*([\p{L}\p{N}\p{Pd}\p{Cf}_]{1,64})(:?))/gv;

const INVISIBLE_CHARACTER = /[[\p{C}\p{Default_Ignorable_Code_Point}]--\t--\n--\u200C--\u200D--\uFE0E--\uFE0F]/gv;

/** Replaces the `<` of each reserved tag with `<\`, as in auto memory and in files that load on a read. */
export function escapeReservedTags(text: string): string {
  return text.replace(TAG_START, (bracket, name: string, colon: string) => {
    const canonicalName = name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\p{Cf}/gv, '')
      .replace(/[\p{Pd}_]/gv, '-');
    return RESERVED_TAGS.has(canonicalName) || (colon && canonicalName === RESERVED_NAMESPACE) ? '<\\' : bracket;
  });
}

/** Escapes `<system-reminder>` as in a hook's output, which is how a nested AGENTS.md is delivered. */
export function escapeHookOutput(text: string): string {
  return text.replace(/<(?=\s*(?:\/\s*)?system-reminder\b)/gi, '&lt;');
}

/** Normalizes line separators, and removes invisible characters other than joiners and emoji variation selectors. */
export function removeInvisibleCharacters(text: string): string {
  return text.replace(/[\r\u2028\u2029]/g, '\n').replace(INVISIBLE_CHARACTER, '');
}
