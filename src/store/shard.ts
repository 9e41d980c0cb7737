import type { Evidence } from "../domain/decision.js";
import type { Shard, Stage } from "../domain/run.js";
import { readJsonLines } from "../io/read.js";
import type { Gathered } from "../run/gather.js";
import { InputError } from "../text/errors.js";
import { checkVersion } from "./stored-file.js";

export const SHARD_VERSION = 1;

/** The first line of a shard's file. Each later line is one trace's evidence. */
export interface ShardHeader extends Shard {
  version: typeof SHARD_VERSION;
  stage: Stage;
  seed: number;
  rules_only: boolean;
  agent_version: string | null;
  /** Fingerprints of what all shards and their merge must have in common, by the name that an error uses. */
  shared: Record<string, string>;
  traces: number;
  gathered: Gathered;
}

export interface StoredShard {
  file: string;
  header: ShardHeader;
  evidence: Evidence[];
}

export async function readShard(file: string): Promise<StoredShard> {
  const lines: unknown[] = [];
  for await (const { value } of readJsonLines(file)) lines.push(value);
  checkVersion(lines[0], SHARD_VERSION, "shard", { file });
  const header = lines[0] as ShardHeader | undefined;
  if (header?.version !== SHARD_VERSION || header.traces !== lines.length - 1) {
    throw new InputError("The shard's file is not whole.", "Run that shard again.", { file });
  }
  return { file, header, evidence: lines.slice(1) as Evidence[] };
}
