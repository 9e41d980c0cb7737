import { memoize } from "./memo.js";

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
