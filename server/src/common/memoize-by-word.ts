const MAX_CACHED_WORDS = 50_000;

/** Caches a result for each word. The cache is bounded, because a server sees new words for as long as it runs. */
export function memoizeByWord<Value>(
  compute: (word: string) => Value,
  maxSize = MAX_CACHED_WORDS,
): (word: string) => Value {
  const valuesByWord = new Map<string, Value>();
  return (word) => {
    let value = valuesByWord.get(word);
    if (value === undefined) {
      if (valuesByWord.size >= maxSize) valuesByWord.clear();
      valuesByWord.set(word, (value = compute(word)));
    }
    return value;
  };
}
