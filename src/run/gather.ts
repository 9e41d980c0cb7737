import { join } from "node:path";
import pMap from "p-map";
import { type Agent, openAgent } from "../agent/agent.js";
import { changedSinceRecording, tracesAndAgent } from "../agent/old-traces.js";
import { userNotices } from "../agent/user-settings.js";
import { dueTier } from "../cascade/cascade.js";
import { withBand } from "../cascade/policy.js";
import type { CascadePolicy, Looks } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, note, warning } from "../domain/notice.js";
import type { Trace } from "../domain/trace.js";
import type { Transcript } from "../domain/transcript.js";
import type { Plan, Trial, TrialSet } from "../domain/trial.js";
import { trialsOf } from "../domain/trial.js";
import { ONE_LOOK } from "../gate/looks.js";
import { Planner, type PlanOptions, within } from "../gate/plan.js";
import { trialsForFirmVerdict } from "../gate/power.js";
import { casesAsSeen, marginAsSeen, sightOf } from "../gate/sight.js";
import { ids, isPassed, wasRun } from "../gate/trials.js";
import { RUN_FILES } from "../store/run-folder.js";
import type { Gathered } from "../store/shard.js";
import { affordableRuns } from "./caps.js";
import type { TrialSource } from "./collect.js";
import { collect, once } from "./collect.js";
import { gateInput, type RunContext } from "./context.js";
import { Examiner } from "./examiner.js";
import { sourceHash } from "./labels.js";
import { givenFiles } from "./pinned.js";
import { driftOf, runShape, widestBand } from "./policy.js";
import { isAllIdentical, replayablePart, replaySource, replays } from "./replay.js";
import { RunResults } from "./results.js";
import { isReviewed, ReviewQueue } from "./review-queue.js";
import { fromAgent, fromStream, LeftOut, traceFiles, tracesInHand, tracesOfCases } from "./sources.js";
import { openTiers, type Tiers } from "./tiers.js";
import { TranscriptKeeper, transcriptOf, withPinnedTrials } from "./transcripts.js";
import { AnswerKeeper } from "./what-changed.js";

/** A run with its trials. */
export interface Collected {
  context: RunContext;
  set: TrialSet;
  gathered: Gathered;
}

/** Chooses the run's source and its plan, and collects. `sample` stands in for files and the agent. */
export async function gather(prepared: RunContext, sample?: Trace[]): Promise<Collected> {
  const { setup, request, results, pinned } = prepared;
  const files = sample ? undefined : await traceFiles(setup, request);
  const mayLackKey = replays(setup, request) && pinned.recordings !== undefined;
  const tiers = await openTiers(setup, results.policy, { ...request, mayLackKey });
  try {
    const rescoring =
      pinned.isRescored && (await (await import("./rescore.js")).withRescoredBaseline(prepared, tiers));
    const gathering = new Gathering(rescoring ? rescoring.context : prepared, tiers);
    if (rescoring)
      gathering.notices.push(
        note("rescored", {}),
        ...applying(rescoring.masked > 0 && note("masked_kept_findings", { traces: rescoring.masked })),
      );
    if (sample) return await gathering.all(sample);
    return await (files ? gathering.files(files) : gathering.liveAgent(shardPlan(prepared)));
  } finally {
    await tiers.close();
  }
}

/** What a shard needs to know of the whole set, which it has only the baseline of. */
function shardPlan({ request, setup, stage, cases, pinned, results }: RunContext): PlanOptions["shard"] {
  if (!request.shard) return undefined;
  const { gate } = setup.project.config;
  const baseline = pinned.state === "compared" ? pinned.baseline : undefined;
  const whole = RunResults.of(cases, baseline, results.policy, setup.host);
  const sight = sightOf(
    whole.verifiedPins(),
    whole.cases.some((each) => each.baseline.some(isPassed)),
  );
  const policy = { ...gate, margin: marginAsSeen(gate.margin, sight) };
  return {
    trials:
      request.trials ??
      trialsForFirmVerdict(casesAsSeen(whole.cases, sight), policy, {
        first: stage.trials,
        last: stage.max_trials,
      }),
    elsewhere: cases.length - results.cases.length,
  };
}

