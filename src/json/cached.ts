/** The entry of `cache` for `key`, which is made on first use. */
export function cached<K, V>(
  cache: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => NoInfer<V>,
): V {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make()));
  return value;
}

/** V8 hashes a longer string by its length alone, so a `Map` with many such keys takes quadratic time. */
export const MAX_HASHED_LENGTH = 16_383;
