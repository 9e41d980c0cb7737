import { resolve } from "node:path";
import { type AnnotationProperties, summary } from "@actions/core";
import type { Place } from "../../domain/case.js";
import { renderTerminal } from "../../report/terminal.js";
import { headline } from "../../report/wording/verdict.js";
import { describeError, InputError } from "../../text/errors.js";
import { describeFailure, statusOf } from "../github.js";
import type { Job } from "../job.js";
import type { Outcome, Setting } from "../outcome.js";
import { writeSticky } from "../pull/sticky.js";
import { fromRoot } from "../repository/checkout.js";
import { isInside } from "../repository/tree.js";
import { caseAnnotations } from "./annotations.js";
import { markdownOf } from "./notice.js";
import { writeOutputs } from "./outputs.js";
import { raisePatrolIssue } from "./patrol-issue.js";

/** Under GitHub's limits of 1 MiB and 65,536 characters, with room for a marker. */
const SUMMARY_BYTES = 1_000_000;
const POST_BYTES = 59_000;

/** Tells the outcome in every place, and returns the exit code. No place that fails changes the verdict. */
export async function publishOutcome(job: Job, setting: Setting, outcome: Outcome): Promise<number> {
  const { report_only: reportOnly, comment } = setting.policy;
  const code = exitCodeOf(outcome);
  const markdown = (maxBytes: number): string =>
    markdownOf(outcome, job.host, { maxBytes, reportOnly, runUrl: job.event.run.url });
  const result = outcome.kind === "evaluated" ? outcome.record.result : undefined;
  const pull = job.event.payload.pull_request?.number;

  writeOutputs(outcome, setting.stage);
  writeLog(job, outcome, code !== 0 && !reportOnly);
  if (setting.speaks || outcome.kind === "failed") {
    await attempt(job, "summary", () => summary.addRaw(markdown(SUMMARY_BYTES)).write());
  }
  if (setting.speaks && pull !== undefined && comment !== "never") {
    // An override is recorded whatever the setting. A pull request that leaves the agent alone gets no new comment.
    const notable = code !== 0 || result?.overridden_by !== undefined;
    const create = notable || (comment === "always" && result !== undefined);
    const draft = { text: markdown(POST_BYTES), create, grants: setting.grants };
    await attempt(job, "comment", () => writeSticky(job, pull, draft), "pull-requests");
  }
  if (setting.speaks && result?.stage === "patrol" && result.verdict === "block") {
    await attempt(job, "patrol's issue", () => raisePatrolIssue(job, markdown(POST_BYTES)), "issues");
  }
  return reportOnly ? 0 : code;
}

function exitCodeOf(outcome: Outcome): number {
  if (outcome.kind === "evaluated") return outcome.record.result.exit_code;
  return outcome.kind === "failed" ? 2 : 0;
}

async function attempt(job: Job, what: string, write: () => Promise<unknown>, scope?: string): Promise<void> {
  try {
    await write();
  } catch (error) {
    const cause = describeFailure(error);
    const denied = statusOf(error) === 403 && !/rate limit/i.test(cause);
    const mend = denied ? ` It needs \`${scope}: write\`, which a fork or Dependabot never gets.` : "";
    const instead = scope ? " The job's summary has the report." : "";
    job.log.warning(`The ${what} could not be written (${cause}).${mend}${instead}`);
  }
}

function writeLog(job: Job, outcome: Outcome, failing: boolean): void {
  const { log, host } = job;
  const flag = failing ? log.error : log.warning;
  if (outcome.kind === "not_evaluated") {
    log.info(`Tiergate: not evaluated. ${outcome.why}`);
  } else if (outcome.kind === "failed") {
    const { error } = outcome;
    flag(describeError(error, host.cwd), error instanceof InputError ? pointTo(job, error.place) : {});
  } else {
    const { result } = outcome.record;
    log.info(renderTerminal(outcome.record, { color: false, width: 120 }));
    if (result.shard && result.exit_code === 0) return;
    if (result.verdict !== "pass") flag(headline(result));
    for (const warning of result.warnings) log.warning(warning);
    for (const { title, message, place } of caseAnnotations(outcome.record)) {
      flag(message, { title, ...pointTo(job, place) });
    }
  }
}

function pointTo({ checkout, host }: Job, place: Place | undefined): AnnotationProperties {
  const file = place && fromRoot(checkout.root, resolve(host.cwd, place.file));
  return file && isInside(file) ? { file, startLine: place.line } : {};
}
