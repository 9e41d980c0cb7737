import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { withBand } from "../cascade/policy.js";
import type { Project } from "../config/load.js";
import type { Gathered, RunRecord } from "../domain/run.js";
import { listFiles } from "../io/globs.js";
import type { Host } from "../io/host.js";
import { prepareRun, type RunContext, type RunRequest } from "../run/context.js";
import { driftOf } from "../run/policy.js";
import { publish } from "../run/publish.js";
import { addSpend } from "../run/record.js";
import { conclude } from "../run/run.js";
import { withSetup } from "../run/setup.js";
import { sharedBy } from "../run/shard.js";
import { TranscriptKeeper } from "../run/transcripts.js";
import { RUN_FILES } from "../store/run-folder.js";
import { readShard, type ShardHeader, type StoredShard } from "../store/shard.js";
import { InputError } from "../text/errors.js";
import { groupBy } from "../text/keys.js";
import { list } from "../text/phrases.js";

const ALIKE = "Run every shard, and the merge, on one commit with the same flags.";

/** One verdict from the folders of all of a run's shards. It calls neither the agent nor a judge. */
export async function mergeShards(
  project: Project,
  folders: string[],
  request: Omit<RunRequest, "stage" | "shard">,
  host: Host,
): Promise<RunRecord> {
  const shards = await Promise.all((await shardFiles(folders, host.cwd)).map(readShard));
  shards.sort((a, b) => a.header.index - b.header.index);
  const { stage, seed, rules_only, agent_version, asked } = oneWholeRun(shards);
  // Each shard may have read files of its own.
  const files = new Set(shards.flatMap(({ header }) => header.asked?.traces ?? []));
  const traces = files.size > 0 ? [...files] : undefined;
  const asRun = {
    ...request,
    trials: asked?.trials,
    replay: asked?.replay,
    traces,
    stage,
    seed,
    rulesOnly: rules_only,
    agentVersion: agent_version ?? undefined,
  };
  return withSetup(project, host, request.apiKey, async (setup) => {
    const context = await prepareRun(setup, asRun);
    const shared = sharedBy(context);
    for (const shard of shards) fill(context, shard, shared);
    if (context.pinned.isRescored) takeRescored(context, shards);
    const drifted = driftOf(context);
    if (drifted) context.results.decideAgain(withBand(context.results.policy, drifted.band));
    const gathered = together(
      context,
      shards.map(({ header }) => header.gathered),
    );
    if (drifted) gathered.warnings.push(drifted.warning);
    return publish(context, gathered, conclude(context, gathered));
  });
}

/** Each of `folders` is a shard's folder, a glob for such, or a folder that holds them. */
async function shardFiles(folders: string[], cwd: string): Promise<string[]> {
  const filesOf = async (folder: string): Promise<string[]> => {
    const path = resolve(cwd, folder);
    if (existsSync(join(path, RUN_FILES.shard))) return [join(path, RUN_FILES.shard)];
    const [from, pattern] = existsSync(path) ? [path, "**"] : [cwd, folder];
    const found = await listFiles(`${pattern}/${RUN_FILES.shard}`, from);
    if (found.length > 0) return found;
    throw new InputError(
      `There is no shard in "${folder}".`,
      "Name the folders that `tiergate run --shard` wrote.",
    );
  };
  return (await Promise.all(folders.map(filesOf))).flat();
}

function oneWholeRun(shards: StoredShard[]): ShardHeader {
  const first = shards[0]?.header;
  if (!first) throw new InputError("There is no shard to merge.", "Name the shards' folders.");
  const traits = ({ count, stage, seed, agent_version, gathered }: ShardHeader): Record<string, unknown> => ({
    "number of shards": count,
    stage,
    seed,
    "agent version": agent_version,
    "source of traces": gathered.looks.confirming,
  });
  for (const [at, { header, file }] of shards.entries()) {
    const other = Object.entries(traits(header)).find(([name, value]) => traits(first)[name] !== value)?.[0];
    if (other)
      throw new InputError(`Shard ${header.index} has another ${other} than shard ${first.index}.`, ALIKE, {
        file,
      });
    if (header.index === shards[at - 1]?.header.index) {
      throw new InputError(`Shard ${header.index}/${header.count} is given twice.`, "Give each shard once.", {
        file,
      });
    }
  }
  const missing = Array.from({ length: first.count }, (_, at) => at + 1)
    .filter((index) => !shards.some(({ header }) => header.index === index))
    .map((index) => `${index}/${first.count}`);
  if (missing.length === 0) return first;
  const problem =
    missing.length === 1 ? `Shard ${missing[0]} is missing.` : `Shards ${list(missing)} are missing.`;
  throw new InputError(problem, "A verdict needs every shard. Run what is missing, and merge again.");
}

function fill(
  { results }: RunContext,
  { header, evidence, file }: StoredShard,
  shared: ShardHeader["shared"],
): void {
  const other = Object.keys(shared).find((name) => shared[name] !== header.shared[name]);
  if (other)
    throw new InputError(`Shard ${header.index} and this merge differ in their ${other}.`, ALIKE, { file });
  for (const each of evidence) if (results.byId.has(each.case_id)) results.add(each);
}

/** Each shard has applied the changed rules to its own cases' pinned trials, which may have taken a judge. */
function takeRescored({ results }: RunContext, shards: StoredShard[]): void {
  const byCase = groupBy(
    shards.flatMap(({ header }) => header.gathered.rescored ?? []),
    ({ case_id }) => case_id,
  );
  for (const each of results.cases) each.pinned = byCase.get(each.id) ?? [];
  results.decideAgain(results.policy);
}

function together({ results }: RunContext, parts: Gathered[]): Gathered {
  const union = (pick: (part: Gathered) => string[]): string[] => [...new Set(parts.flatMap(pick))];
  const keeper = new TranscriptKeeper();
  for (const transcript of parts.flatMap(({ transcripts }) => transcripts)) {
    const each = results.byId.get(transcript.case_id);
    const decided = each?.trials.concat(each.confirming).find(({ trial }) => trial === transcript.trial);
    if (each && decided) keeper.offer(each, decided, () => transcript);
  }
  return {
    looks: (parts[0] as Gathered).looks,
    transcripts: keeper.transcripts(),
    review: parts[0]?.review && parts.flatMap(({ review = [] }) => review),
    agent_models: union((part) => part.agent_models).sort(),
    agent_runs: parts.reduce((sum, part) => sum + part.agent_runs, 0),
    spend: {
      agent: addSpend(parts.map(({ spend }) => spend.agent)),
      user: addSpend(parts.map(({ spend }) => spend.user)),
      L2: addSpend(parts.map(({ spend }) => spend.L2)),
      L3: addSpend(parts.map(({ spend }) => spend.L3)),
    },
    warnings: union((part) => part.warnings),
    notes: union((part) => part.notes),
  };
}
