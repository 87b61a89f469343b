/** Claude Code's limits, from the conformance cases. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_IMPORT_HOPS = 4;
export const MAX_BRACE_RESULTS = 1000;
export const MEMORY_LINES = 200;
export const MEMORY_CHARACTERS = 25_000;
export const ON_READ_CHARACTERS = { largeWindow: 150_000, smallWindow: 40_000 };
export const AGENTS_CHARACTERS = 100_000;
export const AGENTS_PREVIEW_CHARACTERS = 2000;

/** This product's limits, which docs/limits.md lists. */
export const MAX_JSON_BYTES = 64 * 1024 * 1024;
export const MAX_FRONT_MATTER_CHARACTERS = 100_000;
export const MAX_PATTERN_CHARACTERS = 4096;
export const MAX_UNLOADABLE_LINKED_ENTRIES = 500;
export const MAX_IMPORTS = 20_000;
export const MAX_NESTING = 50;
export const PARSE_TIMEOUT_MS = 1500;
export const MATCH_TIMEOUT_MS = 250;
