import { formatCount, formatList, formatNumber } from '../common/strings.ts';
import type { AuditedFile, AuditResult, CheckoutAudit } from '../service/audit.ts';
import { formatText } from './output.ts';

const MAX_LISTED_FILES = 5;

const EXCLUDE_ADVICE = [
  '',
  'To exclude them: effective-context exclude --dependencies --scope user',
  'That covers node_modules and site-packages in all your projects, and other directories in the current checkout.',
];
const SKILL_ADVICE = [
  '',
  "Excludes do not stop skills. Add the package's directory to .gitignore,",
  'or set "skillOverrides": { "NAME": "off" } in .claude/settings.json.',
];

/** Returns true if a foreign file or skill can load and was not kept. */
export function needsReview(result: AuditResult): boolean {
  return hasUnreviewed(result, 'files') || hasUnreviewed(result, 'skills');
}

function hasUnreviewed({ checkouts }: AuditResult, key: 'files' | 'skills'): boolean {
  return checkouts.some((checkout) => checkout[key].some(({ display }) => display.needsReview));
}

export function formatAuditResult(result: AuditResult): string[] {
  const { checkouts, skipped, summary } = result;
  return [
    ...checkouts.flatMap(formatCheckout),
    ...skipped.map(({ path, reason }) => formatText(`Skipped ${path}: ${reason}.`, 'yellow')),
    ...(skipped.length > 0 ? [''] : []),
    formatText(formatCount(summary.checkouts, 'checkout'), 'bold'),
    `  ${formatNumber(summary.withoutProjectInstructions)} with no project instructions`,
    `  ${formatNumber(summary.withForeign)} with foreign instructions that can load`,
    `  ${formatNumber(summary.withOnlyForeign)} with only foreign ones`,
    ...(hasUnreviewed(result, 'files') ? EXCLUDE_ADVICE : []),
    ...(hasUnreviewed(result, 'skills') ? SKILL_ADVICE : []),
  ];
}

function formatCheckout(checkout: CheckoutAudit): string[] {
  const entries = [...checkout.files.filter(({ origin }) => origin === 'foreign'), ...checkout.skills];
  const packages = [...Map.groupBy(entries, ({ display }) => display.packageLabel ?? '')];
  return [
    formatText(checkout.root, 'bold'),
    ...formatOwnFiles(checkout),
    ...packages.flatMap(([label, group]) => [
      `  ${formatText(label, 'magenta')}`,
      ...group.flatMap(formatForeignEntry),
    ]),
    '',
  ];
}

function formatOwnFiles({ files }: CheckoutAudit): string[] {
  const listOwnFiles = (canLoad: boolean) => {
    const ownFiles = files.filter((file) => file.origin === 'own' && file.canLoad === canLoad);
    return formatList(
      ownFiles.map(({ display }) => display.label),
      MAX_LISTED_FILES,
    );
  };
  const [loading, notLoading] = [listOwnFiles(true), listOwnFiles(false)];
  const none = files.some(({ canLoad }) => canLoad)
    ? formatText('none: all project instructions come from dependencies', 'yellow')
    : formatText('none', 'dim');
  return [
    `  own: ${formatText(loading) || none}`,
    ...(notLoading ? [`  ${formatText(`own, not loading: ${notLoading}`, 'dim')}`] : []),
  ];
}

function formatForeignEntry({ display, reason }: AuditedFile): string[] {
  const status = formatText(display.statusLabel ?? '', display.needsReview ? 'yellow' : 'dim');
  return [`    ${formatText(display.label)}`, `      ${status}${formatText(`: ${reason}`, 'dim')}`];
}
