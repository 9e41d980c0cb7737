import type { Project } from "../../config/load.js";
import type { QueueItem, Transcript } from "../../domain/run.js";
import { labelFiles, type MergedLabel, mergeLabels } from "../../run/labels.js";
import { readLabels } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { knownAbout } from "../ratings/truth.js";
import { queuesAt } from "../review/kept.js";

/** A queued trace about which people, or L3, have a finding. */
export interface Reviewed extends QueueItem {
  run: Queue["run"];
  good: boolean;
  label?: MergedLabel;
  /** What a case would hand the agent. */
  input: unknown;
}

/** All that the user, the agent and the tools said, without the keys of the steps that hold it. */
export function contentOf({ input, transcript: { steps } }: Reviewed): unknown[] {
  return [
    input,
    steps.map(({ text, calls }) => [text, calls.map(({ args, result }) => [args, result?.text])]),
  ];
}

export interface Left<Why extends string> {
  /** The trace's own. */
  case_id: string;
  trace_hash: string;
  reason: Why;
  /** The case that it repeats, or the signal that failed. */
  detail?: string;
}

export function skippedTraces<Why extends string>(trace: Reviewed, reason: Why, detail?: string): Left<Why> {
  return { case_id: trace.decided.case_id, trace_hash: trace.trace_hash, reason, detail };
}

export interface ReviewedTraces {
  /** Each once, oldest run first. */
  traces: Reviewed[];
  /** Labels whose traces are in none of the queues. */
  traceless: MergedLabel[];
}

export async function gatherReviewed(
  runs: readonly string[],
  project: Project,
  cwd: string,
): Promise<ReviewedTraces> {
  const labels = mergeLabels(await readLabels(await labelFiles(project, project.dir)));
  const traces = new Map<string, Reviewed>();
  for await (const { run, items } of queuesAt(runs, project, cwd)) {
    for (const item of items) {
      const known = knownAbout({ ...item.decided, trace_hash: item.trace_hash }, labels);
      const earlier = traces.get(item.trace_hash);
      if (!known || (earlier && earlier.run.time >= run.time)) continue;
      const input = run.stage === "patrol" ? spoken(item.transcript) : item.transcript.input;
      traces.set(item.trace_hash, {
        ...item,
        run,
        good: known.good,
        label: labels.get(item.trace_hash),
        input,
      });
    }
  }
  return {
    traces: [...traces.values()].sort((a, b) => a.run.time.localeCompare(b.run.time)),
    traceless: [...labels.values()].filter(({ trace_hash }) => !traces.has(trace_hash)),
  };
}

/** Production has no case, so the input is what the user said, up to the last turn that the agent answered. */
function spoken({ steps, crash }: Transcript): unknown {
  const answered = steps.findLastIndex(({ role }) => role === "assistant");
  const turns = (crash === undefined && answered > 0 ? steps.slice(0, answered) : steps)
    .filter(({ role, text }) => role === "user" && text.trim() !== "")
    .map(({ text }) => text);
  return turns.length > 1 ? { turns } : (turns[0] ?? "");
}
