// Builds Markdown for hovers and tooltips. Text from a file must never become a link, an image or an icon.
import { escapeControlCharacters, formatNumber } from '../common/strings.ts';

export function escapeMarkdown(text: string): string {
  return escapeControlCharacters(text)
    .trimStart()
    .replace(/[\\`*_[\]<>&~|$@]|:(?=\/\/)|(?<=www)\.|^[#+=-]|(?<=^\d+)[.)]/gi, '\\$&');
}

export function formatCodeSpan(text: string): string {
  const content = escapeControlCharacters(text).replaceAll('$(', '$\u200b(');
  const longestRun = (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${content} ${fence}` : `\`${content}\``;
}

export function formatBulletList<Item>(items: readonly Item[], format: (item: Item) => string, limit: number): string {
  const lines = items.slice(0, limit).map((item) => `- ${format(item)}`);
  if (items.length > limit) lines.push(`- and ${formatNumber(items.length - limit)} more`);
  return lines.join('\n');
}

export function joinParagraphs(...paragraphs: (string | false | undefined)[]): string {
  return paragraphs.filter(Boolean).join('\n\n');
}

/** Removes the bold markers, and the escapes and code spans that this module writes, for a client without Markdown. */
export function convertToPlainText(markdown: string): string {
  return markdown.replace(
    /\\(.)|(`{2,}) (.*?) \2|`(.*?)`|\*\*/g,
    (_, character?: string, _fence?: string, paddedCode?: string, code?: string) =>
      character ?? paddedCode ?? code ?? '',
  );
}

/** For CodeLens titles, where `$(name)` is an icon. */
export function escapeIcons(text: string): string {
  return escapeControlCharacters(text).replaceAll('$(', '\\$(');
}
