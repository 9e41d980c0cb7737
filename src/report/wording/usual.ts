// `usual_actions` and `unsourced_facts` in words. They show that the agent changed, and cannot tell whether it got worse.

import type { BrokenCases } from "../../domain/gate.js";
import type { ChangedMetric, Metric } from "../../domain/metric.js";
import { type Fault, isBehaviourCheck, type Signal } from "../../domain/signal.js";
import { percent } from "../../text/numbers.js";
import { count, named } from "../../text/phrases.js";

function changeWords({ kind, tool, path }: Fault): string {
  if (kind === "new_call") return `The call to ${tool} is not usual in this case.`;
  if (kind === "dropped_call") return `A usual call to ${tool} was not made.`;
  return `${tool} has a different ${path || "argument"} than usual.`;
}

/** The gate gives a failure its faults and, for `unsourced_facts`, only the facts themselves as its detail. */
export function withBehaviourDetail(signal: Signal): Signal {
  const { name, faults = [], detail } = signal;
  if (name === "usual_actions") return { ...signal, detail: faults.slice(0, 3).map(changeWords).join(" ") };
  return {
    ...signal,
    detail: `No prompt, user's message or tool's result gave ${detail || "an id or an amount"}.`,
  };
}

export function isBehaviour({ kind, name }: Metric): boolean {
  return kind === "check" && isBehaviourCheck(name);
}

interface BehaviourChange {
  metric: ChangedMetric;
  isMeanWorse: boolean;
  broken?: BrokenCases;
}

function inCases({ ids, pinned, now }: BrokenCases, what: string): string {
  const which = ids.length === 1 ? `the case ${named(ids)}` : `${ids.length} cases (${named(ids)})`;
  return `in ${which}, ${now.failed} of ${count(now.trials, "trial")} had ${what}, and ${pinned.failed} of ${pinned.trials} in the baseline`;
}

/** A block's message, and what to do. `pin` says how to pin the cases that changed. */
export function behaviourWords(
  { metric, isMeanWorse, broken }: BehaviourChange,
  pin: string,
): [string, string] {
  const [before, now] = [metric.comparison.baseline, metric.candidate];
  if (metric.name === "usual_actions") {
    const overall = `they match a pinned trial's ${percent(now)} of the time, down from ${percent(before)}`;
    return [
      `the agent's actions changed: ${broken && !isMeanWorse ? inCases(broken, "unusual actions") : overall}`,
      `This shows that behaviour changed, and not that it is worse. Read the change. If you meant it, ${pin}.`,
    ];
  }
  const overall = `${percent(1 - now)} of conversations have one, up from ${percent(1 - before)}`;
  return [
    `the agent states ids or amounts that have no source: ${broken && !isMeanWorse ? inCases(broken, "one") : overall}`,
    `Check whether the agent makes them up. If they are right, as when they come from a prompt that the trace does not show, ${pin}.`,
  ];
}
