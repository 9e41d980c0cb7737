import { recordedTraces } from "../agent/recorded.js";
import type { Trace } from "../domain/trace.js";
import { findFiles } from "../io/globs.js";
import { unusedTraces } from "../report/wording/warnings.js";
import type { Setup } from "./setup.js";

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

  /** `cases` is the whole regression set, so that a shard does not take another's cases for strays. */
  warnings(cases: { id: string }[]): string[] {
    const known = new Set(this.strays.size > 0 ? cases.map(({ id }) => id) : []);
    const ids = [...this.strays].filter((id) => !known.has(id)).sort();
    return unusedTraces(ids, this.laterTrials);
  }
}

/** Streams the recorded traces whose case is in `known`, and counts the others in `leftOut`. */
export async function* tracesOfCases(
  { project, host }: Setup,
  files: string[],
  known: { has: (id: string) => boolean },
  leftOut = new LeftOut(),
): AsyncGenerator<Trace> {
  for await (const trace of recordedTraces(files, project.config.agent)) {
    host.signal.throwIfAborted();
    if (!known.has(trace.case_id)) leftOut.strays.add(trace.case_id);
    else if (trace.later) leftOut.laterTrials++;
    else yield trace;
  }
}
