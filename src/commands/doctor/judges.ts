import type { Project } from "../../config/load.js";
import type { Case } from "../../domain/case.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Finding } from "../../domain/signal.js";
import { sameModel } from "../../run/result.js";
import { openJudges } from "../../tiers/judge/index.js";
import { createVerifier } from "../../tiers/verify/index.js";
import { error, notChecked, ok, sharedWarning, warning } from "./diagnosis.js";
import { type DoctorContext, idleTrace } from "./patient.js";

/** A cached reply would not show that the judge answers today, and a person waits for no long series of retries. */
function impatient(project: Project): Project {
  const { judge, verify } = project.config;
  const once = <T>(settings: T): T => settings && { ...settings, retries: 1 };
  const config = { ...project.config, cache: false as const, judge: once(judge) };
  return { ...project, config: { ...config, verify: verify && { ...verify, judge: once(verify.judge) } } };
}

export async function checkJudge(patient: DoctorContext, tier: "L2" | "L3"): Promise<Diagnosis[]> {
  const { project, host, instruments } = patient.setup;
  const identity = tier === "L2" ? instruments.judge : instruments.verify?.judge;
  if (!identity) return [];
  const name = `The ${tier} judge, ${identity.model},`;
  const models = [project.config.agent.model ?? [], patient.sample?.trace.model ?? []].flat();
  const alike = sameModel({ judge_model: identity.model, agent_models: models });
  const advice = alike.map((text) => sharedWarning("judge", text));
  if (patient.offline) return [notChecked("judge", `${name} was not asked.`), ...advice];

  const first = patient.cases[0] as Case;
  const { trace, testCase } = patient.sample ?? { trace: idleTrace(first), testCase: first };
  const options = { tiers: [tier], cache: "write" as const, isClose: () => false };
  const judge = (await openJudges(impatient(project), host, options))[tier];
  const finding = await judge?.evaluate(trace, testCase).finally(() => judge.close());
  return [...(finding ? [onReply(name, finding)] : []), ...advice];
}

function onReply(name: string, finding: Finding): Diagnosis {
  if (finding.status === "failed")
    return error("judge", `${name} gave no scores (${finding.cause}).`, finding.detail);
  if (finding.doubt !== "quote_not_found") return ok("judge", `${name} answers with valid scores.`);
  const message = `${name} answers, but quotes what is not in the trace, so its traces are deferred.`;
  return warning("judge", message, "Use a stronger model.");
}

export async function checkVerifier({
  setup: { project, host },
  sample,
  offline,
}: DoctorContext): Promise<Diagnosis[]> {
  const { verify } = project.config;
  if (!verify?.command && !verify?.outcome) return [];
  if (!sample || (offline && verify.command)) return [notChecked("verifier", "The verifier was not tried.")];
  const finding = await createVerifier(project, host, {}).evaluate(sample.trace, sample.testCase);
  const on = `on case "${sample.testCase.id}"`;
  // With a judge behind it, L3 does not need the outcome.
  if (finding.status === "checked" || (finding.cause === "no_outcome" && verify.judge)) {
    return [ok("verifier", `L3 works ${on}.`)];
  }
  return [error("verifier", `L3 fails ${on} (${finding.cause}).`, finding.detail)];
}
