import type { Call, Step, Trace } from "../../domain/trace.js";
import { exactJson } from "../../text/long-integers.js";
import type { Mask } from "../../text/mask.js";
import { cut, oneLine } from "../../text/safe.js";
import { afterLeadingReasoning } from "../rules/reasoning.js";

/** One message, call or result of a trace, masked. */
export interface Passage {
  /** Its place in the trace, from 1. */
  number: number;
  kind: "system" | "user" | "assistant" | "call" | "result" | "error result" | "crash";
  text: string;
  agent?: string;
}

type Part = Pick<Passage, "kind" | "text" | "agent">;

/** All that a judge may see of a trace. Its `outcome` and its metadata are not among it. */
export function toPassages(trace: Trace, input: unknown, mask: Mask): Passage[] {
  const parts = trace.steps.flatMap(stepParts);
  if (!parts.some(({ kind }) => kind === "user")) {
    const afterSystem = parts.findLastIndex(({ kind }, at) => kind === "system" && at === 0) + 1;
    parts.splice(afterSystem, 0, { kind: "user", text: written(input) });
  }
  if (trace.crash) parts.push({ kind: "crash", text: trace.crash });
  return parts.map(({ kind, text, agent }, at) => ({
    number: at + 1,
    kind,
    text: mask(text),
    agent: agent && mask(agent),
  }));
}

function stepParts({ role, text: whole, calls, agent }: Step): Part[] {
  const text = role === "assistant" ? afterLeadingReasoning(whole) : whole;
  const said: Part[] = text.trim() === "" ? [] : [{ kind: role === "tool" ? "result" : role, text, agent }];
  return [...said, ...calls.flatMap((call) => callParts(call, agent))];
}

function callParts({ name, args, result }: Call, agent: string | undefined): Part[] {
  const call: Part = { kind: "call", text: `${name}(${written(args)})`, agent };
  if (!result) return [call];
  return [call, { kind: result.is_error ? "error result" : "result", text: result.text, agent }];
}

function written(value: unknown): string {
  return typeof value === "string" ? value : (exactJson(value) ?? "");
}

/** The line above a passage. The tag is nowhere in the trace, so the trace cannot forge one. */
export function heading({ number, kind, agent }: Passage, tag: string): string {
  return `[${tag} ${number} ${kind}${agent ? `, agent ${cut(oneLine(agent), 60).replaceAll("]", ")")}` : ""}]`;
}

export function isAgents({ kind }: Passage): boolean {
  return kind === "assistant" || kind === "call";
}

/** The user's request and the agent's final answer. */
export function requestAndAnswer(passages: Passage[]): Passage[] {
  const request = passages.find(({ kind }) => kind === "user");
  const answer = passages.findLast(({ kind }) => kind === "assistant");
  return [request, answer].filter((passage) => passage !== undefined);
}
