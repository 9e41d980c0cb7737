/** More than any config holds. Keys that come from traces could otherwise grow without bound. */
const MOST_KEPT = 2000;

/** Remembers what `compute` gave for each text. */
export function memoize<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size === MOST_KEPT) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
