// What a finished run has to say beside its verdict.

import { audits, usedTiers } from "../cascade/policy.js";
import type { Case } from "../domain/case.js";
import type { DecidedTrace } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import type { Verdict } from "../domain/result.js";
import type { Provenance, Stage } from "../domain/run.js";
import { ids, isKept } from "../gate/trials.js";
import type { Gathered } from "../store/shard.js";
import { unjudgedCriteria } from "../tiers/judge/criteria.js";
import { unusedPolicies } from "../tiers/rules/policies.js";
import type { RunContext } from "./context.js";
import { unusedLabels } from "./known-truth.js";
import { sameModel } from "./policy.js";
import { wholeRun } from "./record.js";
import { quarantineOf } from "./results.js";
import type { Setup } from "./setup.js";

/** `verdict` is the gate's. Those that a reader needs most come first. */
export function runNotices(
  context: RunContext,
  gathered: Gathered,
  verdict: Verdict,
  decisions: DecidedTrace[],
  provenance: Provenance,
): Notice[] {
  const { setup, request, results, cases } = context;
  const { config } = setup.project;
  const calledTools = (): string[] => decisions.flatMap(({ tools = [] }) => tools);
  return [
    ...context.notices,
    ...aboutRecordings(context, gathered, verdict),
    ...replayedTime(context, decisions),
    ...unusedLabels(context),
    ...gathered.notices,
    ...endedQuarantines(setup, cases),
    ...unjudgedCriteria(config, cases, usedTiers(results.policy), decisions),
    ...sameModel(provenance),
    ...(request.shard || request.part ? [] : unusedPolicies(config, calledTools)),
    ...(audits(results.policy) ? emptyAudit(decisions, request.stage) : []),
  ];
}

/** What the recordings can spare after cases were edited, and what is lost where they no longer fit the agent. */
function aboutRecordings(
  { pinned, results, setup, request }: RunContext,
  { agent_runs }: Gathered,
  verdict: Verdict,
): Notice[] {
  const edited = pinned.recordings ? results.cases.filter(({ changed }) => changed).length : 0;
  const wasRecorded = pinned.baseline?.header.recorded?.keys !== undefined;
  const isUnrecorded = wasRecorded && agent_runs > 0 && !setup.project.config.agent.record;
  const mayBeMerged = verdict !== "block" && verdict !== "error" && !request.shard && !request.part;
  const replays = results.cases.flatMap(({ ran }) => ran.flatMap(({ replay }) => replay ?? []));
  const differing = replays.filter(({ difference }) => difference).length;
  return applying(
    edited > 0 && warning("rescore_edited", { cases: edited }),
    isUnrecorded && verdict === "block" && warning("no_longer_recorded", {}),
    mayBeMerged && differing > 0 && warning("later_runs_pay", { differing, trials: replays.length }),
  );
}

/** A limit on time cannot see a replayed trial. That prevents no pass, so the pass has to say it. */
function replayedTime(context: RunContext, decisions: DecidedTrace[]): Notice[] {
  const { gate: policy, checks } = context.setup.project.config;
  const keys = [
    ...(policy.limits?.seconds ? ["gate.limits.seconds"] : []),
    ...(checks.budgets.seconds === undefined ? [] : ["checks.budgets.seconds"]),
  ];
  if (keys.length === 0 || context.request.shard) return [];
  const replayed = decisions.filter(
    ({ paired_with, measures }) => paired_with !== undefined && measures?.seconds === undefined,
  ).length;
  const live = wholeRun(context, { replay: false });
  return applying(
    replayed > 0 && warning("time_unchecked", { keys, replayed, traces: decisions.length, live }),
  );
}

function emptyAudit(decisions: DecidedTrace[], stage: Stage): Notice[] {
  const isAnyLetThrough = decisions.some(isKept);
  const isAnyAudited = decisions.some(({ tiers }) => tiers.includes("L3"));
  return applying(isAnyLetThrough && !isAnyAudited && warning("empty_audit", { stage }));
}

export function endedQuarantines({ host }: Setup, cases: Case[]): Notice[] {
  const ended = ids(cases.filter((each) => each.quarantine && !quarantineOf(each, host.now())));
  return applying(ended.length > 0 && warning("quarantine_ended", { ids: ended }));
}
