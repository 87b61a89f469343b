// Conformance cases that are generated from the output of fixes.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';

export function readCases(file) {
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : [];
}

/** Keeps the recording of each case that is unchanged. */
export function writeCases(file, cases) {
  const stored = readCases(file);
  const findRecorded = (spec) => stored.find((other) => isDeepStrictEqual(withoutRecording(other), spec)) ?? spec;
  fs.writeFileSync(file, `${JSON.stringify(cases.map(findRecorded), undefined, 2)}\n`);
}

export function withoutRecording(spec) {
  return omitKeys(spec, 'recordedWith', 'expected');
}

export function omitKeys(object, ...keys) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
