// `npm run conformance:fuzz -- KIND FIRST_SEED COUNT [recorder arguments]`: records generated layouts and
// compares the engine with them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findDifferences } from './compare.ts';
import { generateInstructions } from './generate-instructions.ts';
import { generateListings } from './generate-listings.ts';

const GENERATORS = { instructions: generateInstructions, listings: generateListings };

const [kind, first = '1', count = '200', ...recorderArguments] = process.argv.slice(2);
if (!Object.hasOwn(GENERATORS, kind)) {
  console.error(`KIND must be one of ${Object.keys(GENERATORS).join(', ')}, not “${kind}”.`);
  process.exit(2);
}
const file = path.resolve(import.meta.dirname, `../../.cache/generated-${kind}-${first}-${count}.json`);
const cases = Array.from({ length: Number(count) }, (_, index) => GENERATORS[kind](Number(first) + index));
fs.mkdirSync(path.dirname(file), { recursive: true });
fs.writeFileSync(file, JSON.stringify(cases));
try {
  const recorder = path.join(import.meta.dirname, 'recorder/main.ts');
  execFileSync(process.execPath, [...process.execArgv, recorder, ...recorderArguments, file], { stdio: 'inherit' });
} catch (error) {
  // Exit code 1 means only that Claude Code refused a read in some layouts; the recorder has named them.
  if (error.status !== 1) process.exit(2);
}

const recorded = JSON.parse(fs.readFileSync(file, 'utf8')).filter((spec) => spec.expected);
let failureCount = 0;
for (const spec of recorded) {
  const differences = await findDifferences(spec);
  if (differences.length === 0) continue;
  failureCount += 1;
  console.log([spec.name, ...differences].join('\n  '));
}
console.log(`The recordings are in ${file}.\n${recorded.length - failureCount} passed, ${failureCount} failed`);
process.exitCode = failureCount > 0 || recorded.length === 0 ? 1 : 0;
