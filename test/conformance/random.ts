import { hash } from 'node:crypto';

/** Returns generators of random choices that are the same for every run with `seed`. */
export function createRandom(seed) {
  let callCount = 0;
  const randomInt = (limit) => hash('sha256', `${seed}:${(callCount += 1)}`, 'buffer').readUInt32BE() % limit;
  const pickOne = (items) => items[randomInt(items.length)];
  const repeatCall = (count, create) => Array.from({ length: count }, (_, index) => create(index));
  return {
    randomInt,
    pickOne,
    repeatCall,
    rollPercent: (percent) => randomInt(100) < percent,
    pickUpTo: (items, maxCount) => repeatCall(randomInt(maxCount + 1), () => pickOne(items)),
  };
}
