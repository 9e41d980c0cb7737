// What the baseline's planted faults mean for a stage: its figures, and whether it has enough checked cases to pass.

import { allowedTiers } from "../cascade/policy.js";
import type { CascadePolicy } from "../domain/decision.js";
import type { GateReason } from "../domain/gate.js";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import { isMostlyUnchecked, type PlantedFigures } from "../domain/planted.js";
import { plantedFigures } from "../planted/summary.js";
import type { RunContext } from "./context.js";
import type { RunCase } from "./results.js";
import type { Setup } from "./setup.js";

type PinnedCase = Pick<RunCase, "id" | "pinned" | "quarantine">;

export function plantedAt(
  { rules, project }: Setup,
  cases: PinnedCase[],
  policy: CascadePolicy,
): PlantedFigures {
  const { never = [], scores = [] } = project.config.gate;
  const untried = rules.evaluators.flatMap(({ tier, live }) => {
    if (!live || !allowedTiers(policy).includes(tier)) return [];
    const canFailRun = live.critical || tier !== "L1" || [...never, ...scores].includes(live.name);
    return canFailRun ? [live.name] : [];
  });
  return plantedFigures(
    cases.filter(({ quarantine }) => !quarantine),
    {
      policy,
      untried,
      comparesActions: rules.names.includes("usual_actions"),
      comparesFacts: rules.names.includes("unsourced_facts"),
      comparesScores: scores.length > 0,
    },
  );
}

export function uncheckedWarning({ planted_detail: detail }: PlantedFigures): Notice[] {
  return applying(
    detail &&
      isMostlyUnchecked(detail) &&
      warning("unchecked_cases", { ids: detail.unchecked, total: detail.cases }),
  );
}

/** An unchanged conversation is as good as it was. Of a changed one, an unchecked case can tell nothing. */
export function uncheckedChanges(
  { request, results }: RunContext,
  { planted_detail: detail }: PlantedFigures,
): GateReason[] {
  const promisesPass = request.stage === "pr" || request.stage === "release";
  if (!promisesPass || request.part || !detail || !isMostlyUnchecked(detail)) return [];
  const hasChanged = ({ ran, pinned }: RunCase): boolean =>
    ran.some(
      ({ answer_hash, replay }) =>
        !replay?.identical && !pinned.some((each) => each.answer_hash === answer_hash),
    );
  const cases = detail.unchecked.filter((id) => hasChanged(results.get(id)));
  if (cases.length === 0) return [];
  const counts = { unchecked: detail.unchecked.length, total: detail.cases };
  return [{ verdict: "inconclusive", code: "unchecked_cases", failsCheck: true, ...counts, cases }];
}
