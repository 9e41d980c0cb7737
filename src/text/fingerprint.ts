import { createHash } from "node:crypto";
import stringify from "safe-stable-stringify";

/** A short hash of JSON data that does not depend on the order of keys. */
export function fingerprint(value: unknown): string {
  return createHash("sha256")
    .update(stringify(value) ?? "")
    .digest("hex")
    .slice(0, 16);
}

/**
 * A number in [0, 1) that is fixed by its parts. Sampling by it, not by a generator's next number, picks the
 * same traces whatever order they arrive in and however a run is sharded.
 */
export function draw(...parts: (string | number)[]): number {
  return createHash("sha256").update(JSON.stringify(parts)).digest().readUIntBE(0, 6) / 2 ** 48;
}

/**
 * Tells whether a value has changed, and misses that once in 4,096 times. It is too short to confirm a guess at the
 * value, so a committed file may hold it for a customer's address or date of birth.
 */
export function shortHash(...parts: string[]): string {
  return fingerprint(parts).slice(0, 3);
}
