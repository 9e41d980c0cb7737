import { join } from "node:path";
import { setOutput } from "@actions/core";
import type { FalsePass } from "../../domain/result.js";
import type { Stage } from "../../domain/run.js";
import type { Outcome } from "../outcome.js";

export function writeOutputs(outcome: Outcome, stage: Stage | undefined): void {
  const run = outcome.kind === "evaluated" ? outcome : undefined;
  const result = run?.record.result;
  setOutput("verdict", result?.verdict ?? (outcome.kind === "failed" ? "error" : "not_evaluated"));
  setOutput("stage", result?.stage ?? stage ?? "");
  // A run that lacks evidence lets nothing through, and its risk of 0 would read as a finding.
  const measured = result?.verdict === "error" ? undefined : result;
  setOutput("pass-rate", typeof measured?.pass_rate === "number" ? rounded(measured.pass_rate) : "");
  setOutput("false-pass-risk", measured ? riskOf(measured.false_pass) : "unknown");
  setOutput("report-path", run ? join(run.folder, "report.html") : "");
}

function rounded(share: number): string {
  return String(Number(share.toFixed(4)));
}

/** The higher of the bounds for the passed and the deferred. A group with no evidence leaves the whole unknown. */
export function riskOf(risk: FalsePass): string {
  if (risk.state === "verified") return "0";
  if (risk.state !== "measured") return risk.state;
  const groups = [risk.passed, risk.deferred].filter(({ let_through }) => let_through > 0);
  const bounds = groups.flatMap(({ bad_among_let_through: rate }) => (rate ? [rate.upper] : []));
  return bounds.length < groups.length ? "unknown" : rounded(Math.max(0, ...bounds));
}
