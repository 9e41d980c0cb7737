import type { Decay, Fall } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { CascadePolicy, DecidedTrace } from "../../domain/decision.js";
import type { Reason } from "../../domain/result.js";
import type { BarChange, Provenance, Stage } from "../../domain/run.js";
import { fixed, percent, points } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";

/** Gateways put the provider before a model's name, and providers put a date after it. */
function bareModel(name: string): string {
  return name
    .toLowerCase()
    .replace(/^.*\//, "")
    .replace(/-(\d{4}-\d{2}-\d{2}|\d{8}|latest)$/, "");
}

/** A panel's `judge_model` joins its members with " + ". */
export function sameModel({
  judge_model,
  agent_models,
}: Pick<Provenance, "judge_model" | "agent_models">): string[] {
  const shared = judge_model
    ?.split(" + ")
    .find((judge) => agent_models.some((model) => bareModel(model) === bareModel(judge)));
  if (shared === undefined) return [];
  return [
    `The judge and the agent are the same model, ${shared}. A model misses its own mistakes and favours its own style: use a clearly stronger judge.`,
  ];
}

export function causeOf({ signals, reason, doubt }: DecidedTrace): string {
  if (doubt) return `${reason}: ${doubt}`;
  const failed = signals.filter(({ passed }) => !passed);
  const signal = failed.find(({ critical }) => critical) ?? failed.at(-1);
  return signal ? `${signal.name}: ${signal.detail}` : reason;
}

export function anyAnswerPasses(weak: Case[], total: number): string[] {
  if (weak.length === 0) return [];
  return [
    `Any answer passes ${weak.length} of ${count(total, "case")}: ${list(weak.map(({ id }) => id))}. Give each \`expect.contains\` or \`expect.calls\`, or add a judge.`,
  ];
}

export function quarantineEnded(ids: string[]): string[] {
  if (ids.length === 0) return [];
  return [
    `The quarantine of ${list(ids)} has ended, so the gate counts ${ids.length === 1 ? "it" : "them"} again. Remove \`quarantine\` there, or give it a later date.`,
  ];
}

export function emptyAudit(decisions: DecidedTrace[], stage: Stage): string[] {
  const through = decisions.some(({ decision }) => decision === "pass" || decision === "defer");
  if (!through || decisions.some(({ tiers }) => tiers.includes("L3"))) return [];
  return [
    `The audit drew none of this run's conversations, so the false-pass risk is not this agent's. Raise stages.${stage}.audit.`,
  ];
}

/** `keys` are the config's limits on time, and `live` is the command that checks them. */
export function timeUnchecked(keys: string[], replayed: number, all: number, live: string): string[] {
  if (replayed === 0) return [];
  const where = replayed < all ? ` in ${fixed(replayed)} of ${count(all, "conversation")}` : "";
  const [was, it] = keys.length === 1 ? ["was", "it"] : ["were", "them"];
  return [
    `${list(keys.map((key) => `\`${key}\``))} ${was} not checked${where}, since a replayed conversation has no time. To check ${it}, run \`${live}\`.`,
  ];
}

export function reusedTraces(traces: number): string[] {
  if (traces === 0) return [];
  return [
    `${count(traces, "conversation")} came from an earlier run on the same files. If the agent changed in another way, such as in its variables or on a server, run it afresh.`,
  ];
}

export function notResumed(reason: "changed" | "unknown" | undefined): string[] {
  if (reason === undefined) return [];
  const why =
    reason === "changed"
      ? "The agent's files have changed since"
      : "Nothing says which files the agent had when";
  return [`${why} the earlier trials were saved, so they were run again.`];
}

/** It has no count, so that the notes of all shards merge into one. */
export const TRIALS_REUSED =
  "The trials that an earlier run finished on the same code and settings were reused, and not run again.";

export function maskedTraces(traces: number): string[] {
  if (traces === 0) return [];
  return [
    `${count(traces, "saved conversation")} had a secret masked, so the checks saw \`***\` in place of what the agent said. Set the variables of the run that saved them, or run the agent again.`,
  ];
}

export function unusedTraces(strays: string[], laterTrials: number): string[] {
  const unknown = `The conversations of ${count(strays.length, "case")} that the regression set does not have were left out: ${list(strays)}. Add those cases, or check agent.case_id.`;
  const later = `${count(laterTrials, "confirming or further trial")} of a saved run would bias the test, and stayed out. To judge a run again with them, use --resume.`;
  return [...(strays.length > 0 ? [unknown] : []), ...(laterTrials > 0 ? [later] : [])];
}

