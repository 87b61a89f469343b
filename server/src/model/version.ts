/** The Claude Code release that the conformance cases were recorded with, and that the analysis models. */
export const CLAUDE_CODE_VERSION = '2.1.361';
