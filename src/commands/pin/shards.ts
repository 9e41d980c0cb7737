// A pin across machines. Each shard's folder holds a baseline of its own cases, and their recordings.

import { dirname, join, resolve } from "node:path";
import { RULES_VERSION } from "../../domain/baseline.js";
import { type TrialSet, trialsOf } from "../../domain/trial.js";
import { ids } from "../../gate/trials.js";
import { collect, fromSets, once } from "../../run/collect.js";
import { differences, pinPolicy } from "../../run/pinned.js";
import { RunResults, wasEdited } from "../../run/results.js";
import { everyShard, RUN_ALIKE, shardFiles } from "../../run/shard.js";
import { readPinShard } from "../../store/baseline.js";
import { Recordings } from "../../store/recordings.js";
import { InputError } from "../../text/errors.js";
import { list, quoted } from "../../text/phrases.js";
import type { Keeper } from "./keeper.js";
import { agentSource, type Pinning, startOf } from "./scope.js";
import type { PinnedSet } from "./sources.js";

export const SHARD_FILES = { baseline: "pinned.jsonl", recordings: "recordings" } as const;

/** Where a shard of a pin writes one of its files. Undefined for a pin that is no shard. */
export function shardPath({ setup, request }: Pinning, part: keyof typeof SHARD_FILES): string | undefined {
  return request.out === undefined ? undefined : resolve(setup.host.cwd, request.out, SHARD_FILES[part]);
}

/** One set from the folders of all the shards. It calls neither the agent nor a judge. */
export async function uniteShards(pinning: Pinning, folders: string[], keeper: Keeper): Promise<PinnedSet> {
  const { setup, cases } = pinning;
  const files = await shardFiles(folders, SHARD_FILES.baseline, "pin", setup.host.cwd);
  const read = await Promise.all(files.map(async (file) => ({ set: await readPinShard(file), file })));
  const shards = everyShard(read, ({ set: { header } }) => ({
    // Two clones may have two names for one commit, so the files decide, unless the config names the version.
    "agent version": setup.project.config.agent.version && header.agent_version,
    "state of the agent's files (those that `paths` takes in) or model": header.shard_source,
  }));
  const start = await startOf(pinning);
  const { agent_version, shard_source, user, files: agentFiles } = shards[0].set.header;
  // A job that pins may have built files that the merge lacks, and a commit need not change the agent.
  if (
    agent_version !== start.header.agent_version &&
    shard_source !== (await agentSource(setup, pinning.request))
  )
    throw new InputError(`The shards are of another version of the agent, ${agent_version}.`, RUN_ALIKE);
  const lacking = cases.find(
    ({ id, quarantine }) => !quarantine && !shards.some(({ set }) => set.cases.has(id)),
  );
  if (lacking) throw new InputError(`No shard has case ${quoted(lacking.id)}.`, RUN_ALIKE, lacking.place);
  for (const { set, file } of shards) {
    const found = differencesFrom(set, pinning, keeper);
    if (found.length > 0)
      throw new InputError(
        `Shard ${set.header.shard?.index} does not fit this project: ${list(found)}.`,
        RUN_ALIKE,
        { file },
      );
    await keeper.takeOver(
      trialsOf(set),
      new Recordings(join(dirname(file), SHARD_FILES.recordings)),
      set.header,
    );
  }
  const header = { ...start.header, agent_version, user, files: agentFiles };
  const set = await collect(
    fromSets(
      shards.map((each) => each.set),
      { ...start, header },
    ),
    once(ids(cases)),
  );
  const added = RunResults.of(cases, undefined, pinPolicy(header), setup.host).with(set);
  return { set, added, agent_runs: 0, spend: {}, notices: [] };
}

function differencesFrom(shard: TrialSet, { setup, cases }: Pinning, keeper: Keeper): string[] {
  const { header } = shard;
  const { instruments } = setup;
  const edited = cases.find((each) => wasEdited(each, shard));
  return [
    ...differences(header, instruments, [...new Set([...instruments.tiers, ...header.tiers])]),
    ...(header.rules === RULES_VERSION ? [] : ["another release of Tiergate pinned it"]),
    ...(edited ? [`case ${quoted(edited.id)} has been edited`] : []),
    ...(keeper.folder !== undefined && !header.recorded ? ["it has no recordings"] : []),
  ];
}
