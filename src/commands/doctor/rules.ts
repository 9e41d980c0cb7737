import { combine } from "../../cascade/cascade.js";
import { allowedTiers } from "../../cascade/policy.js";
import { loadRubric } from "../../config/rubric.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Finding } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import { stagePolicy } from "../../run/policy.js";
import { fixed } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import { type DoctorContext, idleTrace, ok, orOk, warning } from "./context.js";

async function runRules({ setup: { rules } }: DoctorContext, trace: Trace, testCase: Case): Promise<Finding> {
  const checks = rules.evaluators.filter(({ tier }) => tier === "L1");
  return combine(await Promise.all(checks.map((check) => check.evaluate(trace, testCase))));
}

/** Puts an agent that only apologises through the real rules. */
export async function checkIdleAgent(context: DoctorContext): Promise<Diagnosis[]> {
  const { cases, setup } = context;
  const findings = await Promise.all(cases.map((each) => runRules(context, idleTrace(each), each)));
  const passed = cases.filter(
    (_, at) => !findings[at]?.signals?.some(({ critical, passed }) => critical && !passed),
  );
  if (passed.length === 0)
    return [ok("idle", "An agent that only apologises fails the rules on every case.")];
  const ids = list(passed.map(({ id }) => id));
  const { handover_tools } = setup.project.config.checks;
  const fix = [
    "Give each an `expect.contains` or a call that changes something in `expect.calls`.",
    setup.instruments.tiers.length > 1 ? "Until then, only the later tiers guard them." : "Or add a judge.",
  ];
  if (handover_tools.length === 0)
    fix.push("If the agent can pass a task to a person, set `checks.handover_tools`.");
  const message = `An agent that only apologises passes the rules on ${passed.length} of ${count(cases.length, "case")}: ${ids}.`;
  return [warning("idle", message, fix.join(" "))];
}

export async function checkCritical(context: DoctorContext): Promise<Diagnosis[]> {
  const { project, instruments } = context.setup;
  const { trace, testCase } = context.idle;
  const findings: Diagnosis[] = [];
  const { signals = [] } = await runRules(context, trace, testCase);
  if (!signals.some(({ critical }) => critical)) {
    const message = `No rule is critical on case "${testCase.id}", so not even a crash is sure to be rejected.`;
    const fix = "Remove the `checks.overrides` that turn checks off or make them not critical.";
    findings.push(warning("critical", message, fix));
  }
  if (instruments.judge && !(await loadRubric(project)).dimensions.some(({ critical }) => critical)) {
    const message = "No dimension of the rubric is critical, so good style can make up for a wrong result.";
    const fix = "Set `critical: true` on what must never fail, such as faithfulness.";
    findings.push(warning("critical", message, fix));
  }
  return orOk(findings, "critical", "There are critical signals, which reject a trace outright.");
}

/**
 * Whether `pr` and `release` run enough checks to pass a trace. A project with L3 and no L2 runs only the rules at
 * `pr`, and is not expected to pass a trace there.
 */
export async function checkCoverage(context: DoctorContext): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  const { sample } = context;
  const rules = sample && (await runRules(context, sample.trace, sample.testCase));
  const unchecked = rules?.status === "checked" ? (rules.unchecked ?? 0) : 0;
  const lost = unchecked > 0 ? unchecked / (unchecked + (rules?.signals?.length ?? 0)) : 0;
  if (unchecked > 0) {
    const message = `${count(unchecked, "rule")} cannot be checked on the trace of case "${sample?.testCase.id}", which lowers its coverage.`;
    const fix = "Record tokens, cost and time with the traces, or remove those budgets.";
    findings.push(warning("coverage", message, fix));
  }
  for (const stage of ["pr", "release"] as const) {
    const { policy } = await stagePolicy(context.setup, { stage });
    const allowed = allowedTiers(policy);
    const reach = (allowed.length - lost) / policy.configured.length;
    const hasNoL2 = stage === "pr" && !policy.configured.includes("L2") && policy.configured.length > 1;
    if (allowed.includes("L3") || hasNoL2 || reach >= policy.thresholds.coverage) continue;
    const message = `At ${stage}, coverage reaches ${fixed(reach, 2)} at most, under the ${policy.thresholds.coverage} that a pass needs.`;
    const fix = `Lower \`thresholds.coverage\`, or raise \`stages.${stage}.max_tier\`.`;
    findings.push(warning("coverage", message, fix));
  }
  return orOk(findings, "coverage", "Coverage can be reached.");
}
