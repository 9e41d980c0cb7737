import { join, resolve } from "node:path";
import { type AnnotationProperties, setOutput, summary } from "@actions/core";
import type { GithubConfig } from "../config/github.js";
import type { Place } from "../domain/case.js";
import type { FalsePass } from "../domain/result.js";
import type { RunRecord, Stage } from "../domain/run.js";
import type { Host } from "../io/host.js";
import {
  type CommentOptions,
  renderComment,
  renderErrorComment,
  renderSkipComment,
} from "../report/comment.js";
import { renderTerminal } from "../report/terminal.js";
import { headline } from "../report/wording/verdict.js";
import { describeError, InputError } from "../text/errors.js";
import { short } from "../text/numbers.js";
import { oneLine } from "../text/safe.js";
import { describeFailure, httpStatus } from "./github.js";
import { FAILED, type Job, type Log, type Outcome } from "./job.js";
import { type Grants, raisePatrolIssue, writeComment } from "./posts.js";
import { fromRoot } from "./repository/checkout.js";
import { isInside } from "./repository/tree.js";

/** Where and how to report the outcome. */
export interface Reporting {
  policy: GithubConfig;
  stage?: Stage;
  /** Whether to write a comment or an issue. False for a shard, which has no verdict, and for a refused event. */
  posts: boolean;
  grants?: Grants;
}

/** Under GitHub's limits of 1 MiB and 65,536 characters, with room for a marker. */
const SUMMARY_BYTES = 1_000_000;
const POST_BYTES = 59_000;
/** GitHub shows ten annotations of each level for a step, and the verdict takes one. */
const ANNOTATED_CASES = 9;

/** Reports the outcome everywhere, and returns the exit code. A failure to report never changes the verdict. */
export async function publishOutcome(job: Job, reporting: Reporting, outcome: Outcome): Promise<number> {
  const { posts, policy, grants } = reporting;
  const { report_only: reportOnly, comment } = policy;
  const result = outcome.kind === "evaluated" ? outcome.record.result : undefined;
  const code = outcome.kind === "failed" ? FAILED : (result?.exit_code ?? 0);
  const markdown = (maxBytes: number): string =>
    renderOutcome(outcome, job.host, { maxBytes, reportOnly, runUrl: job.event.run.url });
  const pull = job.event.payload.pull_request?.number;

  writeOutputs(outcome, reporting.stage);
  if (reportOnly && outcome.kind === "evaluated") {
    // The run wrote its reports without knowing that the check would pass.
    const { writeReports } = await import("../shell/publish.js");
    await attempt(job, "run's folder", () => writeReports(outcome.folder, outcome.record, true));
  }
  writeLog(job, outcome, code, reportOnly);
  if (posts || outcome.kind === "failed") {
    await attempt(job, "summary", () => summary.addRaw(markdown(SUMMARY_BYTES)).write());
  }
  if (posts && pull !== undefined && comment !== "never") {
    // An override gets a comment under `on_failure` too. A pull request that was not evaluated gets no new one.
    const notable = code !== 0 || result?.overridden_by !== undefined;
    const create = notable || (comment === "always" && result !== undefined);
    const draft = { text: markdown(POST_BYTES), create, grants };
    await attempt(job, "comment", () => writeComment(job, pull, draft), "pull-requests");
  }
  if (posts && result?.stage === "patrol" && result.verdict === "block") {
    await attempt(job, "patrol's issue", () => raisePatrolIssue(job, markdown(POST_BYTES)), "issues");
  }
  return reportOnly ? 0 : code;
}

/** Every outcome has a comment, so that a run which evaluated nothing still replaces the last run's. */
function renderOutcome(outcome: Outcome, host: Host, options: CommentOptions): string {
  if (outcome.kind === "evaluated") return host.maskKeepingWords(renderComment(outcome.record, options));
  if (outcome.kind === "not_evaluated") return renderSkipComment(outcome.why);
  return renderErrorComment(host.maskKeepingWords(describeError(outcome.error, host)), options);
}

