import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { decisionSchema } from "../domain/decision.js";
import { share } from "../domain/fields.js";
import { dimensionViewSchema, type QueueItem, queueItemSchema } from "../domain/review.js";
import { rubricSchema, STAGES } from "../domain/run.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { gradingSchema } from "./labels.js";
import { type Format, readCounted } from "./stored-file.js";

export const QUEUE_FILE = "review.jsonl";
const QUEUE_VERSION = 1;
const FORMAT: Format = { name: "review queue", version: QUEUE_VERSION, fix: "Run the stage again." };

const headerSchema = z.object({
  version: z.literal(QUEUE_VERSION),
  stage: z.enum(STAGES),
  time: z.string(),
  agent_version: z.string().nullable(),
  rubric: rubricSchema.nullable(),
  /** The rubric's, so that the traces can be rated in a checkout that has another one. */
  dimensions: z.array(dimensionViewSchema).optional(),
  grading: gradingSchema.optional(),
  /** By decision before L3, the smallest chance of being queued that any of the run's traces had. */
  least_chance: z.partialRecord(decisionSchema, share).optional(),
  traces: z.int().min(0),
});

export interface Queue {
  /** The run that the traces come from. */
  run: Omit<z.output<typeof headerSchema>, "version" | "traces">;
  items: QueueItem[];
}

/** For a run that queues nothing, so that an earlier run's queue is not taken for its own. */
export function removeQueue(dir: string): Promise<void> {
  return rm(join(dir, QUEUE_FILE), { force: true });
}

export function writeQueue(dir: string, { run, items }: Queue): Promise<void> {
  return writeWhole(
    join(dir, QUEUE_FILE),
    jsonLines([{ version: QUEUE_VERSION, ...run, traces: items.length }, ...items]),
  );
}

export async function readQueue(file: string): Promise<Queue> {
  const { header, lines } = await readCounted(file, { header: headerSchema, line: queueItemSchema }, FORMAT);
  const { version, traces, ...run } = header;
  return { run, items: lines };
}