export function advisoryJudge({ maxTier, configured }: CascadePolicy): string {
  const rest = maxTier === "L3" && configured.includes("L3") ? "the rules and verification" : "the rules";
  return `The judge agrees too little with people, so it is advisory: it passes and vetoes nothing, and the gate rests on ${rest}. Fix the anchors or use a stronger model, then run \`tiergate agree\` again.`;
}

export function staleCalibration(changes: string[]): string {
  return `The calibration is stale: ${list(changes)} changed since it was made, so the configured thresholds apply, with no guarantee. Run \`tiergate calibrate\` on a new baseline or run.`;
}

export const NO_SAFE_THRESHOLD =
  "The calibration found no safe threshold to accept at, so the judge passes nothing by itself.";

/** Each pair is the figure at calibration, and then in this run. */
export function drifted([then, now]: [number, number], gap: number, [band, wider]: [number, number]): string {
  return `Drift: the scores are not spread as they were at calibration (mean ${fixed(now, 2)} now, ${fixed(then, 2)} then; the distributions are up to ${points(gap)} apart). The band is widened from ${band} to ${wider}, so that more goes to verification, where there is any. Label recent conversations, and run \`tiergate calibrate\` again.`;
}

export function unapprovedSettings(change: BarChange | undefined): Reason[] {
  if (!change || change.approved || change.changes.length === 0) return [];
  const message = `this pull request changes the gate's settings (${count(change.changes.length, "change")})`;
  const next = `Review what changed, then add the label ${change.label} to approve it.`;
  return [{ verdict: "block", code: "bar_moved", message, next, cases: [] }];
}

export const STOPPED_BY_CAP =
  "The run stopped before its verdict was firm, because the next trials would have passed a spending cap. Raise the cap to let it go on.";

export function keptRatings(traces: number): string[] {
  if (traces === 0) return [];
  return [
    `${count(traces, "conversation is", "conversations are")} the same as in the baseline, and kept the judge's ratings from there.`,
  ];
}

function fall({ before, now, cases }: Fall): string {
  return `from ${percent(before)} to ${percent(now)} on ${count(cases, "case")}`;
}

function sinceEarlierPin(decay: Decay): string {
  const when =
    decay.pinsAgo === 1
      ? "the pin before the latest"
      : `a pin that is ${decay.pinsAgo} pins older than the latest`;
  return `against ${when}, the share of trials that pass fell ${fall(decay)}`;
}

export function decayed(decay: Decay | undefined): string[] {
  if (!decay) return [];
  return [
    `The agent has got worse since an earlier pin: ${sinceEarlierPin(decay)}. Small drops add up when each one is pinned. A release fails until the agent is fixed, or is pinned with --accept-drop.`,
  ];
}

export function fellSlowly(decay: Decay, pin: string): Reason {
  return {
    verdict: "block",
    code: "slow_fall",
    message: `the agent has got worse since an earlier pin, and nobody accepted that: ${sinceEarlierPin(decay)}`,
    next: `Small drops add up when each one is pinned. Fix the agent or, to accept the fall, run \`${pin} --accept-drop\`.`,
    cases: [],
  };
}

const RESTORE = "If that is not intended, restore the baseline from git.";

export function worseBaseline(drop: Fall): string {
  return `This baseline is worse than the one it replaces: the share of trials that pass fell ${fall(drop)}.`;
}

/** `files` is empty where they cannot be named. */
export function oldTraces(files: string[]): Reason {
  return {
    verdict: "error",
    code: "old_traces",
    message: `the agent's files changed after the traces were recorded${files.length > 0 ? ` (${list(files)})` : ""}, so the traces say nothing about this version`,
    next: "Record them again. In a workflow, add a step before Tiergate's that runs the agent on the cases and writes those files, or set agent.command. If these files are not the agent's, name those that are in `paths`.",
    cases: [],
  };
}

export function replacedByShallower(before: number, now: number): string[] {
  if (now >= before) return [];
  return [
    `This baseline has ${count(now, "trial")} of each case, and the one it replaces had ${before}, so verdicts will be less firm. ${RESTORE}`,
  ];
}
