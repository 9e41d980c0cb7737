// A run's line of history, and the trend that the lines make.

import { join, resolve } from "node:path";
import type { DecidedTrace } from "../domain/decision.js";
import type { FalsePass } from "../domain/result.js";
import type { HistoryPoint } from "../domain/run.js";
import type { ScenarioTally } from "../gate/input.js";
import { checkSignal, countWhere, isError, isKept, isPassed } from "../gate/trials.js";
import type { HistoryLine } from "../store/history.js";
import { HISTORY_VERSION } from "../store/history.js";
import { RUN_FILES } from "../store/run-folder.js";
import { groupBy } from "../text/keys.js";
import type { RunContext } from "./context.js";
import type { Conclusion } from "./run.js";

export function historyFile({ setup: { project }, out }: RunContext): string {
  const { history } = project.config;
  return history === undefined ? join(out, RUN_FILES.history) : resolve(project.dir, history);
}

const TREND_LENGTH = 60;

export function historyLine({ assessment, figures, decisions }: Conclusion): HistoryLine {
  const result = { ...assessment, ...figures };
  const { provenance, judge_standing: standing } = result;
  const counted = decisions.filter(({ round }) => round !== "confirming");
  const share = (is: (trace: DecidedTrace) => boolean): number | null =>
    counted.length === 0 ? null : counted.filter(is).length / counted.length;
  return {
    version: HISTORY_VERSION,
    time: provenance.time,
    config: provenance.config,
    stage: result.stage,
    agent_version: provenance.agent_version,
    verdict: result.verdict,
    tiers: result.tiers,
    judge_fingerprint: provenance.judge_fingerprint,
    judge_advisory: standing?.state === "unusable",
    checks_fingerprint: provenance.checks_fingerprint,
    rules: provenance.rules_version,
    thresholds: { accept: provenance.thresholds.accept, reject: provenance.thresholds.reject },
    traces: counted.length,
    pass_rate: result.pass_rate,
    shares: {
      passed: share(({ decision }) => decision === "pass"),
      rejected: share(({ decision }) => decision === "reject"),
      deferred: share(({ decision }) => decision === "defer"),
      errors: share(({ decision }) => decision === "error"),
      sent_to_l3: share(({ tiers }) => tiers.includes("L3")),
    },
    usd: result.cost.usd,
    false_pass_rate: falsePassRate(result.false_pass),
    kappa: standing && "kappa" in standing ? standing.kappa : null,
    patrol: result.patrol && { sample: result.patrol.sample, scenarios: byScenario(counted) },
    outcomes:
      (!result.tiers.includes("L3") && counted.some((trace) => checkSignal(trace, "outcome"))) || undefined,
  };
}

/** Bad among those passed early or, at a stage that passes nothing, among those deferred. */
function falsePassRate(risk: FalsePass): number | null {
  if (risk.state !== "measured") return null;
  return (risk.passed.let_through > 0 ? risk.passed : risk.deferred).bad_among_let_through?.estimate ?? null;
}

function byScenario(decisions: DecidedTrace[]): ScenarioTally[] {
  const evaluated = decisions.filter((trace) => !isError(trace));
  return [...groupBy(evaluated, ({ scenario = "" }) => scenario)].map(([scenario, traces]) => ({
    scenario,
    traces: traces.length,
    kept: countWhere(traces, isKept),
    passed: countWhere(traces, isPassed),
  }));
}

/** The latest runs of the same config and stage as the last line. */
export function trendOf(lines: HistoryLine[]): HistoryPoint[] {
  const last = lines.at(-1);
  return lines
    .filter(({ config, stage }) => config === last?.config && stage === last.stage)
    .slice(-TREND_LENGTH)
    .map(({ time, stage, agent_version, verdict, judge_fingerprint, pass_rate }) => ({
      time,
      stage,
      agent_version,
      verdict,
      judge_fingerprint,
      pass_rate,
    }));
}
