import { recordedTraces } from "../agent/recorded.js";
import { findFiles } from "../io/globs.js";
import type { Trace } from "../traces/trace.js";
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
export function window({ project: { config } }: Setup): number {
  const { agent, judge, verify } = config;
  const slots = [agent.concurrency, judge?.concurrency, verify?.concurrency, verify?.judge?.concurrency];
  return 4 * slots.reduce((sum: number, count) => sum + (count ?? 0), 0);
}

/** Streams the recorded traces whose case is in `known`, and gives the ids of the others to `onStray`. */
export async function* tracesOfCases(
  { project, host }: Setup,
  files: string[],
  known: { has: (id: string) => boolean },
  onStray: (id: string) => void,
): AsyncGenerator<Trace> {
  for await (const trace of recordedTraces(files, project.config.agent)) {
    host.signal.throwIfAborted();
    if (known.has(trace.case_id)) yield trace;
    else onStray(trace.case_id);
  }
}
