import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { caseFingerprint } from "../cases/record.js";
import type { Gathered, Shard } from "../domain/run.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { RUN_FILES } from "../store/run-folder.js";
import { SHARD_VERSION, type ShardHeader } from "../store/shard.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import type { RunContext } from "./context.js";

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`"${text}" is not a shard.`, "Give i/n, with i from 1 to n, such as 2/4.");
}

export function sharedBy({ setup, cases, results, stage, pinned }: RunContext): ShardHeader["shared"] {
  return {
    cases: fingerprint(cases.map((each) => [each.id, each.must_pass, caseFingerprint(each)]).sort()),
    "checks, rubric or judge": fingerprint(setup.instruments),
    "thresholds or stage settings": fingerprint([
      results.policy,
      { ...stage, max_trials: undefined, replay: undefined },
    ]),
    ...(pinned.isRescored && { recordings: "rescored" }),
    baseline: fingerprint([pinned.baseline?.header, [...(pinned.baseline?.cases ?? [])]]),
  };
}

/** Leaves in the run's folder all that `merge` needs or, after a whole run, takes away an older shard's. */
export async function writeShard(context: RunContext, gathered: Gathered): Promise<void> {
  const { request, results, out } = context;
  const file = join(out, RUN_FILES.shard);
  if (!request.shard) return existsSync(file) ? rm(file) : undefined;
  const evidence = results.cases.flatMap((each) => each.evidence);
  const header: ShardHeader = {
    version: SHARD_VERSION,
    ...request.shard,
    stage: request.stage,
    seed: results.policy.seed,
    rules_only: request.rulesOnly ?? false,
    agent_version: context.agentVersion,
    asked: { traces: request.traces, trials: request.trials, replay: request.replay },
    shared: sharedBy(context),
    traces: evidence.length,
    gathered,
  };
  await writeWhole(file, jsonLines([header, ...evidence]));
}
