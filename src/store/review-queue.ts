import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type QueueItem, type RunResult, STAGES } from "../domain/run.js";
import { readJsonLines } from "../io/read.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { checkVersion } from "./stored-file.js";

export const QUEUE_FILE = "review.jsonl";
const QUEUE_VERSION = 1;

const headerSchema = z.object({
  version: z.literal(QUEUE_VERSION),
  stage: z.enum(STAGES),
  time: z.string(),
  agent_version: z.string().nullable(),
  rubric: z.object({ name: z.string(), version: z.string(), hash: z.string() }).nullable(),
  traces: z.int().min(0),
});

/** Enough of an item to tell it from damage. The rest is as the run wrote it. */
const itemSchema = z.object({
  trace_hash: z.string().regex(/^\w+$/),
  picked: z.object({ reason: z.string(), probability: z.number().gt(0).max(1) }),
  decided: z.object({ case_id: z.string(), signals: z.array(z.object({})), dimensions: z.object({}) }),
  transcript: z.object({ expect: z.object({}), steps: z.array(z.object({ calls: z.array(z.object({})) })) }),
});

export interface Queue {
  /** The run that the traces come from. */
  run: Omit<z.output<typeof headerSchema>, "version" | "traces">;
  items: QueueItem[];
}

export function writeQueue(dir: string, items: QueueItem[], result: RunResult): Promise<void> {
  const { time, agent_version, rubric } = result.provenance;
  return writeQueueFile(join(dir, QUEUE_FILE), {
    run: { stage: result.stage, time, agent_version, rubric },
    items,
  });
}

/** For a run that queues nothing, so that an earlier run's queue is not taken for its own. */
export function removeQueue(dir: string): Promise<void> {
  return rm(join(dir, QUEUE_FILE), { force: true });
}

export function writeQueueFile(file: string, { run, items }: Queue): Promise<void> {
  return writeWhole(file, jsonLines([{ version: QUEUE_VERSION, ...run, traces: items.length }, ...items]));
}

/** `path` is a run's folder, or a queue's file. */
export function queueFile(path: string): string {
  return path.toLowerCase().endsWith(".jsonl") ? path : join(path, QUEUE_FILE);
}

export async function readQueue(path: string): Promise<Queue> {
  const file = queueFile(path);
  if (!existsSync(file)) {
    const mend = "A run that uses L2 or L3 writes one. Run `tiergate run`, or name that run's folder.";
    throw new InputError("There is no review queue here.", mend, { file });
  }
  const lines: unknown[] = [];
  for await (const { value } of readJsonLines(file)) lines.push(value);
  const [first, ...items] = lines;
  checkVersion(first, QUEUE_VERSION, "review queue", { file });
  const header = headerSchema.safeParse(first).data;
  if (header?.traces !== items.length || !items.every((item) => itemSchema.safeParse(item).success)) {
    throw new InputError("This is not a whole review queue.", "Run `tiergate run` again.", { file });
  }
  const { stage, time, agent_version, rubric } = header;
  return { run: { stage, time, agent_version, rubric }, items: items as QueueItem[] };
}
