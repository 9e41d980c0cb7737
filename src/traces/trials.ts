import type { Place } from "../domain/case.js";
import { describePlace, InputError } from "../text/errors.js";
import { describeShape } from "../text/json.js";

export function trialOf(value: unknown): number | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  const trial = typeof value === "string" ? Number(value) : value;
  if (typeof trial === "number" && Number.isSafeInteger(trial) && trial >= 0) return trial;
  const found = typeof value === "number" ? value : describeShape(value);
  throw new InputError(
    `"trial" is not a whole number from 0: found ${found}.`,
    "Correct it, or leave it out.",
  );
}

/** Gives every trace of a case its own trial: the one that it states if that is free, or else the lowest free. */
export class Trials {
  private readonly taken = new Set<string>();
  private readonly lowestFree = new Map<string, number>();
  private readonly stated = new Map<string, number | undefined>();
  private file: string | undefined;

  /** One file that states a trial twice has a trace written twice, which must not count as two. */
  refuseRepeat(id: string, trial: number, place: Place): void {
    if (place.file !== this.file) this.stated.clear();
    this.file = place.file;
    const key = `${trial} ${id}`;
    if (this.stated.has(key)) {
      const first = describePlace({ file: "this file", line: this.stated.get(key) }).replace(":", ", line ");
      const problem = `Trial ${trial} of case ${JSON.stringify(id)} is already in ${first}.`;
      throw new InputError(problem, 'Remove one, give each its own "trial", or leave "trial" out.', place);
    }
    this.stated.set(key, place.line);
  }

  take(id: string, stated: number | undefined): number {
    let trial = stated;
    if (trial === undefined || this.taken.has(`${trial} ${id}`)) {
      trial = this.lowestFree.get(id) ?? 0;
      while (this.taken.has(`${trial} ${id}`)) trial++;
      this.lowestFree.set(id, trial + 1);
    }
    this.taken.add(`${trial} ${id}`);
    return trial;
  }
}
