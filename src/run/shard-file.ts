import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Evidence } from "../cascade/evidence.js";
import { caseFingerprint } from "../cases/fingerprint.js";
import { InputError } from "../errors.js";
import { readJsonLines } from "../io/read.js";
import { checkVersion } from "../io/version.js";
import { jsonLines, writeWhole } from "../io/write.js";
import type { Stage } from "../record/record.js";
import { RUN_FILES } from "../store/run-folder.js";
import { fingerprint } from "../text/fingerprint.js";
import type { RunContext } from "./context.js";
import type { Gathered } from "./gather.js";
import type { Shard } from "./shard.js";

const SHARD_VERSION = 1;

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

export function sharedBy({ setup, cases, ledger, stage, pinned }: RunContext): ShardHeader["shared"] {
  return {
    cases: fingerprint(cases.map((each) => [each.id, each.must_pass, caseFingerprint(each)]).sort()),
    "checks, rubric or judge": fingerprint(setup.instruments),
    "thresholds or stage settings": fingerprint([ledger.policy, stage]),
    baseline: fingerprint([pinned.baseline?.header, [...(pinned.baseline?.cases ?? [])]]),
  };
}

/** Leaves in the run's folder all that `merge` needs or, after a whole run, takes away an older shard's. */
export async function writeShard(context: RunContext, gathered: Gathered): Promise<void> {
  const { request, ledger, out } = context;
  const file = join(out, RUN_FILES.shard);
  if (!request.shard) return existsSync(file) ? rm(file) : undefined;
  const evidence = [...ledger.entries.values()].flatMap((entry) => entry.evidence);
  const header: ShardHeader = {
    version: SHARD_VERSION,
    ...request.shard,
    stage: request.stage,
    seed: ledger.policy.seed,
    rules_only: request.rulesOnly ?? false,
    agent_version: context.agentVersion,
    shared: sharedBy(context),
    traces: evidence.length,
    gathered,
  };
  await writeWhole(file, jsonLines([header, ...evidence]));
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
