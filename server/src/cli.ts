#!/usr/bin/env node
// Entry point of the command line. The compile cache applies only to modules that are imported after it is enabled.
import { runCommand as runHook } from './cli/hook.ts';

const [command, ...args] = process.argv.slice(2);

// `hook` runs after every edit, and for most files it exits before the compile cache would save any time.
if (command === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  await runHook(args);
} else {
  process.getBuiltinModule('node:module').enableCompileCache();
  await import('./cli/main.ts');
}
