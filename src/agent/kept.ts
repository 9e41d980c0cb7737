// A trace as the recordings keep it, and back.

import { isDeepStrictEqual } from "node:util";
import type { Case } from "../domain/case.js";
import type { Recording } from "../domain/recording.js";
import type { Call, Trace } from "../domain/trace.js";
import { fingerprint } from "../text/fingerprint.js";
import { unpacked } from "../text/json.js";
import { type Masks, maskTrace } from "../text/mask.js";
import type { TraceBody } from "../traces/format.js";
import { readOneRun } from "../traces/read.js";
import { usageFrom } from "../traces/usage.js";
import { toChatRecord } from "../traces/write.js";

/** Identifies what the agent is told of a case. A recording stands for its case while this stays the same. */
export function askedHash({ input, metadata }: Case): string {
  return fingerprint([input, metadata]);
}

/** No two runs take the same time, so that is left to the baseline, which knows when a new time is only noise. */
export function recordingOf(
  trace: Trace,
  testCase: Case,
  masks: Masks,
  { exchanges, varies }: Pick<Recording, "exchanges" | "varies"> = { exchanges: [] },
): Recording {
  const { replay, place, source, ...whole } = trace;
  const own = { ...whole, usage: usageFrom(trace.usage.tokens, trace.usage.cost) };
  const safe = maskTrace(own, masks);
  const { case_id, trial, ...record } = toChatRecord(safe);
  const masked = trace.masked || whatIsMasked(own, safe);
  return { trace: record, asked: askedHash(testCase), masked, exchanges, varies };
}

function whatIsMasked(trace: Trace, safe: Trace): Recording["masked"] {
  if (isDeepStrictEqual(safe, trace)) return undefined;
  return isDeepStrictEqual(withoutResults(safe), withoutResults(trace)) ? "results" : true;
}

/** A masked number leaves a result no longer JSON, which the rules would read differently. So that much stays. */
function withoutResults(trace: Trace): unknown {
  const bare = ({ result, ...call }: Call): unknown => [call, result && typeof unpacked(result.text)];
  return { ...trace, steps: trace.steps.map((step) => ({ ...step, calls: step.calls.map(bare) })) };
}

export function keptTrace({ trace }: Pick<Recording, "trace">, case_id: string, trial: number): Trace {
  const [body] = readOneRun([trace], { file: `The recording of case ${JSON.stringify(case_id)}` });
  return { case_id, trial, ...(body as TraceBody) };
}
