import type { CaseResults } from "../domain/decision.js";
import type { Floor, GateReason } from "../domain/gate.js";
import { levelOf } from "../stats/interval.js";
import { mean, meanOf } from "../stats/paired.js";
import { groupBy } from "../text/keys.js";
import type { ComparedMetric } from "./comparison.js";
import { ERROR } from "./evidence.js";
import type { GateInput } from "./input.js";
import { sampleIds } from "./series.js";
import { ids, isError, isKept, isPassed, shareWhere, wasRun } from "./trials.js";

/** A mean that equals its floor or its limit may come out a rounding error beyond it. */
export const SLACK = 1e-9;

/** One reason for each floor that applies to this run: `pass` where it is met. */
export function checkFloors(
  cases: CaseResults[],
  metrics: ComparedMetric[],
  input: GateInput,
  complete: boolean,
): GateReason[] {
  const { pass_rate, scenarios = {}, dimensions = {} } = input.policy.floors ?? {};
  if (!input.policy.floors || !cases.some(wasRun)) return [];
  const groups = groupBy(cases, ({ scenario }) => scenario);
  const known = [...new Set(input.cases.flatMap(({ scenario }) => scenario ?? []))];
  const isScore = (name: string): boolean => input.scores?.includes(name) ?? false;
  const rated = metrics.filter(({ kind, name, tested }) => kind === "dimension" && (tested || isScore(name)));
  const isMeasured = ([name]: [string, number]): boolean =>
    rated.some((each) => (isScore(name) ? each.name === name : !isScore(each.name)));
  return [
    ...(pass_rate === undefined ? [] : [rateFloor({ of: "scenario", least: pass_rate }, cases, input)]),
    ...Object.entries(scenarios).flatMap(([name, least]): GateReason[] => {
      const [floor, group] = [{ of: "scenario", name, least } as const, groups.get(name)];
      if (group) return [rateFloor(floor, group, input)];
      // A floor with a mistyped name would otherwise never block.
      return known.includes(name) ? [] : [{ ...ERROR, code: "unknown_floor", floor, known }];
    }),
    // A stage without a judge has no dimensions, and the mean of the few that a failing judge scored is no result.
    ...(complete ? Object.entries(dimensions) : [])
      .filter(isMeasured)
      .map(([name, least]) => dimensionFloor({ of: "dimension", name, least }, rated)),
  ];
}

/** Traces that are missing or are errors can neither miss a floor nor meet one. */
function rateFloor(floor: Floor, cases: CaseResults[], { canPass }: GateInput): GateReason {
  const least = (each: CaseResults): number =>
    wasRun(each) ? shareWhere(each.trials, canPass ? isPassed : isKept) : 0;
  const most = (each: CaseResults): number =>
    wasRun(each) ? least(each) + shareWhere(each.trials, isError) : 1;
  const failing = cases.filter((each) => most(each) < 1 - SLACK);
  return againstFloor(floor, meanOf(cases, least), meanOf(cases, most), ids(failing));
}

function dimensionFloor(floor: Required<Floor>, judged: ComparedMetric[]): GateReason {
  const samples = judged.find(({ name }) => name === floor.name)?.samples;
  if (!samples) return { ...ERROR, code: "unknown_floor", floor, known: judged.map(({ name }) => name) };
  const level = levelOf(samples, "candidate");
  return againstFloor(
    floor,
    level,
    level,
    sampleIds(samples.filter(({ candidate }) => mean(candidate) < floor.least)),
  );
}

function againstFloor(floor: Floor, low: number, high: number, failing: string[]): GateReason {
  const found = { floor, low, high };
  if (low >= floor.least - SLACK) return { verdict: "pass", code: "floor_met", cases: [], ...found };
  if (high >= floor.least - SLACK) return { ...ERROR, code: "floor_unchecked", ...found };
  return { verdict: "block", code: "floor", cases: failing, ...found };
}
