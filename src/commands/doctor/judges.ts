import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import type { Checkup } from "../../domain/checkup.js";
import type { Finding } from "../../domain/signal.js";
import { sameModel, stagePolicy } from "../../run/policy.js";
import { openJudges } from "../../tiers/judge/judge.js";
import { createVerifier } from "../../tiers/verify.js";
import { type DoctorContext, found, fromNotices, orElse } from "./context.js";

/** Turns off the cache, which would hide a judge that is down, and retries only once, because a person is waiting. */
function withQuickJudges(project: Project): Project {
  const { judge, verify } = project.config;
  const once = <T>(settings: T): T => settings && { ...settings, retries: 1 };
  const config = { ...project.config, cache: false as const, judge: once(judge) };
  return { ...project, config: { ...config, verify: verify && { ...verify, judge: once(verify.judge) } } };
}

export async function checkJudge(context: DoctorContext, tier: "L2" | "L3"): Promise<Checkup[]> {
  const { project, host, instruments } = context.setup;
  const identity = tier === "L2" ? instruments.judge : instruments.verify?.judge;
  if (!identity) return [];
  const who = { tier, model: identity.model };
  const models = [project.config.agent.model ?? [], context.sample?.trace.model ?? []].flat();
  const advice = fromNotices(
    "judge",
    "judges",
    sameModel({ judge_model: identity.model, agent_models: models }),
  );
  if (context.offline) return [found("judge", "judge_not_asked", who), ...advice];

  const { trace, testCase } = context.sample ?? context.idle;
  const options = { tiers: [tier], cache: "write" as const, isClose: () => false };
  const judge = (await openJudges(withQuickJudges(project), host, options))[tier];
  const finding = await judge?.evaluate(trace, testCase).finally(() => judge.close());
  return [...(finding ? [diagnoseReply(who, finding)] : []), ...advice];
}

function diagnoseReply(who: { tier: string; model: string }, finding: Finding): Checkup {
  if (finding.status === "failed")
    return found("judge", "judge_fails", { ...who, cause: finding.cause, detail: finding.detail });
  return found("judge", finding.doubt === "quote_not_found" ? "judge_misquotes" : "judge_answers", who);
}

export async function checkVerifier({ setup, sample, offline }: DoctorContext): Promise<Checkup[]> {
  const { project, host } = setup;
  const { verify } = project.config;
  if (!verify?.command && !verify?.outcome) return [];
  if (!sample || (offline && verify.command)) return [found("verifier", "verifier_not_tried", {})];
  const finding = await createVerifier(project, host, {}).evaluate(sample.trace, sample.testCase);
  const { id } = sample.testCase;
  // A missing outcome is fine when L3 has a judge to ask instead.
  if (finding.status === "checked" || (finding.cause === "no_outcome" && verify.judge)) {
    return [found("verifier", "verifier_works", { id })];
  }
  return [found("verifier", "verifier_fails", { id, cause: finding.cause, detail: finding.detail })];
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

export async function checkAnchors({ setup: { project, instruments } }: DoctorContext): Promise<Checkup[]> {
  if (!instruments.judge && !instruments.verify?.judge) return [];
  const rubric = await loadRubric(project);
  const findings = rubric.dimensions.flatMap(({ name, anchors }) => {
    const words = Object.entries(anchors).flatMap(([score, text]) =>
      [...new Set(text.toLowerCase().match(VAGUE))].map((word) => ({ word, score })),
    );
    return words.length > 0 ? [found("anchors", "anchors_vague", { dimension: name, words })] : [];
  });
  return orElse(findings, found("anchors", "anchors_clear", { rubric: rubric.name }));
}

/** Whether the judge was measured against people, and whether its calibration still holds. */
export async function checkLabels({ setup }: DoctorContext): Promise<Checkup[]> {
  const { instruments } = setup;
  if (!instruments.judge) return [];
  const { notices: all, calibrated, standing } = await stagePolicy(setup, { stage: "pr" });
  const notices = all.filter(({ level }) => level === "warning");
  const findings = fromNotices("calibration", "judges", notices);
  if (calibrated && notices.length === 0) findings.push(found("calibration", "calibration_current", {}));
  if (standing && "kappa" in standing) {
    const { state, kappa } = standing;
    if (state === "trusted") findings.push(found("labels", "judge_trusted", { kappa }));
    if (state === "needs_work") findings.push(found("labels", "judge_needs_work", { kappa }));
    return findings;
  }
  const rated = setup.labels.lines.filter(
    ({ rubric, blind }) => blind && rubric?.hash === instruments.judge?.rubric.hash,
  );
  const traces = new Set(rated.map(({ trace_hash }) => trace_hash)).size;
  const cases = new Set(rated.map(({ case_id }) => case_id)).size;
  return [
    ...findings,
    found("labels", "judge_unmeasured", { isStale: standing?.state === "stale", traces, cases }),
  ];
}
