// A sample of production has no pinned cases, so it is compared with earlier samples, scenario by scenario.

import type { GateNote, GateReason, Restart } from "../domain/gate.js";
import { sum } from "../stats/paired.js";
import {
  type Count,
  changeBounds,
  fallP,
  type Group,
  LEAST_DAYS,
  pooled,
  sharesOf,
} from "../stats/unpaired.js";
import { groupBy } from "../text/keys.js";
import { type ComparedMetric, compared, type Look, TAIL, uncompared } from "./comparison.js";
import type { Day, PatrolInput } from "./input.js";
import type { Sample, Series } from "./series.js";

/** The earlier runs that a sample is compared with. */
export interface RecentDays {
  /** Empty while there are fewer than `needed`. */
  days: Day[];
  found: number;
  needed: number;
  /** Days of the window that blocked. They are among `days` only where too few others are left. */
  blocked: number;
}

/** A day that blocked is left out, or a fall would hide itself. A fall that outlasts the window becomes the new level. */
export function recentDays({ history, sample, window }: PatrolInput): RecentDays {
  const usable = history.filter((day) => day.verdict !== "error" && day.sample !== sample);
  const recent = [...new Map(usable.map((day) => [day.sample, day])).values()].slice(-window);
  const quiet = recent.filter(({ verdict }) => verdict !== "block");
  const needed = Math.min(LEAST_DAYS, window);
  const days = [quiet, recent].find(({ length }) => length >= needed) ?? [];
  return { days, found: recent.length, needed, blocked: recent.length - quiet.length };
}

/** Compares a metric on the scenarios that the earlier days have too. Its `pairs` are the traces in those. */
export function againstHistory(series: Series, { levels }: Look, { days }: RecentDays): ComparedMetric {
  const strata = series.inHistory ? byScenario(days, series) : [];
  if (strata.length === 0) return uncompared(series);
  const groups = (values: (sample: Sample) => number[]): Group[] =>
    strata.map(({ today, earlier }) => {
      const all = today.flatMap(values);
      return { today: { good: sum(all), of: all.length }, earlier };
    });
  // Errors count for today where it could be blocked, and against it where it could pass.
  const best = groups(({ unsure, candidate }) => unsure?.best ?? candidate);
  const worst = groups(({ unsure, candidate }) => unsure?.worst ?? candidate);
  const { today, earlier } = sharesOf(groups(({ candidate }) => candidate));
  const tested = series.kind === "passed" ? earlier > 0 : series.tested;
  return compared(
    { ...series, tested },
    strata.flatMap((stratum) => stratum.today),
    [earlier, today],
    {
      interval: { low: changeBounds(worst, TAIL).low, high: changeBounds(best, TAIL).high },
      p: tested ? fallP(best) : null,
      openDrop: tested && series.decidesPass ? -changeBounds(worst, levels.pass).low : undefined,
    },
  );
}

function byScenario(days: Day[], { kind, samples }: Series): { today: Sample[]; earlier: Count[] }[] {
  return [...groupBy(samples, ({ results }) => results.scenario ?? "")].flatMap(([name, today]) => {
    const earlier = days.map(({ scenarios }) => {
      const { traces = 0, kept = 0, passed = 0 } = scenarios.find(({ scenario }) => scenario === name) ?? {};
      return { good: kind === "passed" ? passed : kept, of: traces };
    });
    return pooled(earlier).of > 0 ? [{ today, earlier }] : [];
  });
}

/** Why the history gives no verdict. */
export function weakHistory(
  [primary]: ComparedMetric[],
  recent: RecentDays,
  restart?: Restart,
): GateReason[] {
  if (!primary) return [];
  const open = { verdict: "inconclusive" as const, cases: [] };
  const { days, found, needed } = recent;
  if (days.length === 0) return [{ ...open, code: "short_history", found, needed, restart }];
  const [compared, total] = [primary.pairs.length, primary.samples.length];
  if (compared * 2 < total) return [{ ...open, code: "nothing_compared", compared, total }];
  return primary.metric.comparison?.baseline === 0 ? [{ ...open, code: "baseline_all_rejected" }] : [];
}

export function historyNotes(
  metrics: ComparedMetric[],
  { days, blocked }: RecentDays,
  patrol: PatrolInput,
): GateNote[] {
  const notes: GateNote[] = patrol.history.some((day) => day.sample === patrol.sample)
    ? [{ code: "same_sample" }]
    : [];
  if (days.length === 0) return notes;
  const traces = sum(days.flatMap(({ scenarios }) => scenarios.map((tally) => tally.traces)));
  notes.push({ code: "history_size", traces, runs: days.length });
  if (blocked > 0)
    notes.push({
      code: "history_blocked",
      runs: blocked,
      used: days.some(({ verdict }) => verdict === "block"),
    });
  const names = metrics
    .filter(({ kind, metric }) => kind === "scenario" && !metric.comparison)
    .map(({ name }) => name);
  return names.length > 0 ? [...notes, { code: "new_scenarios", names }] : notes;
}
