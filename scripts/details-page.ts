// The extension's page in VS Code and in a marketplace, made from the README.

const PICTURE = /^!\[[^\]]*\]\((?!https:)[^)]*\)$/;
const RELATIVE_LINK = /\[([^\]]*)\]\((?!https?:|#)[^)]*\)/g;
/** What only someone with a clone can run. */
const FROM_A_CLONE = /\bnpm (start|test|pack)\b/;

const FIRST_STEP =
  'Choose **Effective Context** in the activity bar and open any file. For a tour with screenshots, run ' +
  '**Welcome: Open Walkthrough…** and choose **Get Started with Effective Context**.';

/**
 * VS Code shows only pictures that come over HTTPS: it strips relative paths and data URIs alike. So pictures and links
 * stay only if there is a repository that vsce can point them to.
 */
export function createDetailsPage(readme: string, hasRepository: boolean): string {
  const [lead = '', ...sections] = readme.replaceAll('\r\n', '\n').split(/^(?=## )/m);
  const [title, summary, ...rest] = splitBlocks(lead);
  const blocks = [
    title,
    summary,
    FIRST_STEP,
    ...rest.filter((block) => PICTURE.test(block)),
    ...sections
      .filter((section) => !FROM_A_CLONE.test(section) && (hasRepository || !section.includes('| [')))
      .flatMap(splitBlocks),
  ].filter((block) => block && (hasRepository || !PICTURE.test(block)));
  const page = `${blocks.join('\n\n')}\n`;
  return hasRepository ? page : page.replace(RELATIVE_LINK, '$1');
}

function splitBlocks(markdown: string): string[] {
  return markdown.trim().split('\n\n');
}
