import pMap from "p-map";
import type { Agent } from "../agent/agent.js";
import type { DecidedTrace, Evidence, Round } from "../domain/decision.js";
import type { Trace } from "../domain/trace.js";
import type { Batch } from "../gate/schedule.js";
import { count } from "../text/phrases.js";
import type { Entry, RunResults } from "./results.js";
import type { Setup } from "./setup.js";
import { LeftOut, tracesOfCases, window } from "./source.js";
import type { Tiers } from "./tiers.js";

export interface Examined {
  entry: Entry;
  trace: Trace;
  evidence: Evidence;
  decided: DecidedTrace;
}

/** A batch whose trials are numbered on from the case's last, or from `from`. */
interface TrialsDue extends Batch {
  runs: (Batch["runs"][number] & { from?: number })[];
}

const PHASES: Record<Round, string> = {
  first: "Evaluating",
  confirming: "Confirming",
  further: "Running a further batch",
};

/** Takes traces, from files or from the agent, through the tiers and into the ledger. It holds none of them. */
export class Collector {
  /** The models that the traces name. */
  readonly models = new Set<string>();
  private readonly leftOut = new LeftOut();
  agentRuns = 0;
  private reused = 0;
  private readonly done: Record<Round, number> = { first: 0, confirming: 0, further: 0 };

  constructor(
    private readonly setup: Setup,
    private readonly ledger: RunResults,
    private readonly tiers: Tiers,
    private readonly onExamined: (examined: Examined) => void = () => {},
  ) {
    const { model } = setup.project.config.agent;
    if (model) this.models.add(model);
  }

  warnings(cases: { id: string }[]): string[] {
    const reused = `${count(this.reused, "trace")} came from an earlier run, and cannot show a change to the agent since then. To run it afresh, leave out --resume.`;
    return [...this.leftOut.warnings(cases), ...(this.reused > 0 ? [reused] : [])];
  }

  recorded(files: string[]): AsyncGenerator<Trace> {
    return tracesOfCases(this.setup, files, this.ledger.entries, this.leftOut);
  }

  async examineAll(traces: AsyncIterable<Trace> | Trace[], total?: number): Promise<void> {
    await pMap(traces, (trace) => this.examine(trace, "first", total), { concurrency: window(this.setup) });
  }

  /** `planned` is the whole round's runs, where this batch is only a part of it. */
  async runBatch(agent: Agent, { round, runs }: TrialsDue, planned?: number): Promise<void> {
    const trials = runs.flatMap(({ id, trials: count, from }) => {
      const { testCase, evidence } = this.entry(id);
      const next = from ?? (evidence.at(-1)?.trial ?? -1) + 1;
      return Array.from({ length: count }, (_, at) => ({ testCase, trial: next + at }));
    });
    const total = planned ?? this.done[round] + trials.length;
    const runOne = async ({ testCase, trial }: (typeof trials)[number]): Promise<void> => {
      const trace = await agent.run(testCase, trial, round);
      if (trace.reused) this.reused++;
      else this.agentRuns++;
      await this.examine({ ...trace, case_id: testCase.id, trial }, round, total);
    };
    await pMap(trials, runOne, { concurrency: window(this.setup), signal: this.setup.host.signal });
  }

  private async examine(trace: Trace, round: Round, total: number | undefined): Promise<void> {
    const entry = this.entry(trace.case_id);
    const evidence = await this.tiers.examine(trace, entry.testCase, round, this.ledger.policy);
    if (trace.model) this.models.add(trace.model);
    this.onExamined({ entry, trace, evidence, decided: this.ledger.add(entry, evidence) });
    this.setup.host.onProgress({ phase: PHASES[round], done: ++this.done[round], total });
  }

  private entry(id: string): Entry {
    const entry = this.ledger.entries.get(id);
    if (!entry) throw new Error(`The ledger has no case ${id}.`);
    return entry;
  }
}
