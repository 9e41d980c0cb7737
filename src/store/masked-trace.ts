// A saved trace is masked, and must still be judged by what the agent said. So it notes where each secret stood
// and which variable holds it, and is filled in again from the environment.
import stringify from "safe-stable-stringify";
import * as z from "zod";
import type { Environment } from "../io/host.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, type Fields, unpacked } from "../text/json.js";
import { HIDDEN } from "../text/mask.js";
import { secretsIn } from "../text/secrets.js";

export const gapsSchema = z.object({
  /** The fingerprint of the trace before it was masked. */
  of: z.string(),
  /** Each `***`, by its place in the masked trace's JSON with sorted keys, and the name of its secret. */
  at: z.array(z.tuple([z.int().min(0), z.string()])),
});

export type Gaps = z.output<typeof gapsSchema>;

/** Undefined if masking changed nothing. */
export function findGaps(original: Fields, masked: Fields, env: Environment): Gaps | undefined {
  const [before, after] = [stringify(original), stringify(masked)];
  if (before === after) return undefined;
  const secrets = secretsInJson(env).sort(([, a], [, b]) => b.length - a.length);
  const gaps: Gaps = { of: fingerprint(original), at: [] };
  for (let from = 0, to = 0; to < after.length; ) {
    if (before[from] === after[to]) {
      from++;
      to++;
      continue;
    }
    const found = secrets.find(([, text]) => before.startsWith(text, from));
    // No variable holds this text, so the trace cannot be filled in.
    if (!found) return { ...gaps, at: [] };
    gaps.at.push([to, found[0]]);
    from += found[1].length;
    to += HIDDEN.length;
  }
  return gaps;
}

/** A line of a traces file as it was before masking. Undefined if this environment cannot bring that back. */
export function unmasked(line: Fields, env: Environment): Fields | undefined {
  const noted = asFields(line.tiergate).masked;
  if (noted === undefined) return line;
  const { data: gaps } = gapsSchema.safeParse(noted);
  if (!gaps) return undefined;
  const { tiergate, ...masked } = line;
  const [text, secrets] = [stringify(masked), new Map(secretsInJson(env))];
  const ends = [0, ...gaps.at.map(([at]) => at + HIDDEN.length)];
  const filled = gaps.at.map(([at, name], index) => text.slice(ends[index], at) + (secrets.get(name) ?? ""));
  const original = unpacked(filled.join("") + text.slice(ends.at(-1)));
  if (fingerprint(original) !== gaps.of) return undefined;
  return { ...asFields(original), tiergate: { ...asFields(tiergate), masked: undefined } };
}

/** Whether a recorded trace is a saved one that still lacks what masking took out. */
export function isMasked(field: (path: string) => unknown): boolean {
  return asFields(field("tiergate")).masked !== undefined;
}

/** A record of a traces file, filled in if it is a masked trace and this environment has its secrets. */
export function filledIn<T extends { value: unknown }>(record: T, env: Environment): T {
  if (asFields(record.value).tiergate === undefined) return record;
  return { ...record, value: unmasked(asFields(record.value), env) ?? record.value };
}

function secretsInJson(env: Environment): [name: string, text: string][] {
  return secretsIn(env).map(({ name, text }) => [name, JSON.stringify(text).slice(1, -1)]);
}
