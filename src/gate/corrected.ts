// A release that corrects a check makes it fail what it used to pass. Against findings from before the correction, that
// looks just like a worse agent, so such a drop is an error, where it would have failed the check.

import type { CaseResults } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import { everyTrial, failsCheck, isCompared, shareWhere } from "./trials.js";

/** Whether a reason to fail says that the rules find more than in the baseline. A judge's ratings do not come from the rules. */
function restsOnPinnedRules(reason: GateReason): boolean {
  if (reason.code === "significant_drop") return reason.metric.kind !== "dimension";
  if (reason.code === "drop_not_ruled_out") return reason.failsCheck === true;
  return reason.code === "hard_error" || (reason.code === "limit" && reason.key === "max_rise");
}

/** The reasons, with one error in place of those that the `corrected` checks may have caused. */
export function withCorrections(
  reasons: GateReason[],
  run: CaseResults[],
  corrected: readonly string[] = [],
): GateReason[] {
  const worseChecks = (reason: GateReason): string[] => {
    const named = new Set(reason.cases);
    const blamed = run.filter((each) => isCompared(each) && (named.size === 0 || named.has(each.id)));
    const isWorse = (name: string, each: CaseResults): boolean =>
      shareWhere(everyTrial(each), failsCheck(name)) > shareWhere(each.baseline, failsCheck(name));
    return corrected.filter((name) => blamed.some((each) => isWorse(name, each)));
  };
  const doubtful = reasons.filter((reason) => restsOnPinnedRules(reason) && worseChecks(reason).length > 0);
  if (doubtful.length === 0) return reasons;
  const checks = [...new Set(doubtful.flatMap(worseChecks))];
  const cases = [...new Set(doubtful.flatMap((reason) => reason.cases))];
  const others = reasons.filter((reason) => !doubtful.includes(reason));
  return [{ verdict: "error", code: "corrected_checks", checks, cases }, ...others];
}
