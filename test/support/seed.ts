import * as fc from 'fast-check';

// Property tests are repeatable; set SEED and RUNS to explore further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102), numRuns: Number(process.env.RUNS ?? 200) });
