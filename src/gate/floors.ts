import type { Reason } from "../domain/result.js";
import { levelOf } from "../stats/interval.js";
import { mean, meanOf } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import { amount, apart, percent } from "../text/numbers.js";
import { nearest, quoted } from "../text/phrases.js";
import type { ComparedMetric } from "./comparison.js";
import { errorReason } from "./evidence.js";
import type { GateInput } from "./input.js";
import { type CaseTrials, idOf, isError, isKept, isPassed, scenarioOf, shareOf, wasRun } from "./trials.js";

/** A mean that equals its floor may come out a rounding error under it. */
export const SLACK = 1e-9;

/** One ground for each floor that applies to this run: `pass` where it is met. */
export function checkFloors(
  cases: CaseTrials[],
  rows: ComparedMetric[],
  input: GateInput,
  complete: boolean,
): Reason[] {
  const { pass_rate, scenarios = {}, dimensions = {} } = input.policy.floors ?? {};
  if (!input.policy.floors || !cases.some(wasRun)) return [];
  const subject = input.canPass ? "the pass rate" : "the share not rejected";
  const groups = groupBy(cases, ({ of }) => of.scenario);
  const known = [...new Set(input.cases.flatMap(scenarioOf))];
  const judged = rows.filter(({ series }) => series.kind === "dimension" && series.tested);
  return [
    ...(pass_rate === undefined ? [] : [rateFloor(subject, "pass_rate", pass_rate, cases, input)]),
    ...Object.entries(scenarios).flatMap(([name, floor]) => {
      const group = groups.get(name);
      if (!group) return known.includes(name) ? [] : [unknown("scenario", name, known)];
      return [rateFloor(`${subject} in scenario ${quoted(name)}`, `scenarios.${name}`, floor, group, input)];
    }),
    // A stage without a judge has no dimensions, and the mean of the few that a failing judge scored is no result.
    ...(judged.length > 0 && complete ? Object.entries(dimensions) : []).map(([name, floor]) =>
      dimensionFloor(name, floor, judged),
    ),
  ];
}

/** Traces that are missing or are errors can neither miss a floor nor meet one. */
function rateFloor(
  subject: string,
  key: string,
  floor: number,
  cases: CaseTrials[],
  input: GateInput,
): Reason {
  const good = input.canPass ? isPassed : isKept;
  const least = ({ trials }: CaseTrials): number => (trials.length > 0 ? shareOf(trials, good) : 0);
  const most = (each: CaseTrials): number => (wasRun(each) ? least(each) + shareOf(each.trials, isError) : 1);
  const [low, high] = [meanOf(cases, least), meanOf(cases, most)];
  if (low >= floor - SLACK)
    return met(`${subject} is ${percent(low)}, which meets its floor of ${percent(floor)}`);
  if (high >= floor - SLACK) {
    const message = `${subject} is between ${percent(low)} and ${percent(high)}, around its floor of ${percent(floor)}`;
    return errorReason("floor_unchecked", message, "Run again, so that every case is evaluated.");
  }
  const level = `${high > low ? "at most " : ""}${apart(high, floor, true)}`;
  const failing = cases.filter((each) => most(each) < 1 - SLACK).map(idOf);
  return missed(`${subject} is ${level}, under its floor of ${percent(floor)}`, key, failing);
}

function dimensionFloor(name: string, floor: number, judged: ComparedMetric[]): Reason {
  const samples = judged.find(({ series }) => series.name === name)?.series.samples;
  if (!samples)
    return unknown(
      "dimension",
      name,
      judged.map(({ series }) => series.name),
    );
  const level = levelOf(samples, "candidate");
  if (level >= floor - SLACK) return met(`${name} is ${amount(level)}, which meets its floor of ${floor}`);
  const low = samples.filter(({ candidate }) => mean(candidate) < floor).map(({ of }) => idOf(of));
  return missed(
    `${name} is ${apart(level, floor, false)}, under its floor of ${floor}`,
    `dimensions.${name}`,
    low,
  );
}

function met(message: string): Reason {
  return { verdict: "pass", code: "floor_met", message, next: "Nothing to do.", cases: [] };
}

function missed(message: string, key: string, cases: string[]): Reason {
  const next = `Mend the cases that fall short, or lower gate.floors.${key}.`;
  return { verdict: "block", code: "floor", message, next, cases };
}

/** A floor with a mistyped name would otherwise never block. */
function unknown(kind: "scenario" | "dimension", name: string, known: string[]): Reason {
  const guess = nearest(name, known);
  const next = guess ? `Did you mean ${quoted(guess)}?` : `Remove it from gate.floors.${kind}s.`;
  return errorReason("unknown_floor", `there is a floor for ${quoted(name)}, and no such ${kind}`, next);
}
