import { combine } from "../../cascade/cascade.js";
import { allowedTiers } from "../../cascade/policy.js";
import { loadRubric } from "../../config/rubric.js";
import type { Case } from "../../domain/case.js";
import type { Checkup } from "../../domain/checkup.js";
import type { Finding } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import { stagePolicy } from "../../run/policy.js";
import { type DoctorContext, found, orElse } from "./context.js";

async function runRules({ setup: { rules } }: DoctorContext, trace: Trace, testCase: Case): Promise<Finding> {
  const checks = rules.evaluators.filter(({ tier }) => tier === "L1");
  return combine(await Promise.all(checks.map((check) => check.evaluate(trace, testCase))));
}

export async function checkCritical(context: DoctorContext): Promise<Checkup[]> {
  const { project, instruments } = context.setup;
  const { trace, testCase } = context.idle;
  const findings: Checkup[] = [];
  const { signals = [] } = await runRules(context, trace, testCase);
  if (!signals.some(({ critical }) => critical))
    findings.push(found("critical", "no_critical_rule", { id: testCase.id }));
  if (instruments.judge && !(await loadRubric(project)).dimensions.some(({ critical }) => critical))
    findings.push(found("critical", "no_critical_dimension", {}));
  return orElse(findings, found("critical", "has_critical", {}));
}

/**
 * Whether `pr` and `release` run enough checks to pass a trace. A project with L3 and no L2 runs only the rules at
 * `pr`, and is not expected to pass a trace there.
 */
export async function checkCoverage(context: DoctorContext): Promise<Checkup[]> {
  const findings: Checkup[] = [];
  const { sample } = context;
  const rules = sample && (await runRules(context, sample.trace, sample.testCase));
  const unchecked = rules?.status === "checked" ? (rules.unchecked ?? 0) : 0;
  const lost = unchecked > 0 ? unchecked / (unchecked + (rules?.signals?.length ?? 0)) : 0;
  if (sample && unchecked > 0)
    findings.push(found("coverage", "rules_unchecked", { id: sample.testCase.id, rules: unchecked }));
  for (const stage of ["pr", "release"] as const) {
    const { policy } = await stagePolicy(context.setup, { stage });
    const allowed = allowedTiers(policy);
    const reach = (allowed.length - lost) / policy.configured.length;
    const hasNoL2 = stage === "pr" && !policy.configured.includes("L2") && policy.configured.length > 1;
    if (allowed.includes("L3") || hasNoL2 || reach >= policy.thresholds.coverage) continue;
    findings.push(found("coverage", "coverage_short", { stage, reach, needed: policy.thresholds.coverage }));
  }
  return orElse(findings, found("coverage", "coverage_reached", {}));
}
