import { InputError } from "../errors.js";
import { draw } from "../text/fingerprint.js";

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`"${text}" is not a shard.`, "Give i/n, with i from 1 to n, such as 2/4.");
}

/** By the id alone, so that adding a case moves no other case to another shard. */
export function shardOf(caseId: string, count: number): number {
  return Math.floor(draw("shard", caseId) * count) + 1;
}
