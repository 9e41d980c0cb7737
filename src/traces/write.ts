import type { Call, Step, Trace } from "../domain/trace.js";
import { fingerprint } from "../text/fingerprint.js";
import type { Fields } from "../text/json.js";
import { exactJson } from "../text/long-integers.js";
import { type Mask, maskDeep } from "../text/mask.js";

/** The trace as a line of a traces file, in OpenAI chat messages. It reads back as the same trace. */
export function toChatRecord(trace: Trace): Record<string, unknown> {
  const { case_id, trial, crash, outcome, state, usage, model, tools, unread } = trace;
  const metadata =
    state === undefined || "state" in trace.metadata ? trace.metadata : { ...trace.metadata, state };
  const record = {
    case_id,
    trial,
    messages: toChatMessages(trace.steps),
    crash,
    outcome,
    usage: Object.keys(usage).length > 0 ? usage : undefined,
    model,
    tools: tools?.map((tool) => ({ type: "function", function: tool })),
    metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    tiergate_unread: unread,
    tiergate_mentions: trace.mentions,
    tiergate_turn_limit: trace.turn_limit,
    tiergate_ending: trace.ending,
  };
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));
}

export function toChatMessages(steps: readonly Step[]): Fields[] {
  return steps.flatMap(({ role, text, calls, agent, unsent }, turn): Fields[] => {
    // An id that no call has keeps a stray result from being paired with a call that was never answered.
    if (role === "tool") return [{ role, tool_call_id: `stray_${turn}`, content: text }];
    const message: Fields = agent === undefined ? { role, content: text } : { role, content: text, agent };
    if (unsent) message.tiergate_unsent = true;
    if (calls.length === 0) return [message];
    const idOf = (index: number): string => `call_${turn}_${index}`;
    message.tool_calls = calls.map((call, index) => chatCall(call, idOf(index)));
    return [message, ...calls.flatMap((call, index) => chatResult(call, idOf(index)))];
  });
}

function chatCall({ name, args, args_error }: Call, id: string): Fields {
  const written = args_error === undefined ? exactJson(args) : args;
  return { id, type: "function", function: { name, arguments: written } };
}

function chatResult({ result }: Call, id: string): Fields[] {
  if (result === undefined) return [];
  const message = { role: "tool", tool_call_id: id, content: result.text };
  return [result.is_error ? { ...message, is_error: true } : message];
}

/** Identifies what the agent said and called, whatever its prompt was and whatever its tools gave. */
export function answerHash({ case_id, steps }: Trace, mask: Mask): string {
  const own = steps
    .filter(({ role }) => role === "assistant")
    .map((step) => ({ ...step, calls: step.calls.map(({ result, ...call }) => call) }));
  return traceHash({ case_id, steps: own }, mask);
}

/**
 * Identifies a trace by what happened in it, whatever its format, file or trial number. Keys are masked
 * first, so that a new key does not change the hash.
 */
export function traceHash(trace: Pick<Trace, "case_id" | "steps">, mask: Mask): string {
  // Stored labels are tied to these fields, so a new one must not enter the hash.
  const steps = trace.steps.map(({ role, text, calls, agent }) => ({
    role,
    text,
    calls: calls.map(({ name, args, args_error, result }) => ({
      name,
      args: args ?? {},
      args_error,
      result,
    })),
    agent,
  }));
  return fingerprint([trace.case_id, maskDeep(steps, mask)]);
}
