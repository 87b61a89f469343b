// `npm run bench [-- NAME… --checkout DIR…]`: prints each measurement beside its baseline from the same run.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CHECKOUT_BENCHMARKS } from './checkouts.ts';
import { COMMAND_BENCHMARKS } from './commands.ts';
import { DIFF_BENCHMARKS } from './diff.ts';
import { SCALING_BENCHMARKS } from './scaling.ts';
import { SERVER_BENCHMARKS } from './server.ts';
import { CHECKOUT_TYPING_BENCHMARKS, TYPING_BENCHMARKS } from './typing.ts';
import { generateWorkspace, SIZES } from './workspace.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { checkout: { type: 'string', multiple: true, default: [] } },
});
const benchmarks =
  values.checkout.length > 0
    ? { ...CHECKOUT_BENCHMARKS, ...CHECKOUT_TYPING_BENCHMARKS }
    : { ...COMMAND_BENCHMARKS, ...DIFF_BENCHMARKS, ...SCALING_BENCHMARKS, ...SERVER_BENCHMARKS, ...TYPING_BENCHMARKS };
const names = positionals.length > 0 ? positionals : Object.keys(benchmarks);
const unknownName = names.find((name) => !Object.hasOwn(benchmarks, name));
if (unknownName)
  throw new Error(`Unknown benchmark “${unknownName}”. Choose from ${Object.keys(benchmarks).join(', ')}.`);

// BENCH_DIRECTORY keeps the generated workspaces between runs. It must be outside any project, whose files would load too.
const scratch = process.env.BENCH_DIRECTORY ?? fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));

function getWorkspace(name, size) {
  const root = path.join(scratch, name);
  if (!fs.existsSync(root)) generateWorkspace(root, size);
  return { root, ...size };
}

const setup = {
  scratch,
  checkouts: values.checkout.map((directory) => fs.realpathSync(directory)),
  get small() {
    return getWorkspace('small', SIZES.small);
  },
  get large() {
    return getWorkspace('large', SIZES.large);
  },
  get bare() {
    return getWorkspace('bare', { ...SIZES.large, files: 4000 });
  },
  // Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, which would lower the ratios.
  env: { HOME: path.join(scratch, 'home'), PATH: process.env.PATH },
  cli: (...args) => [
    path.resolve(import.meta.dirname, '../../dist/cli.js'),
    ...args,
    '--managed-dir',
    path.join(scratch, 'managed'),
  ],
};

try {
  console.log(`Node ${process.version}, ${os.cpus().length} × ${os.cpus()[0]?.model}, ${os.type()}`);
  for (const name of names) await benchmarks[name](setup);
} finally {
  if (!process.env.BENCH_DIRECTORY) fs.rmSync(scratch, { recursive: true, force: true });
}
