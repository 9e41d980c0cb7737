// The sources whose trials begin as traces: files, a sample of production, and a live or replayed agent.

import pMap from "p-map";
import type { Agent } from "../agent/agent.js";
import { recordedTraces } from "../agent/recorded.js";
import type { Copy } from "../agent/recorded-files.js";
import { copiedFiles } from "../agent/recorded-files.js";
import type { Round } from "../domain/decision.js";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import type { Trace } from "../domain/trace.js";
import type { Rerun } from "../domain/trial.js";
import { findFiles } from "../io/globs.js";
import { groupBy } from "../text/keys.js";
import { nextTrial, type TrialSource } from "./collect.js";
import type { Examiner } from "./examiner.js";
import type { Replays } from "./replay.js";
import type { Setup } from "./setup.js";

function examinedBy(examiner: Examiner, draw: TrialSource["draw"]): TrialSource {
  return { cases: examiner.start.cases, header: () => examiner.header(), draw };
}

/** Traces that can be read only once, so the first batch gets them all. A case's trials are numbered on from those it has. */
export function fromStream(
  examiner: Examiner,
  traces: AsyncIterable<Trace> | Trace[],
  total?: number,
): TrialSource {
  const { start, tiers, setup } = examiner;
  return examinedBy(examiner, async (_batch, _soFar, add) => {
    const examine = async (trace: Trace): Promise<void> => {
      trace.trial += nextTrial(start.cases.get(trace.case_id)?.trials);
      add(await examiner.examine(trace, "first", total));
    };
    if (tiers.waits) await pMap(traces, examine, { concurrency: tracesInHand(setup) });
    // One at a time, each trace is garbage before the next is read, which costs the garbage collector nothing.
    else for await (const trace of traces) await examine(trace);
  });
}

/** `planned` is the first round's runs, where its batches are only parts of it. */
export function fromAgent(
  examiner: Examiner,
  agent: Agent,
  planned?: number,
  replays?: Replays,
): TrialSource {
  const { setup } = examiner;
  return examinedBy(examiner, async (batch, soFar, add) => {
    const asked: (Rerun & { round: Round })[] = [
      ...(batch.reruns ?? []).map((rerun) => ({ ...rerun, round: "confirming" as const })),
      ...batch.ids.flatMap((id) => Array.from({ length: batch.trials }, () => ({ id, round: batch.round }))),
    ];
    const runs = [...groupBy(asked, ({ id }) => id)].flatMap(([id, own]) => {
      const { trials = [] } = soFar.cases.get(id) ?? {};
      let counted = trials.filter(({ round }) => round !== "confirming").length;
      return own.map((run, at) => {
        const trial = nextTrial(trials) + at;
        // A confirming trial names its recording, and uses up none of those that the other trials take in turn.
        replays?.choose(id, trial, run.round === "confirming" ? run : { index: counted++ });
        return { ...run, trial };
      });
    });
    const totals = { ...examiner.done };
    for (const { round } of runs) totals[round]++;
    totals.first = planned ?? totals.first;
    const runOne = async ({ id, trial, round }: (typeof runs)[number]): Promise<void> => {
      const trace = await agent.run(examiner.results.get(id).testCase, trial, round);
      add(await examiner.examine({ ...trace, case_id: id, trial }, round, totals[round]));
    };
    await pMap(runs, runOne, { concurrency: tracesInHand(setup), signal: setup.host.signal });
  });
}

/** The files of recorded traces that a run reads, or undefined where it runs the agent. */
export function traceFiles(
  { project, host }: Setup,
  asked: { traces?: string[] } = {},
): Promise<string[]> | undefined {
  const [patterns, from] = asked.traces
    ? [asked.traces, host.cwd]
    : [project.config.agent.traces, project.dir];
  return patterns && findFiles(patterns, from, "traces");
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
  notices(cases: { id: string }[], cwd: string): Notice[] {
    const known = new Set(this.strays.size > 0 ? cases.map(({ id }) => id) : []);
    const ids = [...this.strays].filter((id) => !known.has(id)).sort();
    return [
      ...applying(
        ids.length > 0 && warning("stray_traces", { ids }),
        this.laterTrials > 0 && warning("later_trials", { trials: this.laterTrials }),
      ),
      ...copiedFiles(this.copies, cwd),
    ];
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
