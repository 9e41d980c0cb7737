import { join } from "node:path";
import pMap from "p-map";
import { type Agent, openAgent } from "../agent/agent.js";
import { changedSinceRecording, tracesAndAgent } from "../agent/old-traces.js";
import { userWarnings } from "../agent/user-settings.js";
import { dueTier } from "../cascade/cascade.js";
import { usedTiers, withBand } from "../cascade/policy.js";
import type { CascadePolicy, Evidence, Looks } from "../domain/decision.js";
import type { Gathered, Transcript } from "../domain/run.js";
import type { Trace } from "../domain/trace.js";
import { ONE_LOOK } from "../gate/looks.js";
import { type Batch, nextBatch } from "../gate/schedule.js";
import { wasRun } from "../gate/trials.js";
import { learningNotes } from "../report/wording/learning.js";
import { NOTHING_TO_REPLAY, tokensEstimated, wentOnWithout } from "../report/wording/replay.js";
import { notResumed, oldTraces, STOPPED_BY_CAP, TRIALS_REUSED } from "../report/wording/warnings.js";
import { RUN_FILES } from "../store/run-folder.js";
import { groupBy } from "../text/keys.js";
import { affordableRuns } from "./caps.js";
import { Collector, traceFiles, tracesInHand } from "./collector.js";
import { gateInput, type RunContext } from "./context.js";
import { sourceHash } from "./labels.js";
import { learningProblems } from "./learn.js";
import { givenFiles } from "./pinned.js";
import { driftOf, runShape, widestBand } from "./policy.js";
import { replaySource, replays } from "./replay.js";
import { ReviewQueue } from "./review-queue.js";
import { openTiers, type Tiers } from "./tiers.js";
import { TranscriptKeeper, transcriptOf, withPinnedTrials } from "./transcripts.js";

/** Cases between two looks of an early stop, or a hundredth of a large set. Concurrency has no part, so it cannot move the verdict. */
const STOP_BATCH = 8;

/** Gets the run's traces and takes them through the tiers, filling the context's results. */
export async function gather(context: RunContext, sample?: Trace[]): Promise<Gathered> {
  const { setup, request, results } = context;
  const files = sample ? undefined : await traceFiles(setup, request.traces);
  const mayLackKey = replays(setup, request) && context.pinned.recordings !== undefined;
  const tiers = await openTiers(setup, results.policy, { ...request, mayLackKey });
  try {
    const gathering = new Gathering(context, tiers);
    await gathering.rescorePinned();
    if (sample) return await gathering.fromTraces(sample);
    return await (files ? gathering.fromFiles(files) : gathering.fromAgent());
  } finally {
    await tiers.close();
  }
}

