import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type QueueItem, queueItemSchema, type RunResult, rubricSchema, STAGES } from "../domain/run.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { InputError } from "../text/errors.js";
import { type Format, readCounted } from "./stored-file.js";

export const QUEUE_FILE = "review.jsonl";
const QUEUE_VERSION = 1;
const FORMAT: Format = { name: "review queue", version: QUEUE_VERSION, fix: "Run `tiergate run` again." };

const headerSchema = z.object({
  version: z.literal(QUEUE_VERSION),
  stage: z.enum(STAGES),
  time: z.string(),
  agent_version: z.string().nullable(),
  rubric: rubricSchema.nullable(),
  traces: z.int().min(0),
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
  return /\.jsonl(\.gz)?$/i.test(path) ? path : join(path, QUEUE_FILE);
}

export async function readQueue(path: string): Promise<Queue> {
  const file = queueFile(path);
  if (!existsSync(file)) {
    const fix =
      "A run that uses a judge or verification writes one. Run `tiergate run`, or name that run's folder.";
    throw new InputError("There is no review queue here.", fix, { file });
  }
  const { header, lines } = await readCounted(file, { header: headerSchema, line: queueItemSchema }, FORMAT);
  const { version, traces, ...run } = header;
  return { run, items: lines };
}
