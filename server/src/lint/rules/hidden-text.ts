import type { Fix } from '../../fixes/fix.ts';
import type { InstructionDocument } from '../../syntax/instruction-document.ts';
import { isKept } from '../../analysis/foreign-files.ts';
import { memoizeWeak, memoizeByString } from '../../common/memoize.ts';
import type { Span } from '../../common/span.ts';
import { formatCount, formatList, truncateText } from '../../common/strings.ts';
import { isWithheldFile, maskSecrets } from '../../claude-code/secrets.ts';
import type { Project, ProjectFile } from '../../workspace/project.ts';
import { defineRule, type Report } from '../rule.ts';

export const hiddenText = defineRule({
  meta: {
    code: 'hidden-text',
    severity: 'warning',
    summary: 'A file contains invisible or direction-changing characters.',
    help: `A model reads characters that an editor does not show, so they can hide instructions from a reviewer. The rule checks your own files, and the files of dependencies that can load and that you have not kept. The message decodes Unicode tag characters.

It does not report emoji sequences, flags, variation selectors, the joiners of Arabic and Indic scripts, or direction marks near right-to-left text.

In your own file, the fix removes the characters.`,
    messages: {
      invisible: '{{count}} ({{codePoints}}), which a model reads and you cannot see.',
      tags: '{{count}} ({{codePoints}}), which a model reads and you cannot see. They spell “{{decodedText}}”.',
      direction: '{{count}} ({{codePoints}}), which can display text in another order than a model reads it.',
    },
  },
  checkOwnFile(project, projectFile) {
    const reports = checkDocument(project, projectFile);
    return reports.map((report) => ({ ...report, fixes: () => createFixes(projectFile.path, report, reports) }));
  },
  checkForeignFile(project, projectFile) {
    const reports = checkDocument(project, projectFile);
    return reports.length > 0 && isKept(project, projectFile) ? [] : reports;
  },
});

type HiddenTextReport = Report<'invisible' | 'tags' | 'direction'>;

function checkDocument({ host }: Project, { document, result }: ProjectFile): HiddenTextReport[] {
  const reports = document ? findHiddenText(document) : [];
  if (reports.length === 0 || !isWithheldFile(host, result)) return reports;
  return reports.map((report) => (report.messageId === 'tags' ? { ...report, messageId: 'invisible' } : report));
}

function createFixes(path: string, report: HiddenTextReport, allReports: HiddenTextReport[]): Fix[] {
  const createFix = (title: string, reports: HiddenTextReport[]): Fix => ({
    title,
    changes: [{ kind: 'edit', path, edits: reports.map(({ span }) => ({ span, text: '' })) }],
  });
  const singleFix = createFix('Remove the hidden characters', [report]);
  return allReports.length > 1
    ? [singleFix, createFix('Remove all hidden characters in this file', allReports)]
    : [singleFix];
}

const CONTROLS = String.raw`\x01-\x08\x0e-\x1f\x7f-\x9f`;
const FORMATS = String.raw`\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb`;
/** Tags, further selectors and musical formatting, as surrogate pairs. */
const ASTRAL = String.raw`\udb40[\udc00-\uddef]|\ud834[\udd73-\udd7a]`;
const createRunPattern = (characters: string) => new RegExp(`(?:[${characters}]|${ASTRAL}){1,4096}`, 'g');
const [HIDDEN_RUN, FORMAT_RUN] = [createRunPattern(CONTROLS + FORMATS), createRunPattern(FORMATS)];

const findHiddenText = memoizeWeak(({ source, content }: InstructionDocument): HiddenTextReport[] => {
  const describeRun = memoizeByString(describeCharacters);
  // Text in another encoding decodes to many control characters, so only format characters are reported in it.
  return [...source.matchAll(content.rawBytes ? FORMAT_RUN : HIDDEN_RUN)].flatMap(({ 0: run, index }) => {
    const span = { start: index, end: index + run.length };
    return isLegitimateUse(source, span, run) ? [] : [{ span, ...describeRun(run) }];
  });
});

// With the `u` flag, Node 26 does not match an astral character by a class in front of `$`.
const ENDS_WITH_EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/v;
/** From Hebrew and Arabic to the scripts of India and South-East Asia, and Mongolian. */
// eslint-disable-next-line no-misleading-character-class -- ranges, not a letter with its mark
const JOINING_SCRIPT = /[\u0590-\u109f\u1780-\u18af\u1a00-\u1bff\ua8e0-\uaa7f\ufb1d-\ufdff\ufe70-\ufefc]/;
const UNSPACED_SCRIPT = /[\u0e00-\u109f\u1780-\u17ff]/;
const RIGHT_TO_LEFT = /[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Returns whether an emoji sequence or the surrounding script needs the characters in `run`. */
function isLegitimateUse(source: string, { start, end }: Span, run: string): boolean {
  const [before, after] = [source.slice(Math.max(0, start - 2), start), source.slice(end, end + 2)];
  // One selector picks the glyph of an emoji, or is left over from one; the most common case by far.
  if (/^[\ufe0e\ufe0f]{1,2}$/.test(run)) return !/[a-z]$/i.test(before);
  if (/^\ufe0f?\u200d$/.test(run) && ENDS_WITH_EMOJI.test(before)) return true;
  if (/^[\u{e0061}-\u{e007a}\u{e0030}-\u{e0039}]{4,6}\u{e007f}$/u.test(run)) return before === '🏴';
  if (/^[\ufe00-\ufe0d\u{e0100}-\u{e01ef}\u180e]$/u.test(run)) return /[^\0-\u024f]$/.test(before);
  if (/^(?:\u034f|\u200c|\u200d){1,2}$/.test(run)) return JOINING_SCRIPT.test(before + after);
  if (run === '\u200b') return UNSPACED_SCRIPT.test(before + after);
  // The two overrides are not among these: no script needs them.
  const isDirectionMark = /^[\u061c\u200c\u200e\u200f\u202a-\u202c\u2066-\u2069]{1,3}$/.test(run);
  return isDirectionMark && RIGHT_TO_LEFT.test(source.slice(Math.max(0, start - 200), end + 200));
}

function describeCharacters(run: string): Pick<HiddenTextReport, 'messageId' | 'data'> {
  const codes = [...run].map((character) => character.codePointAt(0) ?? 0);
  const names = [...new Set(codes)].map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  const asciiCodes = codes.filter((code) => code >= 0xe0020 && code < 0xe007f).map((code) => code - 0xe0000);
  const decodedText = truncateText(maskSecrets(String.fromCodePoint(...asciiCodes)));
  const data = { count: formatCount(codes.length, 'hidden character'), codePoints: formatList(names), decodedText };
  if (decodedText) return { messageId: 'tags', data };
  return { messageId: /[\u202a-\u202e\u2066-\u2069]/.test(run) ? 'direction' : 'invisible', data };
}
