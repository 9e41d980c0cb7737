import type { Project } from "../../config/load.js";
import type { QueueItem, SkippedTrace } from "../../domain/review.js";
import type { Transcript } from "../../domain/transcript.js";
import { labelFiles, type MergedLabel, mergeLabels } from "../../run/labels.js";
import { readLabels } from "../../store/labels.js";
import type { Queue } from "../../store/review-queue.js";
import { readQueues } from "../../store/reviewed.js";
import { knownTruth } from "../ratings/ratings.js";
import { type Redact, redactorFor } from "./redact.js";

/** A queued trace that people or L3 found to be good or bad. */
export interface Reviewed extends QueueItem {
  run: Queue["run"];
  good: boolean;
  label?: MergedLabel;
  /** What a case would hand the agent. */
  input: unknown;
  /** Hides this trace's personal data, in any part of it. */
  redact: Redact;
}

/** All that the user, the agent and the tools said, without the keys of the steps that hold it. */
function spokenContent({ steps }: Transcript): unknown[] {
  return steps.map(({ text, calls }) => [text, calls.map(({ args, result }) => [args, result?.text])]);
}

export function skipTrace<T extends string>(trace: Reviewed, reason: T, detail?: string): SkippedTrace<T> {
  return { case_id: trace.decided.case_id, trace_hash: trace.trace_hash, reason, detail };
}

/** Gives each trace once, oldest run first. `traceless` are the labels whose traces are in none of the queues. */
export async function gatherReviewed(
  runs: readonly string[],
  project: Project,
  cwd: string,
): Promise<{ traces: Reviewed[]; traceless: MergedLabel[] }> {
  const labels = mergeLabels(await readLabels(await labelFiles(project, project.dir)));
  const redactor = redactorFor(project.config.promote.redact);
  const traces = new Map<string, Reviewed>();
  for await (const { run, items } of readQueues(runs, project.dir, cwd)) {
    for (const item of items) {
      const known = knownTruth({ ...item.decided, trace_hash: item.trace_hash }, labels);
      const earlier = traces.get(item.trace_hash);
      if (!known || (earlier && earlier.run.time >= run.time)) continue;
      const input = run.stage === "patrol" ? userInput(item.transcript) : item.transcript.input;
      const label = labels.get(item.trace_hash);
      const redact = redactor([input, spokenContent(item.transcript)]);
      traces.set(item.trace_hash, { ...item, run, good: known.good, label, input, redact });
    }
  }
  return {
    traces: [...traces.values()].sort((a, b) => a.run.time.localeCompare(b.run.time)),
    traceless: [...labels.values()].filter(({ trace_hash }) => !traces.has(trace_hash)),
  };
}

/** Production has no case, so the input is what the user said, up to the last turn that the agent answered. */
function userInput({ steps, crash }: Transcript): unknown {
  const answered = steps.findLastIndex(({ role }) => role === "assistant");
  const turns = (crash === undefined && answered > 0 ? steps.slice(0, answered) : steps)
    .filter(({ role, text }) => role === "user" && text.trim() !== "")
    .map(({ text }) => text);
  return turns.length > 1 ? { turns } : (turns[0] ?? "");
}
