import { join } from "node:path";
import { openAgent } from "../agent/agent.js";
import { usedTiers, withBand } from "../cascade/policy.js";
import type { QueueItem, Spend, Transcript } from "../domain/run.js";
import type { Trace } from "../domain/trace.js";
import type { Looks } from "../gate/input.js";
import { schedule } from "../gate/schedule.js";
import { RUN_FILES } from "../store/run-folder.js";
import { Collector } from "./collector.js";
import type { RunContext } from "./context.js";
import { driftOf, NearThreshold } from "./drift.js";
import { gateInput } from "./gate-input.js";
import { ReviewQueue } from "./review-queue.js";
import { traceFiles } from "./source.js";
import { openTiers, type Tiers } from "./tiers.js";
import { TranscriptKeeper, transcriptOf } from "./transcripts.js";

/** What evaluating left behind, beside the evidence in the ledger. */
export interface Gathered {
  looks: Looks;
  transcripts: Transcript[];
  /** Candidates for the review queue. Absent where only the rules ran. */
  review?: QueueItem[];
  agent_models: string[];
  agent_runs: number;
  spend: { L2?: Spend; L3?: Spend };
  warnings: string[];
  notes: string[];
}

const ONE_LOOK: Looks = { confirming: false, further: false, early_stop: false };

/** Cases between two readings of an early stop. It is fixed, so that concurrency cannot move the verdict. */
const STOP_BATCH = 8;

/** Gets the run's traces and takes them through the tiers, filling the context's ledger. */
export async function gather(context: RunContext, sample?: Trace[]): Promise<Gathered> {
  const { setup, request, ledger } = context;
  const files = sample ? undefined : await traceFiles(setup, request.traces);
  const tiers = await openTiers(setup, ledger.policy, request);
  try {
    const gathering = new Gathering(context, tiers);
    if (sample) return await gathering.ofSample(sample);
    return await (files ? gathering.ofFiles(files) : gathering.ofAgent());
  } finally {
    await tiers.close();
  }
}

class Gathering {
  private readonly keeper = new TranscriptKeeper();
  private readonly queue: ReviewQueue | undefined;
  private readonly near: NearThreshold;
  private readonly collector: Collector;
  private readonly warnings: string[] = [];

  constructor(
    private readonly context: RunContext,
    private readonly tiers: Tiers,
  ) {
    const { setup, ledger } = context;
    const judged = usedTiers(ledger.policy).length > 1;
    this.queue = judged ? new ReviewQueue(setup.project.config.review, ledger.policy.seed) : undefined;
    this.near = new NearThreshold(context);
    this.collector = new Collector(setup, ledger, tiers, (examined) => {
      const { entry, trace, decided } = examined;
      const transcript = (): Transcript => transcriptOf(trace, entry.testCase, setup.host);
      this.keeper.offer(entry, decided, transcript);
      this.queue?.offer(decided, transcript);
      this.near.offer(examined);
    });
  }

  async ofSample(traces: Trace[]): Promise<Gathered> {
    await this.collector.examineAll(traces, traces.length);
    await this.afterFirstRound();
    return this.gathered(ONE_LOOK);
  }

  async ofFiles(files: string[]): Promise<Gathered> {
    const { stage, request } = this.context;
    const traces = this.collector.recorded(files);
    let looks = ONE_LOOK;
    if (stage.early_stop && !request.shard) looks = await this.inBatches(traces);
    else await this.collector.examineAll(traces);
    await this.afterFirstRound();
    return this.gathered(looks);
  }

  /** Stopping early takes cases in its own order, so the traces have to be held. */
  private async inBatches(traces: AsyncIterable<Trace>): Promise<Looks> {
    const byCase = new Map<string, Trace[]>();
    for await (const trace of traces)
      byCase.set(trace.case_id, [...(byCase.get(trace.case_id) ?? []), trace]);
    const all = [...byCase.values()].flat();
    // A stop must not hide a case that has no trace.
    if (byCase.size < this.context.ledger.entries.size) {
      await this.collector.examineAll(all, all.length);
      return ONE_LOOK;
    }
    const looks = { ...ONE_LOOK, early_stop: this.context.stage.early_stop };
    for (const { runs } of schedule(gateInput(this.context, looks), { trials: 1, batch: STOP_BATCH })) {
      const due = runs.flatMap(({ id }) => byCase.get(id) ?? []);
      await this.collector.examineAll(due, all.length);
    }
    return looks;
  }

  async ofAgent(): Promise<Gathered> {
    const { setup, request, stage, ledger, out } = this.context;
    // A shard sees only its own cases, so it can neither stop early nor tell that the run is inconclusive.
    const looks: Looks = {
      confirming: stage.confirm,
      further: stage.further_batch && !request.shard,
      early_stop: request.shard ? false : stage.early_stop,
    };
    const plan = {
      trials: request.trials ?? stage.trials,
      batch: STOP_BATCH,
      maxExtraRuns: stage.max_extra_runs,
    };
    const saving = { saveTo: join(out, RUN_FILES.traces), resume: request.resume };
    const agent = await openAgent(setup.project, setup.host, saving);
    try {
      for (const batch of schedule(gateInput(this.context, looks), plan)) {
        const first = batch.round === "first";
        await this.collector.runBatch(agent, batch, first ? plan.trials * ledger.entries.size : undefined);
        if (first) await this.afterFirstRound();
      }
    } finally {
      await agent.close();
    }
    return this.gathered(looks);
  }

  private gathered(looks: Looks): Gathered {
    const { L2, L3 } = this.tiers.judges;
    return {
      looks,
      transcripts: this.keeper.transcripts(),
      review: this.queue?.candidates(),
      agent_models: [...this.collector.models].sort(),
      agent_runs: this.collector.agentRuns,
      spend: { L2: L2?.spend(), L3: L3?.spend() },
      warnings: [...this.warnings, ...this.collector.warnings(this.context.cases)],
      notes: [...(L2?.notes() ?? []), ...(L3?.notes() ?? [])],
    };
  }

  /** Drift is judged once, on every case's first trials. A shard prepares for whatever `merge` will find. */
  private async afterFirstRound(): Promise<void> {
    const { request, ledger } = this.context;
    if (request.shard) return this.near.deepen(this.tiers, this.near.widest);
    if (ledger.gateCases().some(({ candidate, quarantine }) => candidate.length === 0 && !quarantine)) return;
    const found = driftOf(this.context);
    if (!found) return;
    const policy = withBand(ledger.policy, found.band);
    await this.near.deepen(this.tiers, policy);
    ledger.replay(policy);
    this.warnings.push(found.warning);
  }
}
