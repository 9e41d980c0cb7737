import * as z from "zod";
import type { Evidence } from "../domain/decision.js";
import { type Gathered, STAGES } from "../domain/run.js";
import { spendSchema } from "./result-schema.js";
import { type Format, readCounted } from "./stored-file.js";
import { evidenceSchema, queueItemSchema, texts, transcriptSchema, whole } from "./trace-schemas.js";

export const SHARD_VERSION = 1;
const FORMAT: Format = { name: "shard", version: SHARD_VERSION, fix: "Run that shard again." };

const gathered: z.ZodType<Gathered> = z.object({
  looks: z.object({ confirming: z.boolean(), further: z.boolean(), early_stop: z.literal(false) }),
  transcripts: z.array(transcriptSchema),
  review: z.array(queueItemSchema).optional(),
  agent_models: texts,
  agent_runs: whole,
  rescored: z.array(evidenceSchema).optional(),
  spend: z.object({ agent: spendSchema, user: spendSchema, L2: spendSchema, L3: spendSchema }).partial(),
  warnings: texts,
  notes: texts,
});

const headerSchema = z.object({
  version: z.literal(SHARD_VERSION),
  index: z.int().min(1),
  count: z.int().min(1).max(9999),
  stage: z.enum(STAGES),
  seed: whole,
  rules_only: z.boolean(),
  agent_version: z.string().nullable(),
  /** What it was asked beside its stage, so that the merge's commands can ask the same. */
  asked: z.object({ traces: texts, trials: whole, replay: z.boolean() }).partial().optional(),
  /** Fingerprints of what all shards and their merge must have in common, by the name that an error uses. */
  shared: z.record(z.string(), z.string()),
  traces: whole,
  gathered,
});

/** The first line of a shard's file. Each later line is one trace's evidence. */
export type ShardHeader = z.output<typeof headerSchema>;

export interface StoredShard {
  file: string;
  header: ShardHeader;
  evidence: Evidence[];
}

export async function readShard(file: string): Promise<StoredShard> {
  const { header, lines } = await readCounted(file, { header: headerSchema, line: evidenceSchema }, FORMAT);
  return { file, header, evidence: lines };
}
