import { spawnSync } from 'node:child_process';

export const EMPTY_SCRIPT = ['-e', '0'];

export function getPercentile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

export async function measureDuration(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function collectSamples(amount, work) {
  const samples = [];
  for (let i = 0; i < amount; i += 1) samples.push(await measureDuration(() => work(i)));
  return samples;
}

/** Returns the median duration of each Node command. The commands are interleaved, so that load affects them equally. */
export function measureProcesses(commands, { env, cwd, rounds, beforeEach, input }) {
  const samples = commands.map(() => []);
  for (let round = -1; round < rounds; round += 1) {
    for (const [index, command] of commands.entries()) {
      beforeEach?.(index);
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, command, { env, cwd, input, maxBuffer: 2 ** 28 });
      if (status !== 0 && status !== 1 && command[0].endsWith('cli.js'))
        throw new Error(`${command.join(' ')} failed: ${stderr}`);
      if (round >= 0) samples[index].push(performance.now() - start);
    }
  }
  return samples.map((times) => getPercentile(times, 0.5));
}

/** Prints one line of the results. */
export function printResult(work, value, { baseline, against, target, unit = 'ms' } = {}) {
  const amount = (number) => `${number.toFixed(number < 10 ? 2 : 0)} ${unit}`;
  const ratio = baseline ? value / baseline : value;
  const comparison = baseline ? `${ratio.toFixed(2)} × ${against} (${amount(baseline)})` : '';
  const result =
    target === undefined ? '' : `${ratio <= target ? 'meets' : 'MISSES'} ${target}${baseline ? ' ×' : ` ${unit}`}`;
  console.log(`${work.padEnd(58)}${amount(value).padStart(10)}  ${comparison.padEnd(44)}${result}`.trimEnd());
}
