// A saved trace is masked, and must still be judged by what the agent said. So it notes where each secret stood
// and where else it can be found, and is filled in again from there.
import stringify from "safe-stable-stringify";
import * as z from "zod";
import type { Case } from "../domain/case.js";
import { fingerprint } from "../text/fingerprint.js";
import { asFields, type Fields, unpacked } from "../text/json.js";
import { HIDDEN, textsIn } from "../text/mask.js";
import { inJson, type Secret } from "../text/secrets.js";

/** The places in which a secret can be found again: a variable, the case, or a request that the agent makes. */
export class SecretSources {
  private readonly data = new Map<string, () => unknown>();

  constructor(
    private readonly known: Secret[],
    testCase?: Case,
  ) {
    const asked = testCase && [testCase.input, testCase.expect];
    if (asked) this.add(`case ${fingerprint(asked)}`, () => asked);
  }

  /** `name` must stand for the same data in every run. */
  add(name: string, data: () => unknown): void {
    this.data.set(name, data);
  }

  /** A name for the secret that says nothing of its value. A later run may lack a variable, so those come last. */
  locate(secret: string, skipsVariables = false): string | undefined {
    for (const [name, data] of [...this.data].reverse()) {
      const at = spellingsOf(data()).indexOf(secret);
      if (at >= 0) return `${name}@${at}+${secret.length}`;
    }
    return skipsVariables ? undefined : this.variableOf(secret);
  }

  /** Two `.env` files may set one variable, and its name then finds the first. */
  variableOf(secret: string): string | undefined {
    return this.known.find(({ name, text }) => name !== "" && text === secret && this.find(name) === secret)
      ?.name;
  }

  find(place: string): string | undefined {
    const [, name, at, length] = /^(.+)@(\d+)\+(\d+)$/.exec(place) ?? [];
    if (name === undefined) return this.known.find((each) => each.name === place)?.text;
    const data = this.data.get(name);
    return data && spellingsOf(data()).slice(Number(at), Number(at) + Number(length));
  }
}

/**
 * All texts of some data, as they are and as a model may write them again: out of JSON, into JSON, and with a card's
 * number spaced or not. Recordings hold places in this text, so it must never change.
 */
function spellingsOf(data: unknown): string {
  const texts = [...new Set(textsIn(data))].sort();
  const plain = [...texts, ...textsIn(texts.map(unpacked).filter((each) => typeof each !== "string"))].join(
    "\n",
  );
  const unspaced = plain.replace(/(?<=\d)[ -](?=\d)/g, "");
  return [plain, inJson(plain), unspaced, unspaced.replace(/\d{4}(?=\d)/g, "$& ")].join("\n");
}

export const gapsSchema = z.object({
  /** The fingerprint of the trace before it was masked. */
  of: z.string(),
  /** Each `***`, by its place in the masked trace's JSON with sorted keys, and the name of its secret. */
  at: z.array(z.tuple([z.int().min(0), z.string()])),
});

export type Gaps = z.output<typeof gapsSchema>;

/** Undefined if masking changed nothing. */
export function findGaps(
  original: Fields,
  masked: Fields,
  secrets: () => Secret[],
  sources: SecretSources,
): Gaps | undefined {
  const [before, after] = [stringify(original), stringify(masked)];
  if (before === after) return undefined;
  const findable = secrets()
    .filter(({ text }) => before.includes(inJson(text)))
    .map(({ text }) => ({ text: inJson(text), place: sources.variableOf(text) ?? sources.locate(text) }))
    .sort((a, b) => b.text.length - a.text.length);
  const gaps: Gaps = { of: fingerprint(original), at: [] };
  for (let from = 0, to = 0; to < after.length; ) {
    if (before[from] === after[to]) {
      from++;
      to++;
      continue;
    }
    const found = findable.find(({ text }) => before.startsWith(text, from));
    // This text can be found nowhere else, so the trace cannot be filled in.
    if (found?.place === undefined) return { ...gaps, at: [] };
    gaps.at.push([to, found.place]);
    from += found.text.length;
    to += HIDDEN.length;
  }
  return gaps;
}

/** A line of a traces file as it was before masking. Undefined if this environment cannot bring that back. */
export function unmasked(line: Fields, sources: SecretSources): Fields | undefined {
  const noted = asFields(line.tiergate).masked;
  if (noted === undefined) return line;
  const { data: gaps } = gapsSchema.safeParse(noted);
  if (!gaps) return undefined;
  const { tiergate, ...masked } = line;
  const text = stringify(masked);
  const ends = [0, ...gaps.at.map(([at]) => at + HIDDEN.length)];
  const filled = gaps.at.map(
    ([at, name], index) => text.slice(ends[index], at) + inJson(sources.find(name) ?? ""),
  );
  const original = unpacked(filled.join("") + text.slice(ends.at(-1)));
  if (fingerprint(original) !== gaps.of) return undefined;
  return { ...asFields(original), tiergate: { ...asFields(tiergate), masked: undefined } };
}

/** Whether a recorded trace is a saved one that still lacks what masking took out. */
export function isMasked(field: (path: string) => unknown): boolean {
  return asFields(field("tiergate")).masked !== undefined;
}

/** A record of a traces file, filled in if it is a masked trace and this environment has its secrets. */
export function filledIn<T extends { value: unknown }>(record: T, sources: SecretSources): T {
  if (asFields(record.value).tiergate === undefined) return record;
  return {
    ...record,
    value: unmasked(asFields(record.value), sources) ?? record.value,
  };
}