class Gathering {
  readonly notices: Notice[] = [];
  private readonly reasons: Gathered["reasons"] = [];
  private readonly examiner: Examiner;
  private readonly keeper: TranscriptKeeper;
  private readonly answers: AnswerKeeper;
  private readonly queue: ReviewQueue | undefined;
  private readonly leftOut = new LeftOut();
  /** Drift shows only after the traces have gone by, so the few that a wider band would send to L3 are held. */
  private readonly nearThreshold: [Trial, Trace][] = [];
  private readonly widest: CascadePolicy;
  private isDriftJudged = false;
  private agent: Agent | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly tiers: Tiers,
  ) {
    const { setup, results, header, calibrated } = context;
    const { policy } = results;
    this.keeper = new TranscriptKeeper(context.request.part !== undefined);
    this.answers = new AnswerKeeper(setup.host);
    this.queue = isReviewed(context.request.stage, policy)
      ? new ReviewQueue(setup.project.config.review, policy.seed, context.cases.length)
      : undefined;
    this.widest = withBand(policy, widestBand(policy.thresholds.band));
    this.examiner = new Examiner(
      setup,
      tiers,
      { header, cases: results.unrun() },
      results,
      (trial, trace, each) => {
        const decided = this.examiner.results.decide(trial);
        const transcript = (): Transcript => transcriptOf(trace, each.testCase, setup);
        this.keeper.offer(each, decided, transcript);
        this.answers.offer(trial, trace, each);
        this.queue?.offer(decided, trial.trace_hash ?? setup.labels.hashOf(trace), () => ({
          ...transcript(),
          source_hash: sourceHash(trace),
        }));
        if (calibrated && dueTier(trial, this.widest)) this.nearThreshold.push([trial, trace]);
      },
    );
  }

  all(traces: AsyncIterable<Trace> | Trace[]): Promise<Collected> {
    const source = fromStream(this.examiner, traces, Array.isArray(traces) ? traces.length : undefined);
    return this.run(source, once(ids(this.context.results.cases)), ONE_LOOK);
  }

  async files(files: string[]): Promise<Collected> {
    const { setup, request, results, pinned, out } = this.context;
    const found = await tracesAndAgent(setup.project, setup.host.env, files, [
      out,
      ...givenFiles(setup, request),
    ]);
    const changed = await changedSinceRecording(found, pinned.baseline?.header.files, request.baseCommit);
    if (changed) this.reasons.push({ verdict: "error", code: "old_traces", files: changed, cases: [] });
    return this.all(tracesOfCases(setup, files, results.byId, this.leftOut));
  }

  async liveAgent(shard: PlanOptions["shard"]): Promise<Collected> {
    const { setup, request, stage, results, out, pinned } = this.context;
    const isReplayed = replays(setup, request) && pinned.state === "compared";
    const replay = isReplayed ? replaySource(results, pinned.baseline, pinned.recordings) : undefined;
    if (isReplayed && !replay) this.notices.push(warning("nothing_to_replay", {}));
    const { looks, trials } = runShape(stage, request);
    const cases = results.cases.map(({ testCase }) => testCase);
    this.notices.push(...userNotices(setup.project.config, cases, pinned.baseline?.header));
    const agent = await openAgent(setup.project, setup.host, {
      cases,
      apiKey: request.apiKey,
      saveTo: join(out, RUN_FILES.traces),
      resume: request.resume ? this.context.cases : undefined,
      isSameAgent: request.sameAgent,
      givenFiles: givenFiles(setup, request),
      replay,
      pinned: pinned.recordings && {
        recordings: pinned.recordings,
        trialsOf: (id) => results.get(id).pinned,
        everyTrial: () => (pinned.baseline ? trialsOf(pinned.baseline) : []),
      },
    });
    this.agent = agent;
    if (agent.notResumed) this.notices.push(note("not_resumed", { why: agent.notResumed }));
    const source = fromAgent(this.examiner, agent, trials * cases.length, replay);
    const planner = new Planner({ trials, shard, concurrency: setup.project.config.agent.concurrency });
    return this.run(source, this.underCaps(planner, looks), looks).finally(() => agent.close());
  }

  /** The plan, cut short where a batch after the first trials would pass a spending cap. */
  private underCaps(planner: Planner, looks: Looks): Plan {
    return (soFar) => {
      const context = this.contextWith(soFar);
      const wanted = planner.next(gateInput(context, looks));
      if (!wanted || wanted.round === "first") return wanted;
      const { setup, results } = context;
      if (setup.host.replayOnly || isAllIdentical(results)) return replayablePart(wanted, results);
      const allowed = within(wanted, affordableRuns(setup.project.config, results, this.spend()));
      if (!allowed) this.notices.push(warning("stopped_by_cap", {}));
      return allowed;
    };
  }

  private contextWith(set: TrialSet): RunContext {
    return { ...this.context, header: set.header, results: this.examiner.results.with(set) };
  }

  private async run(source: TrialSource, plan: Plan, looks: Looks): Promise<Collected> {
    const set = await collect(source, async (soFar) => {
      await this.judgeDrift(soFar);
      return plan(soFar);
    });
    const context = this.contextWith(set);
    return { context, set, gathered: await this.gathered(context, looks) };
  }

  /** Drift is judged once, on every case's first trials. A shard prepares for whatever `merge` will find. */
  private async judgeDrift(soFar: TrialSet): Promise<void> {
    if (!this.context.calibrated || this.isDriftJudged) return;
    const context = this.contextWith(soFar);
    const { results, request, setup } = context;
    if (results.cases.some((each) => !wasRun(each) && !each.quarantine)) return;
    this.isDriftJudged = true;
    const drift = request.shard ? undefined : driftOf(context);
    if (!drift && !request.shard) return;
    const policy = drift ? withBand(results.policy, drift.band) : this.widest;
    const deepen = ([trial, trace]: [Trial, Trace]): Promise<void> =>
      this.tiers.deepen(trial, trace, results.get(trace.case_id), policy);
    await pMap(this.nearThreshold, deepen, { concurrency: tracesInHand(setup) });
    if (!drift) return;
    this.examiner.results = results.under(policy);
    this.notices.push(drift.notice);
  }

  private spend(): Gathered["spend"] {
    const { L2, L3 } = this.tiers.judges;
    return { ...this.agent?.spend(), L2: L2?.spend(), L3: L3?.spend() };
  }

  private async gathered(context: RunContext, looks: Looks): Promise<Gathered> {
    const { pinned, request, setup, cases } = context;
    const { run = 0, reused = 0 } = this.agent?.trials ?? {};
    const reuse = request.sameAgent
      ? note("reused_trials", { trials: reused, by: "shell" })
      : warning("reused_trials", { trials: reused, by: "files" });
    return {
      looks,
      transcripts: (most) => withPinnedTrials(this.keeper.transcripts(most), context),
      answers: await this.answers.mostChanged(context),
      review: this.queue?.candidates(),
      agent_runs: run,
      spend: this.spend(),
      reasons: this.reasons,
      notices: [
        ...this.notices,
        ...(pinned.recordings?.notices(true) ?? []),
        ...this.examiner.notices(cases),
        ...this.leftOut.notices(cases, setup.host.cwd),
        ...applying(reused > 0 && reuse),
        ...(this.agent?.notices() ?? []),
        ...this.tiers.notices(),
      ],
    };
  }
}
