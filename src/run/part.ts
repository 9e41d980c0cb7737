// A part is a run of some chosen cases, to look at while fixing them. It is never a verdict on the change.

import type { Case } from "../domain/case.js";
import type { Assessment, GateReason } from "../domain/gate.js";
import type { Shard } from "../domain/run.js";
import { readFailedCases } from "../store/failed-cases.js";
import { listFlag } from "../text/commands.js";
import { InputError } from "../text/errors.js";
import { draw } from "../text/fingerprint.js";
import { list, nearest, quoted } from "../text/phrases.js";

export const PART_FLAGS = "--case, --scenario and --failed";

/** The named cases and scenarios together. `failed` keeps those that failed, of them or of all. */
export interface PartRequest {
  cases?: string[];
  scenarios?: string[];
  failed?: boolean;
}

/** Undefined where nothing is chosen, and so the whole set is run. */
export function partRequest({ cases, scenarios, failed }: PartRequest): PartRequest | undefined {
  return cases || scenarios || failed ? { cases, scenarios, failed } : undefined;
}

export function partFlags({ cases = [], scenarios = [], failed }: PartRequest): string[] {
  return [
    ...listFlag("--case", cases),
    ...listFlag("--scenario", scenarios),
    ...(failed ? ["--failed"] : []),
  ];
}

/** The cases of a part, in the order of the set. `out` is the run's folder. */
export async function chosenCases(
  all: Case[],
  part: PartRequest,
  { shard, out }: { shard?: Shard; out: string },
): Promise<Case[]> {
  if (shard)
    throw new InputError(
      "A shard has its own cases, so none can be chosen.",
      `Leave out --shard, or else ${PART_FLAGS}.`,
    );
  const named = namedCases(all, part);
  if (!part.failed) return named;
  const failed = await readFailedCases(out);
  if (!failed) {
    const fix = "Run every case first, or name that run's folder with --out.";
    throw new InputError("--failed needs an earlier run, and this folder has none.", fix, { file: out });
  }
  const lastFailed = new Set(failed);
  const chosen = named.filter(({ id }) => lastFailed.has(id));
  if (chosen.length > 0) return chosen;
  const which = failed.length === 0 ? "No case" : "None of these cases";
  throw new InputError(
    `${which} failed in the last run, so there is nothing to run again.`,
    "Leave out --failed.",
  );
}

/** The cases that a part names by their ids or scenarios or, where it names none, all of them. */
export function namedCases(all: Case[], part: PartRequest): Case[] {
  const ids = known(
    "case",
    part.cases,
    all.map(({ id }) => id),
  );
  const scenarios = known(
    "scenario",
    part.scenarios,
    all.flatMap(({ scenario }) => scenario ?? []),
  );
  const isNamed = ({ id, scenario }: Case): boolean =>
    ids.has(id) || (scenario !== undefined && scenarios.has(scenario));
  return ids.size + scenarios.size > 0 ? all.filter(isNamed) : all;
}

function known(what: string, wanted: string[] = [], names: string[]): Set<string> {
  const all = new Set(names);
  const unknown = wanted.find((name) => !all.has(name));
  if (unknown === undefined) return new Set(wanted);
  const guess = unknown === "" ? undefined : nearest(unknown, [...all]);
  const isList = unknown.includes(",") && unknown.split(",").every((name) => all.has(name));
  const others =
    all.size === 0 ? `No case has a ${what}.` : `The ${what}s are ${list([...all].map(quoted), 8)}.`;
  const hint = guess === undefined ? others : `Did you mean ${quoted(guess)}?`;
  throw new InputError(
    `There is no ${what} ${quoted(unknown)}.`,
    isList ? "Put spaces between the names, not commas." : hint,
  );
}

/** Keeps the figures, and takes away all that was concluded from them. The exit code is never 0. */
export function asPart(assessment: Assessment, total: number, wholeRun: string): Assessment {
  const errors = assessment.reasons.filter(({ code }) => code === "missing_trace" || code === "errors");
  const part: GateReason = {
    verdict: "inconclusive",
    code: "part",
    run: assessment.cases_total,
    total,
    wholeRun,
    cases: [],
  };
  return {
    ...assessment,
    ...(errors.length > 0 ? { verdict: "error", exit_code: 2 } : { verdict: "inconclusive", exit_code: 1 }),
    reasons: [...errors, part],
    overridden_by: undefined,
    metrics: assessment.metrics.map(({ comparison, ...metric }) => ({
      ...metric,
      comparison: comparison && { ...comparison, interval: null, p: null, reading: "not tested" },
    })),
    false_pass: { ...assessment.false_pass, missed_drop: null },
    notes: [],
    warnings: [],
  };
}

/** By the id alone, so that adding a case moves no other case to another shard. */
export function casesOfShard(cases: Case[], { index, count }: Shard): Case[] {
  return cases.filter(({ id }) => Math.floor(draw("shard", id) * count) + 1 === index);
}
