import { InputError } from '../common/input-error.ts';

export const HELP = `lsp --stdio
  Starts the language server, for editors other than VS Code.`;

export async function runCommand(args: string[]): Promise<undefined> {
  if (!args.includes('--stdio')) throw new InputError('lsp requires --stdio, its only transport.');
  await import('../server.ts');
}
