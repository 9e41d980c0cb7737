// `usual_actions` and `unsourced_facts` in words. They show that the agent changed, and cannot tell whether it got worse.

import type { BrokenCases } from "../../domain/gate.js";
import type { ChangedMetric, Metric } from "../../domain/metric.js";
import { isBehaviourCheck } from "../../domain/signal.js";
import { count, named } from "../../text/phrases.js";
import { describeChange } from "./figures.js";

export function isBehaviour({ kind, name }: Metric): boolean {
  return kind === "check" && isBehaviourCheck(name);
}

interface BehaviourChange {
  metric: ChangedMetric;
  isMeanWorse: boolean;
  broken?: BrokenCases;
  cases: string[];
  /** The cases that a check rejects now, and never did. They are too few to block by themselves. */
  rejected: string[];
}

function inCases({ ids, pinned, now }: BrokenCases, what: string): string {
  const which = ids.length === 1 ? `the case ${named(ids)}` : `${ids.length} cases (${named(ids)})`;
  return `in ${which}, ${now.failed} of ${count(now.trials, "trial")} had ${what}, and ${pinned.failed} of ${pinned.trials} in the baseline`;
}

/** A block's message, and what to do. `pin` says how to pin the cases that changed. */
export function behaviourWords(
  { metric, isMeanWorse, broken, cases, rejected }: BehaviourChange,
  pin: string,
): [string, string] {
  if (metric.name === "usual_actions") {
    const where =
      broken && !isMeanWorse
        ? `: ${inCases(broken, "unusual actions")}`
        : ` in ${count(cases.length, "case")} (${named(cases)})`;
    if (rejected.length === 0)
      return [
        `the agent's actions changed${where}`,
        `The agent acts differently, which may or may not be worse. Read the change. If you meant it, ${pin}.`,
      ];
    return [
      `the agent's actions changed${where}, and ${count(rejected.length, "case that never failed is", "cases that never failed are")} now rejected`,
      `Read what failed in ${named(rejected)}. If you meant the change, edit the \`expect\` there, then ${pin}.`,
    ];
  }
  return [
    `the agent states ids or amounts that have no source: ${broken && !isMeanWorse ? inCases(broken, "one") : describeChange(metric)}`,
    `Check whether the agent makes them up. If they are right, as when they come from a prompt that the trace does not show, ${pin}.`,
  ];
}
