import { join, resolve } from "node:path";
import type { DecidedTrace } from "../domain/decision.js";
import type { FalsePass } from "../domain/result.js";
import type {
  Gathered,
  HistoryPoint,
  QueueItem,
  RunRecord,
  RunResult,
  ScenarioTally,
  StoppedRun,
} from "../domain/run.js";
import { checkSignal, countWhere, isError, isKept, isPassed } from "../gate/trials.js";
import { packagePath } from "../io/host.js";
import { readText } from "../io/read.js";
import { writeWhole } from "../io/write.js";
import { renderComment, renderErrorComment } from "../report/comment.js";
import { type PageAssets, renderErrorPage, renderHtml, SCRIPT_FILE, STYLE_FILES } from "../report/html.js";
import { renderErrorJunit, renderJunit } from "../report/junit.js";
import { writeFailedCases } from "../store/failed-cases.js";
import { appendHistory, HISTORY_VERSION, type HistoryLine, readHistory } from "../store/history.js";
import { removeQueue, writeQueue } from "../store/review-queue.js";
import { RUN_FILES, writeRunFolder } from "../store/run-folder.js";
import { groupBy } from "../text/keys.js";
import type { RunContext } from "./context.js";
import { ReviewQueue } from "./review-queue.js";

export function historyFile({ setup: { project }, out }: RunContext): string {
  const { history } = project.config;
  return history === undefined ? join(out, RUN_FILES.history) : resolve(project.dir, history);
}

/** Writes the run's folder and its line of history. A shard has no verdict, and so no history. */
export async function publish(
  context: RunContext,
  gathered: Gathered,
  record: RunRecord,
): Promise<RunRecord> {
  context.setup.host.signal.throwIfAborted();
  const file = historyFile(context);
  const { shard, part, patrol } = record.result;
  const line = shard || part ? undefined : historyLine(record);
  if (!part && !patrol) await writeFailedCases(context.out, record);
  const trend = line && trendOf([...(await readHistory(file)), line]);
  const written = await writeRunFolder(context.out, { ...record, trend });
  await writeReports(context.out, written);
  await publishQueue(context, gathered.review, written.result);
  if (line) await appendHistory(file, line);
  return written;
}

/** An earlier run's queue is taken away, or it would pass for this run's. */
function publishQueue(
  context: RunContext,
  candidates: QueueItem[] | undefined,
  result: RunResult,
): Promise<void> {
  if (!candidates) return removeQueue(context.out);
  const queue = new ReviewQueue(context.setup.project.config.review, context.results.policy.seed);
  for (const { decided, transcript } of candidates) queue.offer(decided, () => transcript);
  return writeQueue(context.out, queue.items(), result);
}

/** Renders a record's reports into `dir`, and returns their paths. */
export async function writeReports(dir: string, record: RunRecord, reportOnly = false): Promise<string[]> {
  const { css, script } = await pageAssets();
  const reports = [
    [join(dir, RUN_FILES.comment), renderComment(record, { reportOnly })],
    [join(dir, RUN_FILES.report), renderHtml(record, { css, script }, reportOnly)],
    [join(dir, RUN_FILES.junit), renderJunit(record)],
  ] as const;
  await Promise.all(reports.map(([file, text]) => writeWhole(file, text)));
  return reports.map(([file]) => file);
}

/** The same reports, for a run that stopped on an error. */
export async function writeErrorReports(dir: string, stopped: StoppedRun): Promise<void> {
  await Promise.all([
    writeWhole(join(dir, RUN_FILES.comment), renderErrorComment(stopped.error, {})),
    writeWhole(join(dir, RUN_FILES.report), renderErrorPage(stopped, await pageAssets())),
    writeWhole(join(dir, RUN_FILES.junit), renderErrorJunit(stopped)),
  ]);
}

async function pageAssets(): Promise<PageAssets> {
  const asset = (name: string): Promise<string> => readText(packagePath("assets", name));
  return { css: (await Promise.all(STYLE_FILES.map(asset))).join(""), script: await asset(SCRIPT_FILE) };
}

const TREND_LENGTH = 60;

export function historyLine({ result, decisions }: RunRecord): HistoryLine {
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
    rules: provenance.rules_version ?? 1,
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
function trendOf(lines: HistoryLine[]): HistoryPoint[] {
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
