import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import { FEWEST_FOR_STANDING } from "../../domain/agree.js";
import type { Diagnosis } from "../../domain/setup.js";
import type { Finding } from "../../domain/signal.js";
import { sameModel, stagePolicy } from "../../run/policy.js";
import { fixed } from "../../text/numbers.js";
import { list } from "../../text/phrases.js";
import { openJudges } from "../../tiers/judge/judge.js";
import { createVerifier } from "../../tiers/verify.js";
import { type DoctorContext, error, notChecked, ok, orOk, sharedWarnings, warning } from "./context.js";

/** Turns off the cache, which would hide a judge that is down, and retries only once, because a person is waiting. */
function withQuickJudges(project: Project): Project {
  const { judge, verify } = project.config;
  const once = <T>(settings: T): T => settings && { ...settings, retries: 1 };
  const config = { ...project.config, cache: false as const, judge: once(judge) };
  return { ...project, config: { ...config, verify: verify && { ...verify, judge: once(verify.judge) } } };
}

export async function checkJudge(context: DoctorContext, tier: "L2" | "L3"): Promise<Diagnosis[]> {
  const { project, host, instruments } = context.setup;
  const identity = tier === "L2" ? instruments.judge : instruments.verify?.judge;
  if (!identity) return [];
  const name = `The ${tier} judge, ${identity.model},`;
  const models = [project.config.agent.model ?? [], context.sample?.trace.model ?? []].flat();
  const advice = sharedWarnings("judge", sameModel({ judge_model: identity.model, agent_models: models }));
  if (context.offline) return [notChecked("judge", `${name} was not asked.`), ...advice];

  const { trace, testCase } = context.sample ?? context.idle;
  const options = { tiers: [tier], cache: "write" as const, isClose: () => false };
  const judge = (await openJudges(withQuickJudges(project), host, options))[tier];
  const finding = await judge?.evaluate(trace, testCase).finally(() => judge.close());
  return [...(finding ? [diagnoseReply(name, finding)] : []), ...advice];
}

function diagnoseReply(name: string, finding: Finding): Diagnosis {
  if (finding.status === "failed")
    return error("judge", `${name} gave no scores (${finding.cause}).`, finding.detail);
  if (finding.doubt !== "quote_not_found") return ok("judge", `${name} answers with valid scores.`);
  const message = `${name} answers, but quotes what is not in the trace, so its traces are deferred.`;
  return warning("judge", message, "Use a stronger model.");
}

export async function checkVerifier({ setup, sample, offline }: DoctorContext): Promise<Diagnosis[]> {
  const { project, host } = setup;
  const { verify } = project.config;
  if (!verify?.command && !verify?.outcome) return [];
  if (!sample || (offline && verify.command)) return [notChecked("verifier", "The verifier was not tried.")];
  const finding = await createVerifier(project, host, {}).evaluate(sample.trace, sample.testCase);
  const on = `on case "${sample.testCase.id}"`;
  // A missing outcome is fine when L3 has a judge to ask instead.
  if (finding.status === "checked" || (finding.cause === "no_outcome" && verify.judge)) {
    return [ok("verifier", `L3 works ${on}.`)];
  }
  return [error("verifier", `L3 fails ${on} (${finding.cause}).`, finding.detail)];
}

/** Words that mean different amounts to different readers. */
const VAGUE = new RegExp(
  `\\b(${[
    "several|some|(?:a )?few(?!er)|many|various|numerous|multiple|mostly|largely|generally|usually|often",
    "sometimes|occasionally|rarely|somewhat|fairly|quite|slightly|reasonabl[ey]|appropriate(?:ly)?",
    "adequate(?:ly)?|acceptable|sufficient(?:ly)?|satisfactory|good|bad|poor(?:ly)?|excellent|great|decent|okay",
  ].join("|")})\\b`,
  "gi",
);

export async function checkAnchors({ setup: { project, instruments } }: DoctorContext): Promise<Diagnosis[]> {
  if (!instruments.judge && !instruments.verify?.judge) return [];
  const rubric = await loadRubric(project);
  const findings = rubric.dimensions.flatMap(({ name, anchors }) => {
    const vague = Object.entries(anchors).flatMap(([score, text]) =>
      [...new Set(text.toLowerCase().match(VAGUE))].map((word) => `"${word}" at ${score}`),
    );
    const fix =
      'Say what can be seen or counted in a trace, such as "two or more calls repeat". Then give the rubric a new version.';
    if (vague.length === 0) return [];
    return [warning("anchors", `The anchors of ${name} are vague: ${list(vague, 8)}.`, fix)];
  });
  return orOk(findings, "anchors", `The anchors of ${rubric.name} have no vague words.`);
}

/** Whether the judge was measured against people, and whether its calibration still holds. */
export async function checkLabels({ setup }: DoctorContext): Promise<Diagnosis[]> {
  const { instruments } = setup;
  if (!instruments.judge) return [];
  const { notices: all, calibrated, standing } = await stagePolicy(setup, { stage: "pr" });
  const notices = all.filter(({ level }) => level === "warning");
  const findings = sharedWarnings("calibration", notices);
  if (calibrated && notices.length === 0) findings.push(ok("calibration", "The calibration is current."));
  if (standing && "kappa" in standing) {
    const measured = `The judge's agreement with people is ${fixed(standing.kappa, 2)} (weighted kappa).`;
    if (standing.state === "trusted") findings.push(ok("labels", measured));
    const fix = "Fix the anchors where `tiergate agree` lists disagreements.";
    if (standing.state === "needs_work") findings.push(warning("labels", measured, fix));
    return findings;
  }
  const rated = setup.labels.lines.filter(
    ({ rubric, blind }) => blind && rubric?.hash === instruments.judge?.rubric.hash,
  );
  const traces = new Set(rated.map(({ trace_hash }) => trace_hash)).size;
  const cases = new Set(rated.map(({ case_id }) => case_id)).size;
  const fix =
    traces >= FEWEST_FOR_STANDING.items && cases >= FEWEST_FOR_STANDING.cases
      ? "Run `tiergate agree`."
      : `That takes blind labels on ${FEWEST_FOR_STANDING.items} traces of ${FEWEST_FOR_STANDING.cases} cases, and there are ${traces} of ${cases}. Label more with \`tiergate review --blind\`.`;
  const state = standing?.state === "stale" ? "has changed since it was" : "was never";
  return [...findings, warning("labels", `The judge ${state} checked against people.`, fix)];
}
