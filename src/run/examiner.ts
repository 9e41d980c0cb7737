import type { Round } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import type { Trace } from "../domain/trace.js";
import type { SetHeader, Trial, TrialSet } from "../domain/trial.js";
import { unusedAgents } from "../tiers/rules/names.js";
import { answerHash } from "../traces/write.js";
import type { RunCase, RunResults } from "./results.js";
import type { Setup } from "./setup.js";
import type { Tiers } from "./tiers.js";
import { UnreadCounts } from "./unread-counts.js";

const PHASES: Record<Round, string> = {
  first: "Evaluating",
  confirming: "Confirming",
  further: "Running more trials",
};

/** Sees each trial while its trace is still in hand. */
export type Watcher = (trial: Trial, trace: Trace, each: RunCase) => void;

/** Turns traces into trials by putting them to the tiers, and notes what the traces say of the agent. It holds none of them. */
export class Examiner {
  readonly done: Record<Round, number> = { first: 0, confirming: 0, further: 0 };
  /** In place of the round's name in the progress. */
  phase?: string;
  private masked = 0;
  private readonly models: Set<string>;
  /** The agents that the traces name, where the config lists some. */
  private readonly agents: Set<string> | undefined;
  private readonly unread = new UnreadCounts();

  /** `start` is the set that the trials are added to, and `results` has its cases and the policy. */
  constructor(
    readonly setup: Setup,
    readonly tiers: Tiers,
    readonly start: TrialSet,
    public results: RunResults,
    private readonly watch: Watcher,
  ) {
    const { agent, checks } = setup.project.config;
    this.models = new Set([...start.header.agent_models, ...(agent.model ? [agent.model] : [])]);
    if (Object.keys(checks.agents).length > 0) this.agents = new Set();
  }

  header(): SetHeader {
    return { ...this.start.header, agent_models: [...this.models].sort() };
  }

  async examine(trace: Trace, round: Round, total: number | undefined): Promise<Trial> {
    const each = this.results.get(trace.case_id);
    const trial = await this.tiers.examine(trace, each, round, this.results.policy);
    if (each.pinned.some(({ answer_hash }) => answer_hash))
      trial.answer_hash = answerHash(trace, this.setup.host.maskForHash);
    if (trace.model) this.models.add(trace.model);
    if (trace.masked) this.masked++;
    if (this.agents) for (const { agent } of trace.steps) if (agent !== undefined) this.agents.add(agent);
    this.unread.add(trace);
    this.watch(trial, trace, each);
    this.setup.host.onProgress({ phase: this.phase ?? PHASES[round], done: ++this.done[round], total });
    return trial;
  }

  /** `cases` is the whole regression set. */
  notices(cases: { id: string }[]): Notice[] {
    // A shard or a part of the cases need not meet every agent.
    const isWhole = this.done.first > 0 && this.results.cases.length >= cases.length;
    return [
      ...(this.agents && isWhole ? unusedAgents(this.setup.project.config.checks, this.agents) : []),
      ...this.unread.notices(this.setup.host.cwd),
      ...applying(this.masked > 0 && warning("masked_traces", { traces: this.masked })),
    ];
  }
}
