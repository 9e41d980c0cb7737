import type { Baseline } from "../baseline/baseline.js";
import { pinPolicy } from "../baseline/replay.js";
import { decide } from "../cascade/cascade.js";
import type { DecidedTrace } from "../cascade/decision.js";
import type { Case } from "../cases/case.js";
import type { FailingCase, PinResult } from "../record/pin.js";
import { uncheckedCases } from "./case-warnings.js";
import { stageOutlooks } from "./outlooks.js";
import type { Setup } from "./setup.js";

type Summary = Pick<PinResult, "counts" | "flaky" | "failing" | "outlook" | "warnings">;

export async function pinSummary(setup: Setup, cases: Case[], baseline: Baseline): Promise<Summary> {
  const policy = pinPolicy(baseline.header);
  const counts = { pass: 0, reject: 0, defer: 0, error: 0 };
  const imperfect: FailingCase[] = [];
  for (const [id, pinned] of baseline.cases) {
    const trials = pinned.trials.map((evidence) => decide(evidence, policy));
    for (const { decision } of trials) counts[decision]++;
    const rejected = trials.filter(({ decision }) => decision === "reject");
    if (!rejected[0]) continue;
    imperfect.push({
      id,
      kept: trials.length - rejected.length,
      trials: trials.length,
      detail: causeOf(rejected[0]),
    });
  }
  const outlook = await stageOutlooks(setup, cases, baseline);
  return {
    counts,
    flaky: imperfect.filter(({ kept }) => kept > 0),
    failing: imperfect.filter(({ kept }) => kept === 0),
    outlook,
    warnings: [...uncheckedCases(setup, cases), ...new Set(outlook.flatMap(({ warnings }) => warnings))],
  };
}

export function causeOf({ signals, reason, doubt }: DecidedTrace): string {
  if (doubt) return `${reason}: ${doubt}`;
  const failed = signals.filter(({ passed }) => !passed);
  const signal = failed.find(({ critical }) => critical) ?? failed.at(-1);
  return signal ? `${signal.name}: ${signal.detail}` : reason;
}
