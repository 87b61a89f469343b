import { isUtf8 } from 'node:buffer';
import { getLineSpan } from '../../common/span.ts';
import type { Fix } from '../../fixes/fix.ts';
import type { FileContent } from '../../vfs/file-system.ts';
import { canLoad } from '../../workspace/project.ts';
import { defineRule, type Report } from '../rule.ts';

const ENCODINGS_BY_BOM: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

const messages = {
  utf16:
    'This file is UTF-16. Claude Code decodes it as UTF-8, so its text is unreadable and its front matter and imports have no effect.',
  binary:
    'This file contains binary data, or UTF-16 without a byte order mark. Claude Code decodes it as UTF-8. Save it as UTF-8.',
  otherEncoding:
    'This file is not UTF-8. Claude Code decodes it as UTF-8, which corrupts its non-ASCII characters. Save it as UTF-8.',
};
type EncodingReport = Report<keyof typeof messages>;

interface DecodedFile {
  path: string;
  content: FileContent;
}

export const fileGarbled = defineRule({
  meta: {
    code: 'file-garbled',
    severity: 'warning',
    summary: 'An instruction file, skill or subagent is not UTF-8, so Claude receives corrupted text.',
    help: `Claude Code decodes every instruction file, skill, command and subagent as UTF-8.

Fix: save the file as UTF-8. \`--fix\` does so only for an instruction file in UTF-16 with a byte order mark, because any other encoding is a guess, and a skill's or subagent's front matter would take effect.`,
    messages,
  },
  // Another program may require UTF-16 in an imported data file.
  checkLoadedFile: (_, { path, document }) => checkEncoding({ path, content: document.content }, path.endsWith('.md')),
  checkDefinition(project, { definition: { path, document, isDeliberate } }) {
    const file = project.getFile(path);
    const isImported = file !== undefined && canLoad(file);
    return !document || isDeliberate || isImported ? [] : checkEncoding({ path, content: document.content }, false);
  },
});

function checkEncoding(file: DecodedFile, isConversionSafe: boolean): EncodingReport[] {
  const bytes = file.content.rawBytes;
  if (!bytes) return [];
  const encoding = ENCODINGS_BY_BOM[bytes.toString('hex', 0, 2)];
  if (!encoding) return [reportUnknownEncoding(file, bytes)];
  const text = new TextDecoder(encoding).decode(bytes);
  const fixes = () => convertToUtf8(file, text, { title: 'Save it as UTF-8', isSafe: isConversionSafe });
  return [{ span: getLineSpan(text, 0), messageId: 'utf16', fixes }];
}

function reportUnknownEncoding(file: DecodedFile, bytes: Buffer): EncodingReport {
  const source = file.content.text;
  const start = Math.max(0, source.indexOf(isUtf8(bytes) ? '\0' : '\uFFFD'));
  // Isolated invalid bytes in ASCII text are Western accents. Longer runs are another script in an unknown encoding.
  const isWestern = !/[^\t-~\uFFFD]|\uFFFD{3}/.test(source);
  const title = 'Save it as UTF-8, decoding it as Windows-1252';
  return {
    span: { start, end: start + 1 },
    messageId: source.includes('\0') ? 'binary' : 'otherEncoding',
    fixes: () => (isWestern ? convertToUtf8(file, new TextDecoder('windows-1252').decode(bytes), { title }) : []),
  };
}

/** Returns no fix if `text` contains characters that indicate a wrong decoding. */
function convertToUtf8({ path, content }: DecodedFile, text: string, fix: Pick<Fix, 'title' | 'isSafe'>): Fix[] {
  if (content.unsaved || /[\0\x80-\x9f\uFFFD]/.test(text)) return [];
  return [{ ...fix, changes: [{ kind: 'recode', path, text }], saveImmediately: true }];
}
