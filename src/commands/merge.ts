import { withBand } from "../cascade/policy.js";
import type { Project } from "../config/load.js";
import { RULES_VERSION } from "../domain/baseline.js";
import type { Notice, NoticeData } from "../domain/notice.js";
import { ids } from "../gate/trials.js";
import type { Host } from "../io/host.js";
import { collect, fromSets, once } from "../run/collect.js";
import { prepareRun, type RunContext, type RunRequest } from "../run/context.js";
import { driftOf } from "../run/policy.js";
import { addSpend } from "../run/record.js";
import { against, emptied, unseenCorrections } from "../run/rescore.js";
import type { Conclusion } from "../run/run.js";
import { conclude } from "../run/run.js";
import { withSetup } from "../run/setup.js";
import { everyShard, RUN_ALIKE, shardFiles, sharedBy } from "../run/shard.js";
import { TRANSCRIPT_CAP, TranscriptKeeper } from "../run/transcripts.js";
import { mostChangedOf } from "../run/what-changed.js";
import { sum } from "../stats/paired.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { Gathered, RunShard } from "../store/shard.js";
import { readShard } from "../store/shard.js";
import { InputError } from "../text/errors.js";
import { asFields } from "../text/json.js";
import { groupBy } from "../text/keys.js";

type ReadShard = RunShard & { file: string };

/** One verdict from the folders of all of a run's shards. It calls neither the agent nor a judge. */
export async function mergeShards(
  project: Project,
  folders: string[],
  request: Omit<RunRequest, "stage" | "shard">,
  host: Host,
): Promise<Conclusion> {
  const files = await shardFiles(folders, RUN_FILES.shard, "run", host.cwd);
  const read = await Promise.all(files.map(async (file) => ({ ...(await readShard(file)), file })));
  const shards = everyShard(read, ({ stage, seed, gathered }) => ({
    stage,
    seed,
    "source of traces": gathered.looks.confirming,
  }));
  const [{ stage, seed, rules_only, asked, set }] = shards;
  // Each shard may have read files of its own.
  const traces = new Set(shards.flatMap((each) => each.asked?.traces ?? []));
  const asRun = {
    ...request,
    trials: asked?.trials,
    replay: asked?.replay,
    traces: traces.size > 0 ? [...traces] : undefined,
    stage,
    seed,
    rulesOnly: rules_only,
    agentVersion: set.header.agent_version ?? undefined,
  };
  return withSetup(project, host, request.apiKey, async (setup) => {
    const prepared = await prepareRun(setup, asRun);
    // Shards of an earlier release had its rules, and so are compared with the baseline as that release pinned it.
    if (shards.every(({ set, shared }) => set.header.rules < RULES_VERSION && !shared.recordings))
      prepared.pinned.isRescored = false;
    refuseUnlike(shards, sharedBy(prepared));
    const united = await unite(await withRescored(prepared, shards), shards);
    const drift = driftOf(united);
    const { results } = united;
    const context = drift
      ? { ...united, results: results.under(withBand(results.policy, drift.band)) }
      : united;
    const gathered = await together(
      context,
      shards.map((each) => each.gathered),
    );
    if (drift) gathered.notices.push(drift.notice);
    return conclude(context, gathered);
  });
}

function refuseUnlike(shards: ReadShard[], own: RunShard["shared"]): void {
  for (const { shared, set, file } of shards) {
    const other = [...Object.keys(shared), "recordings"].find((name) => shared[name] !== own[name]);
    if (other)
      throw new InputError(
        `Shard ${set.header.shard?.index} and this merge differ in their ${other}.`,
        RUN_ALIKE,
        { file },
      );
  }
}

/** Each shard has applied the changed rules to its own cases' pinned trials, which may have taken a judge. */
async function withRescored(context: RunContext, shards: ReadShard[]): Promise<RunContext> {
  const { baseline, isRescored, corrected } = context.pinned;
  if (!isRescored || !baseline) return context;
  const due = ids(context.results.cases.filter(({ pinned }) => pinned.length > 0));
  const source = fromSets(
    shards.flatMap(({ rescored }) => rescored ?? []),
    emptied(baseline, due),
  );
  const { cases } = await collect(source, once(due));
  return against(
    context,
    { ...baseline, cases },
    shards.some((each) => each.keeps_old_findings) ? corrected : await unseenCorrections(context),
  );
}

async function unite(context: RunContext, shards: ReadShard[]): Promise<RunContext> {
  const { header, results } = context;
  const source = fromSets(
    shards.map(({ set }) => set),
    { header, cases: results.unrun() },
  );
  const set = await collect(source, once(ids(results.cases)));
  return { ...context, header: set.header, results: results.with(set) };
}

async function together({ results }: RunContext, parts: Gathered[]): Promise<Gathered> {
  const keeper = new TranscriptKeeper();
  const all = await Promise.all(parts.map(({ transcripts }) => transcripts(TRANSCRIPT_CAP)));
  for (const transcript of all.flat()) {
    const each = results.byId.get(transcript.case_id);
    const decided = each?.trials.concat(each.confirming).find(({ trial }) => trial === transcript.trial);
    if (each && decided) keeper.offer(each, decided, () => transcript);
  }
  return {
    looks: (parts[0] as Gathered).looks,
    transcripts: async (most) => keeper.transcripts(most),
    answers: mostChangedOf(parts.flatMap(({ answers = [] }) => answers)),
    review: parts[0]?.review && parts.flatMap(({ review = [] }) => review),
    agent_runs: parts.reduce((sum, part) => sum + part.agent_runs, 0),
    spend: {
      agent: addSpend(parts.map(({ spend }) => spend.agent)),
      user: addSpend(parts.map(({ spend }) => spend.user)),
      L2: addSpend(parts.map(({ spend }) => spend.L2)),
      L3: addSpend(parts.map(({ spend }) => spend.L3)),
    },
    reasons: [...new Map(parts.flatMap(({ reasons }) => reasons).map((each) => [each.code, each])).values()],
    notices: addedUp(parts.flatMap(({ notices }) => notices)),
    shards: parts.length,
  };
}

/** Fields that hold one example, and figures that are the same in every shard. The first shard's stand for all. */
const NOT_ADDED: { [Code in keyof NoticeData]?: (keyof NoticeData[Code])[] } = {
  unread: ["case_id", "place"],
  copied_files: ["copies", "file", "of"],
  lost_recordings: ["cause"],
  not_replayable: ["at"],
};

/** One notice for all the shards that say the same of their own cases, with their counts added and their lists joined. */
function addedUp(notices: Notice[]): Notice[] {
  const varying = ({ code, data }: Notice): [string, unknown][] =>
    Object.entries(data).filter(([key]) => !(NOT_ADDED[code] as string[] | undefined)?.includes(key));
  const isAdded = ([, value]: [string, unknown]): boolean =>
    typeof value === "number" || Array.isArray(value);
  const subject = (notice: Notice): string =>
    JSON.stringify([notice.code, notice.level, varying(notice).filter((field) => !isAdded(field))]);
  return [...groupBy(notices, subject).values()].map((same) => {
    const first = same[0] as Notice;
    const totals = varying(first)
      .filter(isAdded)
      .map(([key, value]) => {
        const values = same.flatMap(({ data }) => asFields(data)[key]);
        return [key, Array.isArray(value) ? [...new Set(values)].sort() : sum(values as number[])];
      });
    return { ...first, data: { ...first.data, ...Object.fromEntries(totals) } };
  });
}
