// The confirming trials that a verdict waits for. They are chosen by results, so they stay out of every figure.

import type { CaseResults, Observation } from "../domain/decision.js";
import type { Rerun } from "../domain/trial.js";
import { groupBy } from "../text/keys.js";
import { breaks, type CaseRule } from "./case-rules.js";
import type { CaseTest } from "./each-case.js";
import { countWhere, everyTrial, isRejected, twinOf } from "./trials.js";

const MOST_AT_A_TIME = 4;

/** One pass clears most suspects, so each gets one run at first, and more at a time as it goes on failing. */
export function suspectReruns(suspects: CaseTest[]): Rerun[] {
  return suspects.flatMap(({ results, from, now }) => {
    const length = Math.min(Math.ceil(now.failed / 2), results.confirming.length + 1, MOST_AT_A_TIME);
    return Array.from({ length }, () => ({ id: results.id, from }));
  });
}

/** A run of each path that a replayed case took in the pin, and has not taken in this run. */
export function pathReruns(run: CaseResults[], rules: CaseRule[]): Rerun[] {
  return run.flatMap((each) => {
    const replayed = everyTrial(each).flatMap((trace) => twinOf(trace, each) ?? []);
    if (replayed.length === 0) return [];
    const taken = new Set(replayed.map(pathOf));
    // A pinned trial that breaks a rule would break it again, in an agent that has not changed.
    const usable = each.baseline.filter((trace) => !rules.some((rule) => breaks(rule, each, trace)));
    const left = [...groupBy(usable, pathOf)].filter(([path]) => !taken.has(path));
    // A run that could not follow its recording went live, and is not asked for again.
    const wentLive = countWhere(each.confirming, ({ paired_with }) => paired_with === undefined);
    return left.slice(wentLive).map(([, [first]]) => ({ id: each.id, from: first?.trial }));
  });
}

/** Two trials took the same path if they called the same tools as many times, and ended alike. */
function pathOf(trace: Observation): string {
  return [trace.tools, trace.measures?.tool_calls, trace.measures?.tool_errors, isRejected(trace)].join(" ");
}
