import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DecidedTrace } from "../domain/decision.js";
import {
  type HistoryPoint,
  RECORD_VERSION,
  type RunRecord,
  type RunResult,
  type Transcript,
} from "../domain/run.js";
import { parseJson, readLines, readText } from "../io/read.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { checkVersion } from "./stored-file.js";

export const DEFAULT_OUT = ".tiergate/run";

export const RUN_FILES = {
  result: "result.json",
  decisions: "decisions.jsonl",
  transcripts: "transcripts.jsonl",
  trend: "trend.jsonl",
  traces: "traces.jsonl",
  shard: "shard.jsonl",
  history: "history.jsonl",
  comment: "comment.md",
  report: "report.html",
  junit: "junit.xml",
} as const;

/** Writes the record, `result.json` last, and returns it as it would be read back. */
export async function writeRunFolder(dir: string, record: RunRecord): Promise<RunRecord> {
  const hash = createHash("sha256");
  await Promise.all([
    writeWhole(join(dir, RUN_FILES.decisions), jsonLines(record.decisions), hash),
    writeWhole(join(dir, RUN_FILES.transcripts), jsonLines(record.transcripts)),
    writeWhole(join(dir, RUN_FILES.trend), jsonLines(record.trend ?? [])),
  ]);
  const result = { ...record.result, decisions_sha256: hash.digest("hex") };
  await writeWhole(join(dir, RUN_FILES.result), `${JSON.stringify(result, null, 2)}\n`);
  return { ...record, result };
}

export async function readRunFolder(dir: string): Promise<RunRecord> {
  const result = await readResult(join(dir, RUN_FILES.result));
  const file = join(dir, RUN_FILES.decisions);
  const hash = createHash("sha256");
  const decisions = await readAll<DecidedTrace>(file, (line) => hash.update(`${line.trim()}\n`));
  if (result.decisions_sha256 !== undefined && result.decisions_sha256 !== hash.digest("hex")) {
    const problem = `These are not the decisions of the ${RUN_FILES.result} beside them.`;
    throw new InputError(problem, "The run was interrupted or the file was edited. Run it again.", { file });
  }
  const optional = async <T>(name: string): Promise<T[]> =>
    existsSync(join(dir, name)) ? readAll<T>(join(dir, name)) : [];
  return {
    result,
    decisions,
    transcripts: await optional<Transcript>(RUN_FILES.transcripts),
    trend: await optional<HistoryPoint>(RUN_FILES.trend),
  };
}

async function readResult(file: string): Promise<RunResult> {
  const mend = "Name the folder that `tiergate run` wrote.";
  if (!existsSync(file)) throw new InputError("There is no run's result here.", mend, { file });
  const result = parseJson(await readText(file), { file }) as Partial<RunResult> | null;
  checkVersion(result, RECORD_VERSION, "run", { file });
  if (result?.version !== RECORD_VERSION || !result.provenance || !Array.isArray(result.grounds)) {
    throw new InputError("This is not the result of a Tiergate run.", mend, { file });
  }
  return result as RunResult;
}

async function readAll<T>(file: string, onLine?: (line: string) => void): Promise<T[]> {
  const values: T[] = [];
  for await (const { text, place } of readLines(file)) {
    onLine?.(text);
    values.push(parseJson(text, place) as T);
  }
  return values;
}
