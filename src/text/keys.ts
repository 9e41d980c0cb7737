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

/**
 * Gives each name the spelling that it first had. `Refunds` and `refunds.` are one scenario: split in two, it would
 * be tested with less power.
 */
export function firstSpellings(): (typed: string) => string {
  const byKey = new Map<string, string>();
  return memoize((typed) => {
    const key = typed.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
    if (!byKey.has(key)) byKey.set(key, typed);
    return byKey.get(key) ?? typed;
  });
}

/** The items under their keys, in the order in which the keys first appear. `Map.groupBy` needs Node 21. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
