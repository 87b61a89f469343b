/** Caches a result for the lifetime of its argument. Unchanged files keep their identity, and so their results. */
export function memoizeWeak<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return memoizeInStore(new WeakMap<Key, Value>(), compute);
}

/** Caches a result for each string, for the lifetime of the returned function. */
export function memoizeByString<Value>(compute: (key: string) => Value): (key: string) => Value {
  return memoizeInStore(new Map<string, Value>(), compute);
}

export function memoizeOnce<Value>(compute: () => Value): () => Value {
  let result: { value: Value } | undefined;
  return () => (result ??= { value: compute() }).value;
}

interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

function memoizeInStore<Key, Value>(store: Store<Key, Value>, compute: (key: Key) => Value) {
  return (key: Key): Value => {
    const cached = store.get(key);
    if (cached !== undefined || store.has(key)) return cached as Value;
    const value = compute(key);
    store.set(key, value);
    return value;
  };
}

/** Returns the first item for each key, in order. */
export function uniqueBy<Item>(items: Iterable<Item>, getKey: (item: Item) => unknown): Item[] {
  const seenKeys = new Set<unknown>();
  return [...items].filter((item) => {
    const key = getKey(item);
    const isFirst = !seenKeys.has(key);
    seenKeys.add(key);
    return isFirst;
  });
}
