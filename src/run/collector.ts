import pMap from "p-map";
import type { Agent } from "../agent/agent.js";
import { recordedTraces } from "../agent/recorded.js";
import type { Copy } from "../agent/recorded-files.js";
import type { Baseline } from "../domain/baseline.js";
import type { DecidedTrace, Evidence, Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import type { Batch } from "../gate/schedule.js";
import { findFiles } from "../io/globs.js";
import { copiedFiles, UnreadCounts } from "../report/wording/unread.js";
import { maskedTraces, reusedTraces, unusedTraces } from "../report/wording/warnings.js";
import { unusedAgents } from "../tiers/rules/names.js";
import { nextTrial, type RunResults } from "./results.js";
import type { Setup } from "./setup.js";
import type { Tiers } from "./tiers.js";

const PHASES: Record<Round, string> = {
  first: "Evaluating",
  confirming: "Confirming",
  further: "Running more trials",
};

/** Takes traces, from files or from the agent, through the tiers and into the results. It holds none of them. */
export class Collector {
  /** The models that the traces name. */
  readonly models = new Set<string>();
  agentRuns = 0;
  /** In place of the first round's name in the progress. */
  phase?: string;
  reused = 0;
  private masked = 0;
  /** The agents that the traces name, where the config lists some. */
  private readonly agents: Set<string> | undefined;
  private readonly leftOut = new LeftOut();
  private readonly unread = new UnreadCounts();
  private readonly done: Record<Round, number> = { first: 0, confirming: 0, further: 0 };

  constructor(
    private readonly setup: Setup,
    private readonly results: RunResults,
    private readonly tiers: Tiers,
    private readonly onDecided: (decided: DecidedTrace, trace: Trace, evidence: Evidence) => void = () => {},
  ) {
    const { model } = setup.project.config.agent;
    if (model) this.models.add(model);
    if (Object.keys(setup.project.config.checks.agents).length > 0) this.agents = new Set();
  }

  /** With `sameAgent`, reused traces are known to be of this very agent. */
  warnings(cases: { id: string }[], sameAgent = false): string[] {
    const { cwd } = this.setup.host;
    // A shard or a part of the cases need not meet every agent.
    const isWhole = this.done.first > 0 && this.results.byId.size >= cases.length;
    return [
      ...(this.agents && isWhole ? unusedAgents(this.setup.project.config.checks, this.agents) : []),
      ...this.unread.warnings(cwd),
      ...this.leftOut.warnings(cases, cwd),
      ...maskedTraces(this.masked),
      ...reusedTraces(sameAgent ? 0 : this.reused),
    ];
  }

  recorded(files: string[]): AsyncGenerator<Trace> {
    return tracesOfCases(this.setup, files, this.results.byId, this.leftOut);
  }

  async examineAll(traces: AsyncIterable<Trace> | Trace[], total?: number): Promise<void> {
    const examine = (trace: Trace): Promise<void> => this.examine(trace, "first", total);
    if (this.tiers.waits) await pMap(traces, examine, { concurrency: tracesInHand(this.setup) });
    // One at a time, each trace is garbage before the next is read, which costs the collector nothing.
    else for await (const trace of traces) await examine(trace);
  }

  /** `planned` is the whole round's runs, where this batch is only a part of it. Trials are numbered on from `after`'s. */
  async runBatch(
    agent: Agent,
    { round, ids, trials }: Batch,
    planned?: number,
    after?: Baseline,
  ): Promise<void> {
    const runs = ids.flatMap((id) => {
      const { testCase, evidence } = this.results.get(id);
      const first = Math.max(nextTrial(evidence), nextTrial(after?.cases.get(id)?.trials));
      return Array.from({ length: trials }, (_, at) => ({ testCase, trial: first + at }));
    });
    const total = planned ?? this.done[round] + runs.length;
    const runOne = async ({ testCase, trial }: (typeof runs)[number]): Promise<void> => {
      const trace = await agent.run(testCase, trial, round);
      if (trace.reused) this.reused++;
      else if (!trace.unrun) this.agentRuns++;
      await this.examine({ ...trace, case_id: testCase.id, trial }, round, total);
    };
    await pMap(runs, runOne, { concurrency: tracesInHand(this.setup), signal: this.setup.host.signal });
  }

  private async examine(trace: Trace, round: Round, total: number | undefined): Promise<void> {
    const { results } = this;
    const evidence = await this.tiers.examine(trace, results.get(trace.case_id), round, results.policy);
    if (trace.model) this.models.add(trace.model);
    if (trace.masked) this.masked++;
    if (this.agents) for (const { agent } of trace.steps) if (agent !== undefined) this.agents.add(agent);
    this.unread.add(trace);
    this.onDecided(results.add(evidence), trace, evidence);
    this.setup.host.onProgress({ phase: this.phase ?? PHASES[round], done: ++this.done[round], total });
  }
}

/** The files of recorded traces that a run reads, or undefined where it runs the agent. */
export function traceFiles(
  { project, host }: Setup,
  flag: string[] | undefined,
): Promise<string[]> | undefined {
  if (flag) return findFiles(flag, host.cwd, "traces");
  const { traces } = project.config.agent;
  return traces && findFiles(traces, project.dir, "traces");
}

/** How many traces are in hand at once: enough to keep every judge and verifier busy, and no more. */
export function tracesInHand({ project: { config } }: Setup): number {
  const { agent, judge, verify } = config;
  const slots = [agent.concurrency, judge?.concurrency, verify?.concurrency, verify?.judge?.concurrency];
  return 4 * slots.reduce((sum: number, count) => sum + (count ?? 0), 0);
}

/** The recorded traces that a run did not use. */
export class LeftOut {
  /** The case ids that the run has no case for. */
  readonly strays = new Set<string>();
  laterTrials = 0;
  readonly copies: Copy[] = [];

  /** `cases` is the whole regression set, so that a shard does not take another's cases for strays. */
  warnings(cases: { id: string }[], cwd: string): string[] {
    const known = new Set(this.strays.size > 0 ? cases.map(({ id }) => id) : []);
    const ids = [...this.strays].filter((id) => !known.has(id)).sort();
    return [...unusedTraces(ids, this.laterTrials), ...copiedFiles(this.copies, cwd)];
  }
}

/** Streams the recorded traces whose case is in `known`, and counts the others in `leftOut`. */
export async function* tracesOfCases(
  { project, host }: Setup,
  files: string[],
  known: { has: (id: string) => boolean },
  leftOut = new LeftOut(),
): AsyncGenerator<Trace> {
  for await (const trace of recordedTraces(files, project.config.agent, {
    secrets: host.known,
    copies: leftOut.copies,
    withSources: true,
  })) {
    host.signal.throwIfAborted();
    if (!known.has(trace.case_id)) leftOut.strays.add(trace.case_id);
    else if (trace.later) leftOut.laterTrials++;
    else yield trace;
  }
}
