import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startServer } from './lsp/serve.ts';

// The protocol library parses the other arguments, which select the transport.
const { values } = parseArgs({ options: { 'managed-dir': { type: 'string' } }, strict: false });
const managedDirectory = values['managed-dir'];

startServer(typeof managedDirectory === 'string' ? resolve(managedDirectory) : undefined);