class Gathering {
  private readonly keeper: TranscriptKeeper;
  private readonly queue: ReviewQueue | undefined;
  /** Drift shows only after the traces have gone by, so the few that a wider band would send to L3 are held. */
  private readonly nearThreshold: [Evidence, Trace][] = [];
  private readonly widest: CascadePolicy;
  private readonly collector: Collector;
  private readonly warnings: string[] = [];
  private readonly notes: string[] = [];
  private agent: Agent | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly tiers: Tiers,
  ) {
    const { setup, results, calibrated } = context;
    const { policy } = results;
    this.keeper = new TranscriptKeeper(context.request.part !== undefined);
    this.queue =
      usedTiers(policy).length > 1 ? new ReviewQueue(setup.project.config.review, policy.seed) : undefined;
    this.widest = withBand(policy, widestBand(policy.thresholds.band));
    this.collector = new Collector(setup, results, tiers, (decided, trace, evidence) => {
      const each = results.get(decided.case_id);
      const transcript = (): Transcript => transcriptOf(trace, each.testCase, setup.host);
      this.keeper.offer(each, decided, transcript);
      this.queue?.offer(decided, () => ({ ...transcript(), source_hash: sourceHash(trace) }));
      if (calibrated && dueTier(evidence, this.widest)) this.nearThreshold.push([evidence, trace]);
    });
  }

  async rescorePinned(): Promise<void> {
    if (!this.context.pinned.isRescored) return;
    const { rescorePinned } = await import("./rescore.js");
    this.notes.push(...(await rescorePinned(this.context, this.tiers)));
  }

  async fromTraces(traces: AsyncIterable<Trace> | Trace[]): Promise<Gathered> {
    await this.collector.examineAll(traces, Array.isArray(traces) ? traces.length : undefined);
    await this.afterFirstRound();
    return this.gathered(ONE_LOOK);
  }

  async fromFiles(files: string[]): Promise<Gathered> {
    const { stage, request, results } = this.context;
    await this.checkAge(files);
    const traces = this.collector.recorded(files);
    if (!stage.early_stop || request.shard) return this.fromTraces(traces);
    // Stopping early takes cases in its own order, so the traces have to be held.
    const all: Trace[] = [];
    for await (const trace of traces) all.push(trace);
    const byCase = groupBy(all, ({ case_id }) => case_id);
    // A stop must not hide a case that has no trace.
    if (byCase.size < results.cases.length) return this.fromTraces(all);
    return this.inBatches({ ...ONE_LOOK, early_stop: stage.early_stop }, 1, ({ ids }) =>
      this.collector.examineAll(
        ids.flatMap((id) => byCase.get(id) ?? []),
        all.length,
      ),
    );
  }

  private async checkAge(files: string[]): Promise<void> {
    const { setup, request, pinned, out, reasons } = this.context;
    const found = await tracesAndAgent(setup.project, setup.host.env, files, [
      out,
      ...givenFiles(setup, request),
    ]);
    const changed = await changedSinceRecording(found, pinned.baseline?.header.files, request.baseCommit);
    if (changed) reasons.push(oldTraces(changed));
  }

  async fromAgent(): Promise<Gathered> {
    const { setup, request, stage, results, out, pinned } = this.context;
    const isReplayed = replays(setup, request) && pinned.state === "compared";
    const replay = isReplayed ? replaySource(results, pinned.baseline, pinned.recordings) : undefined;
    if (isReplayed && !replay) this.warnings.push(NOTHING_TO_REPLAY);
    const { looks, trials } = runShape(stage, request);
    const cases = results.cases.map(({ testCase }) => testCase);
    this.warnings.push(...userWarnings(setup.project.config, cases, pinned.baseline?.header));
    const agent = await openAgent(setup.project, setup.host, {
      cases,
      apiKey: request.apiKey,
      saveTo: join(out, RUN_FILES.traces),
      resume: request.resume ? this.context.cases : undefined,
      isSameAgent: request.sameAgent,
      givenFiles: givenFiles(setup, request),
      replay,
    });
    this.agent = agent;
    this.notes.push(...notResumed(agent.notResumed));
    const run = (batch: Batch): Promise<void> =>
      this.collector.runBatch(
        agent,
        batch,
        batch.round === "first" ? trials * results.cases.length : undefined,
      );
    return this.inBatches(looks, trials, run).finally(() => agent.close());
  }

  private async inBatches(
    looks: Looks,
    trials: number,
    run: (batch: Batch) => Promise<void>,
  ): Promise<Gathered> {
    const { stage, results } = this.context;
    const size = Math.max(STOP_BATCH, Math.ceil(results.cases.length / 100));
    const next = (runsLeft: number): Batch | undefined =>
      nextBatch(gateInput(this.context, looks), {
        trials,
        batch: size,
        maxExtraRuns: stage.max_extra_runs,
        runsLeft,
      });
    const runsLeft = (): number =>
      looks.rounds ? affordableRuns(this.context.setup.project.config, results, this.spend()) : Infinity;
    for (let batch = next(Infinity); batch; batch = next(runsLeft())) {
      await run(batch);
      if (batch.round === "first") await this.afterFirstRound();
    }
    if (runsLeft() < Infinity && next(Infinity)) this.warnings.push(STOPPED_BY_CAP);
    return this.gathered(looks);
  }

  private spend(): Gathered["spend"] {
    const { L2, L3 } = this.tiers.judges;
    return { ...this.agent?.spend(), L2: L2?.spend(), L3: L3?.spend() };
  }

  /** Drift is judged once, on every case's first trials. A shard prepares for whatever `merge` will find. */
  private async afterFirstRound(): Promise<void> {
    const { request, results } = this.context;
    if (request.shard) return this.deepen(this.widest);
    if (results.cases.some((each) => !wasRun(each) && !each.quarantine)) return;
    const found = driftOf(this.context);
    if (!found) return;
    const policy = withBand(results.policy, found.band);
    await this.deepen(policy);
    results.decideAgain(policy);
    this.warnings.push(found.warning);
  }

  private async deepen(policy: CascadePolicy): Promise<void> {
    const { setup, results } = this.context;
    const deepenOne = ([evidence, trace]: [Evidence, Trace]): Promise<void> =>
      this.tiers.deepen(evidence, trace, results.get(trace.case_id), policy);
    await pMap(this.nearThreshold, deepenOne, { concurrency: tracesInHand(setup) });
  }

  private async gathered(looks: Looks): Promise<Gathered> {
    const { pinned, results, request } = this.context;
    const meter = this.agent?.recorder?.meter;
    this.warnings.push(...wentOnWithout(pinned.recordings?.lost ?? new Map()));
    if (pinned.learning) {
      this.warnings.push(...learningProblems(pinned.learning, this.context.setup));
      this.notes.push(...learningNotes(pinned.learning));
    }
    this.notes.push(...tokensEstimated(meter?.unreported ?? 0), ...(this.agent?.users?.notes() ?? []));
    const { sameAgent } = this.context.request;
    const reuse = sameAgent && this.collector.reused > 0 ? [TRIALS_REUSED] : [];
    return {
      looks,
      transcripts: await withPinnedTrials(this.keeper.transcripts(), this.context),
      review: this.queue?.candidates(),
      agent_models: [...this.collector.models].sort(),
      agent_runs: this.collector.agentRuns,
      rescored: pinned.isRescored && request.shard ? results.cases.flatMap((each) => each.pinned) : undefined,
      spend: this.spend(),
      warnings: [...this.warnings, ...this.collector.warnings(this.context.cases, sameAgent)],
      notes: [...reuse, ...this.notes, ...this.tiers.notes()],
    };
  }
}
