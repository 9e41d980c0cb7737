import { createHash, type Hash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type * as z from "zod";
import { decidedTraceSchema } from "../domain/decision.js";
import {
  historyPointSchema,
  RECORD_VERSION,
  type RunRecord,
  runResultSchema,
  type StoppedRun,
  stoppedRunSchema,
} from "../domain/run.js";
import { transcriptSchema } from "../domain/transcript.js";
import { readLines, readText } from "../io/read.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { commandsFor, NPX } from "../text/commands.js";
import { InputError } from "../text/errors.js";
import { asFields, unpacked } from "../text/json.js";
import { type Format, parseStored, readStored } from "./stored-file.js";

export const DEFAULT_OUT = ".tiergate/run";

export const RUN_FILES = {
  result: "result.json",
  decisions: "decisions.jsonl",
  transcripts: "transcripts.jsonl",
  trend: "trend.jsonl",
  traces: "traces.jsonl",
  shard: "shard.jsonl",
  failed: "failed.json",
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

const FORMAT: Format = {
  name: "run",
  version: RECORD_VERSION,
  fix: "Run it again, or name the folder of another run.",
};

/** Results of earlier releases lack some fields, and have a case's quarantine only in its note. */
function withLaterFields(value: unknown): unknown {
  const { causes = [], provenance, changes, ...result } = asFields(value);
  const {
    rules_version = 1,
    config,
    pin_command = commandsFor({ program: NPX, config: String(config) }).pin(),
  } = asFields(provenance);
  const withQuarantine = (change: unknown): unknown => {
    const { kind, note, quarantine } = asFields(change);
    const [, until, reason] =
      (kind === "quarantined" && !quarantine && /^until (\S+): (.*)/s.exec(String(note))) || [];
    return until === undefined ? change : { ...asFields(change), quarantine: { until, reason } };
  };
  return {
    ...result,
    causes,
    provenance: { ...asFields(provenance), rules_version, pin_command },
    changes: Array.isArray(changes) ? changes.map(withQuarantine) : changes,
  };
}

/** Replaces the folder's result. The earlier run's decisions go too, or they would pass for this one's. */
export async function writeStoppedRun(dir: string, stopped: StoppedRun): Promise<void> {
  await writeWhole(join(dir, RUN_FILES.result), `${JSON.stringify(stopped, null, 2)}\n`);
  const { decisions, transcripts, trend } = RUN_FILES;
  await Promise.all([decisions, transcripts, trend].map((name) => rm(join(dir, name), { force: true })));
}

/** Undefined unless the folder's last run stopped on an error. */
export async function readStoppedRun(dir: string): Promise<StoppedRun | undefined> {
  const file = join(dir, RUN_FILES.result);
  const text = existsSync(file) ? await readText(file) : "";
  return "error" in asFields(unpacked(text))
    ? parseStored(stoppedRunSchema, text, FORMAT, { file })
    : undefined;
}

export async function readRunFolder(dir: string): Promise<RunRecord> {
  const [resultFile, file] = [join(dir, RUN_FILES.result), join(dir, RUN_FILES.decisions)];
  if (!existsSync(resultFile)) {
    throw new InputError(
      "There is no run's result here.",
      ({ of }) => `Run \`${of("run")}\` first, or name the folder that a run wrote.`,
      {
        file: resultFile,
      },
    );
  }
  const stopped = await readStoppedRun(dir);
  if (stopped) {
    const problem = `The last run in this folder stopped on an error: ${stopped.reasons.join(" ")}`;
    throw new InputError(problem, "Fix that, and run it again.", { file: resultFile });
  }
  const result = await readStored(resultFile, runResultSchema, { ...FORMAT, migrate: withLaterFields });
  const hash = createHash("sha256");
  const decisions = await readAll(file, decidedTraceSchema, hash);
  if (result.decisions_sha256 !== undefined && result.decisions_sha256 !== hash.digest("hex")) {
    const problem = `These are not the decisions of the ${RUN_FILES.result} beside them.`;
    throw new InputError(problem, "The run was interrupted or the file was edited. Run it again.", { file });
  }
  const optional = async <T>(name: string, schema: z.ZodType<T>): Promise<T[]> =>
    existsSync(join(dir, name)) ? readAll(join(dir, name), schema) : [];
  const transcripts = await optional(RUN_FILES.transcripts, transcriptSchema);
  return { result, decisions, transcripts, trend: await optional(RUN_FILES.trend, historyPointSchema) };
}

async function readAll<T>(file: string, schema: z.ZodType<T>, hash?: Hash): Promise<T[]> {
  const values: T[] = [];
  for await (const { text, place } of readLines(file)) {
    hash?.update(`${text.trim()}\n`);
    values.push(parseStored(schema, text, FORMAT, place));
  }
  return values;
}
