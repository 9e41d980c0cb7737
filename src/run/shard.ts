import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { caseFingerprint } from "../cases/record.js";
import type { Shard } from "../domain/run.js";
import type { TrialSet } from "../domain/trial.js";
import { listFiles } from "../io/globs.js";
import { RUN_FILES } from "../store/run-folder.js";
import { type RunShard, writeShard } from "../store/shard.js";
import { linesOf } from "../store/trial-lines.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";
import { list } from "../text/phrases.js";
import type { RunContext } from "./context.js";
import type { Collected } from "./gather.js";

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InputError(`"${text}" is not a shard.`, "Give i/n, with i from 1 to n, such as 2/4.");
}

/** Each of `folders` is a shard's folder, a glob for such, or a folder that holds them. */
export async function shardFiles(
  folders: string[],
  name: string,
  command: "run" | "pin",
  cwd: string,
): Promise<string[]> {
  const filesOf = async (folder: string): Promise<string[]> => {
    const path = resolve(cwd, folder);
    if (existsSync(join(path, name))) return [join(path, name)];
    const [from, pattern] = existsSync(path) ? [path, "**"] : [cwd, folder];
    const found = await listFiles(`${pattern}/${name}`, from);
    if (found.length > 0) return found;
    throw new InputError(
      `There is no shard in "${folder}".`,
      `Name the folders that the shards of the ${command} wrote.`,
    );
  };
  return (await Promise.all(folders.map(filesOf))).flat();
}

export const RUN_ALIKE = "Run every shard, and the merge, on one commit with the same flags.";

/** The shards in their order. It throws unless each is there once, and they agree in their agent and their `traits`. */
export function everyShard<T extends { file: string; set: TrialSet }>(
  given: T[],
  traits: (shard: T) => Record<string, unknown>,
): [T, ...T[]] {
  const shardOf = ({ set }: T): Shard => set.header.shard as Shard;
  const shards = given.toSorted((a, b) => shardOf(a).index - shardOf(b).index);
  const [first, ...others] = shards;
  if (!first) throw new InputError("There is no shard to merge.", "Name the shards' folders.");
  const { count } = shardOf(first);
  const traitsOf = (each: T): Record<string, unknown> => ({
    "number of shards": shardOf(each).count,
    "agent version": each.set.header.agent_version,
    ...traits(each),
  });
  for (const [at, each] of others.entries()) {
    const [{ index }, place] = [shardOf(each), { file: each.file }];
    const other = Object.entries(traitsOf(each)).find(
      ([name, value]) => traitsOf(first)[name] !== value,
    )?.[0];
    if (other)
      throw new InputError(
        `Shard ${index} has another ${other} than shard ${shardOf(first).index}.`,
        RUN_ALIKE,
        place,
      );
    if (index === shardOf(shards[at] as T).index)
      throw new InputError(`Shard ${index}/${count} is given twice.`, "Give each shard once.", place);
  }
  const missing = Array.from({ length: count }, (_, at) => at + 1)
    .filter((index) => !shards.some((each) => shardOf(each).index === index))
    .map((index) => `${index}/${count}`);
  if (missing.length === 0) return [first, ...others];
  const problem =
    missing.length === 1 ? `Shard ${missing[0]} is missing.` : `Shards ${list(missing)} are missing.`;
  throw new InputError(problem, "A merge needs every shard. Run what is missing, and merge again.");
}

/** What all shards of a run and their merge must have in common. It is taken before any rescoring. */
export function sharedBy({ setup, cases, results, stage, pinned }: RunContext): RunShard["shared"] {
  const { baseline } = pinned;
  return {
    cases: fingerprint(cases.map((each) => [each.id, each.must_pass, caseFingerprint(each)]).sort()),
    "checks, rubric or judge": fingerprint(setup.instruments),
    "thresholds or stage settings": fingerprint([
      results.policy,
      { ...stage, max_trials: undefined, replay: undefined },
    ]),
    ...(pinned.isRescored && { recordings: "rescored" }),
    baseline: fingerprint(baseline && [baseline.header, linesOf(baseline)]),
  };
}

/** Leaves in the run's folder all that `merge` needs or, after a whole run, takes away an older shard's. */
export async function saveShard(prepared: RunContext, { context, set, gathered }: Collected): Promise<void> {
  const { request, results, out, pinned } = context;
  const file = join(out, RUN_FILES.shard);
  if (!request.shard) return existsSync(file) ? rm(file) : undefined;
  const ownPinned = [...(pinned.baseline?.cases ?? [])].filter(([id]) => results.byId.get(id)?.pinned.length);
  await writeShard(file, {
    stage: request.stage,
    seed: results.policy.seed,
    rules_only: request.rulesOnly ?? false,
    asked: { traces: request.traces, trials: request.trials, replay: request.replay },
    shared: sharedBy(prepared),
    // The merge finds out for itself whether only `has_output` is in doubt.
    keeps_old_findings: pinned.corrected?.some((name) => name !== "has_output") ?? false,
    gathered,
    set,
    rescored: pinned.isRescored ? { header: set.header, cases: new Map(ownPinned) } : undefined,
  });
}