/** Turns a failed write into a warning. `permission` is the one that the token needs for it. */
async function attempt(
  job: Job,
  what: string,
  write: () => Promise<unknown>,
  permission?: string,
): Promise<void> {
  try {
    await write();
  } catch (error) {
    const cause = describeFailure(error);
    const denied = httpStatus(error) === 403 && !/rate limit/i.test(cause);
    const fix = denied ? ` It needs \`${permission}: write\`, which a fork or Dependabot never gets.` : "";
    const instead = permission ? " The job's summary has the report." : "";
    job.log.warning(`The ${what} could not be written (${cause}).${fix}${instead}`);
  }
}

function writeOutputs(outcome: Outcome, stage: Stage | undefined): void {
  const run = outcome.kind === "evaluated" ? outcome : undefined;
  const result = run?.record.result;
  setOutput("verdict", result?.verdict ?? (outcome.kind === "failed" ? "error" : "not_evaluated"));
  setOutput("stage", result?.stage ?? stage ?? "");
  // A run that ended in an error passed nothing. Its risk of 0 would look like a measurement, so it is left out.
  const measured = result?.verdict === "error" ? undefined : result;
  setOutput("pass-rate", typeof measured?.pass_rate === "number" ? short(measured.pass_rate, 4) : "");
  setOutput("false-pass-risk", measured ? riskOutput(measured.false_pass) : "unknown");
  setOutput("report-path", run ? join(run.folder, "report.html") : "");
}

/** The higher of the upper bounds for passed and for deferred traces. It is unknown if either has no evidence. */
export function riskOutput(risk: FalsePass): string {
  if (risk.state === "verified") return "0";
  if (risk.state !== "measured") return risk.state;
  const groups = [risk.passed, risk.deferred].filter(({ let_through }) => let_through > 0);
  const bounds = groups.flatMap(({ bad_among_let_through: rate }) => (rate ? [rate.upper] : []));
  return bounds.length < groups.length ? "unknown" : short(Math.max(0, ...bounds), 4);
}

function writeLog(job: Job, outcome: Outcome, code: number, reportOnly: boolean): void {
  const { log, host } = job;
  const annotate = code !== 0 && !reportOnly ? log.error : log.warning;
  if (outcome.kind === "not_evaluated") {
    log.info(`Tiergate: not evaluated. ${outcome.why}`);
  } else if (outcome.kind === "failed") {
    const { error } = outcome;
    annotate(describeError(error, host), error instanceof InputError ? pointTo(job, error.place) : {});
  } else {
    const { result } = outcome.record;
    log.info(renderTerminal(outcome.record, { color: false, width: 120 }, reportOnly));
    if (result.shard && result.exit_code === 0) return;
    if (result.verdict !== "pass") annotate(headline(result));
    for (const warning of result.warnings) log.warning(warning);
    annotateCases(job, outcome.record, annotate);
  }
}

/** The cases that caused a block come first, and then the other broken ones. */
function annotateCases(job: Job, record: RunRecord, annotate: Log["error"]): void {
  const { result, decisions, transcripts } = record;
  const causes = result.grounds.flatMap(({ verdict, cases }) => (verdict === "block" ? cases : []));
  const broken = result.changes.filter(({ kind }) => kind === "broken").map(({ id }) => id);
  const places = new Map(transcripts.map(({ case_id, place }) => [case_id, place]));
  const ids = [...new Set([...causes, ...broken])].filter((id) => places.has(id));
  for (const id of ids.slice(0, ANNOTATED_CASES)) {
    const place = places.get(id);
    const trace = decisions.find(({ case_id, decision }) => case_id === id && decision === "reject");
    if (!place || !trace) continue;
    const failed = trace.signals.filter(({ passed }) => !passed);
    const signal = failed.find(({ critical }) => critical) ?? failed[0];
    const message = oneLine(signal ? `${signal.name}: ${signal.detail}` : trace.reason);
    annotate(message, { title: `Tiergate: case ${oneLine(id)} fails`, ...pointTo(job, place) });
  }
}

function pointTo({ checkout, host }: Job, place: Place | undefined): AnnotationProperties {
  const file = place && fromRoot(checkout.root, resolve(host.cwd, place.file));
  return file && isInside(file) ? { file, startLine: place.line } : {};
}
