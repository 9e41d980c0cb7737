import { join } from "node:path";
import type { RunRecord, RunResult, StoppedRun } from "../domain/run.js";
import { EXPECTATION_CHECKS } from "../domain/signal.js";
import { packagePath } from "../io/host.js";
import { readText } from "../io/read.js";
import { writeWhole } from "../io/write.js";
import { renderComment, renderErrorComment } from "../report/comment.js";
import { type PageAssets, renderErrorPage, renderHtml, SCRIPT_FILE, STYLE_FILES } from "../report/html.js";
import { renderErrorJunit, renderJunit } from "../report/junit.js";
import { wordAssessment, wordWarnings } from "../report/wording/assessment.js";
import { wordCause } from "../report/wording/causes.js";
import { wordNotices } from "../report/wording/notices.js";
import { historyFile, historyLine, trendOf } from "../run/history.js";
import { queueOf } from "../run/review-queue.js";
import type { Conclusion } from "../run/run.js";
import { commandsOf } from "../run/setup.js";
import { writeFailedCases } from "../store/failed-cases.js";
import { appendHistory, readHistory } from "../store/history.js";
import { removeQueue, writeQueue } from "../store/review-queue.js";
import { RUN_FILES, writeRunFolder } from "../store/run-folder.js";
import { maskResult } from "../text/mask.js";

/** Puts a run into words, and writes its folder and its line of history. A shard has no verdict, and so no history. */
export async function publish(conclusion: Conclusion): Promise<RunRecord> {
  const { context, decisions, transcripts, gathered } = conclusion;
  const record = { result: worded(conclusion), decisions, transcripts };
  const file = historyFile(context);
  const { shard, part, patrol } = record.result;
  const line = shard || part ? undefined : maskResult(historyLine(conclusion), context.setup.host);
  if (!part && !patrol) await writeFailedCases(context.out, record);
  const trend = line && trendOf([...(await readHistory(file)), line]);
  const written = await writeRunFolder(context.out, { ...record, trend });
  await writeReports(context.out, written);
  if (gathered.review) await writeQueue(context.out, await queueOf(context, gathered.review, written.result));
  else await removeQueue(context.out);
  if (line) await appendHistory(file, line);
  return written;
}

function worded({ context, assessment, causes, notices, figures }: Conclusion): RunResult {
  const { setup, request } = context;
  const commands = commandsOf(setup, request);
  const isPatrol = request.stage === "patrol";
  const verdict = wordAssessment(assessment, isPatrol ? "patrol" : "run", commands, {
    scores: setup.rules.ownNames,
    hasJudge: figures.tiers.length > 1,
    failsExpectation: EXPECTATION_CHECKS.includes(causes[0]?.found.likeness.check ?? ""),
  });
  const { version, stage, ...rest } = figures;
  const result = {
    version,
    stage,
    ...verdict,
    causes: causes.map((cause) => wordCause(cause, isPatrol ? "conversation" : "case")),
    notes: [...verdict.notes, ...wordNotices(notices, commands, "note")],
    warnings: [
      ...(request.warnings ?? []),
      ...wordWarnings(assessment, commands),
      ...wordNotices(notices, commands, "warning"),
    ],
    ...rest,
  };
  return maskResult(result, setup.host);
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
