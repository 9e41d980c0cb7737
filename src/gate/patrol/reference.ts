import type { Verdict } from "../../domain/result.js";
import type { ScenarioTally } from "../../domain/run.js";
import { LEAST_DAYS } from "../../stats/unpaired.js";

/** An earlier patrol run that was measured as this one is. */
export interface Day {
  /** The fingerprint of its traces. */
  sample: string;
  verdict: Verdict;
  scenarios: ScenarioTally[];
}

/** Earlier runs that were measured otherwise, and what has changed since the latest of them. */
export interface Restart {
  runs: number;
  changed: string[];
}

export interface Reference {
  /** Empty while there are fewer than `needed`. */
  days: Day[];
  found: number;
  needed: number;
  /** Days of the window that blocked. They are among `days` only where too few others are left. */
  alerted: number;
}

/**
 * The days that today's `sample` is compared with, from a history that runs oldest first. A day that blocked is
 * left out, or a fall would lower its own bar. One that outlasts the window becomes the new level.
 */
export function referenceOf(history: readonly Day[], sample: string, window: number): Reference {
  const usable = history.filter((day) => day.verdict !== "error" && day.sample !== sample);
  const recent = [...new Map(usable.map((day) => [day.sample, day])).values()].slice(-window);
  const quiet = recent.filter(({ verdict }) => verdict !== "block");
  const needed = Math.min(LEAST_DAYS, window);
  const days = [quiet, recent].find(({ length }) => length >= needed) ?? [];
  return { days, found: recent.length, needed, alerted: recent.length - quiet.length };
}
