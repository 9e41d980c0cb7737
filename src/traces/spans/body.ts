import type { Place } from "../../domain/case.js";
import type { Step, Unread } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asFields, asList, asName, asText, unpacked, valueAt } from "../../text/json.js";
import { count, list } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { parseOutcome, type TraceBody } from "../format.js";
import { toSteps, withCalledAnswers } from "../messages/steps.js";
import { toolsIn } from "../tools.js";
import { noteUnread } from "../unread.js";
import { asAmount, total, usageFrom } from "../usage.js";
import { rebuildConversation } from "./conversation.js";
import { ownWork } from "./own-work.js";
import { attribute, innermost, type Span, type SpanNode, unflattened } from "./span.js";
import { unreadInSpans } from "./unread.js";

/** Where libraries put the attributes that a user sets. */
const USER_PREFIXES = [
  "",
  "tiergate.",
  "metadata.",
  "ai.telemetry.metadata.",
  "traceloop.association.properties.",
  "langfuse.trace.metadata.",
  "langsmith.metadata.",
];

/** A user's attribute, from the earliest span that has it or else from the resource. */
export function spanField(nodes: SpanNode[], path: string): unknown {
  if (path === "trace_id") return nodes[0]?.traceId;
  for (const holder of [...nodes.map((node) => node.attributes), ...nodes.map((node) => node.resource)]) {
    const found = USER_PREFIXES.map((prefix) => valueAt(holder, prefix + path)).find(
      (value) => value !== undefined && value !== null,
    );
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The trace that spans record, or undefined if they hold none of what was said or done. */
export function spansBody(all: SpanNode[]): TraceBody | undefined {
  const nodes = ownWork(all);
  const unread: Unread[] = [];
  const steps = withCalledAnswers(toSteps(rebuildConversation(nodes, unread), unread));
  const crash = nodes.findLast(({ ancestors, kind }) => ancestors.length === 0 && kind !== "tool")?.error;
  if (!steps.some(hasContent) && (crash === undefined || !nodes.some(isAgentWork))) return undefined;
  const end = nodes.reduce((latest, node) => Math.max(latest, node.end), 0);
  const start = nodes[0]?.start ?? 0;
  // Spans that were exported without their ends took an unknown time, and not none.
  const seconds = end > start ? Math.round(end - start) / 1000 : undefined;
  const usage = usageFrom(summed(nodes, spanTokens), summed(nodes, spanCost), seconds);
  const body: TraceBody = { steps, usage, metadata: { trace_id: nodes[0]?.traceId } };
  const outcome = parseOutcome(spanField(all, "tiergate.outcome"));
  const scenario = spanField(all, "scenario");
  const model = [...nodes.filter(({ kind }) => kind === "model"), ...nodes].map(spanModel).find(Boolean);
  const tools = toolsIn(nodes.flatMap(spanToolLists));
  if (crash !== undefined) body.crash = crash;
  if (outcome !== undefined) body.outcome = outcome;
  if (model !== undefined) body.model = model;
  if (tools !== undefined) body.tools = tools;
  if (scenario !== undefined) body.metadata.scenario = scenario;
  const state = spanField(all, "tiergate.state");
  if (state !== undefined) body.metadata.state = state;
  return noteUnread(body, [...unread, ...unreadInSpans(nodes, steps)]);
}

/** With the capture of content off, a tool's span still has its name, and would read as a call with no arguments. */
function hasContent({ text, calls }: Step): boolean {
  return text !== "" || calls.some(({ args, result }) => asText(args) !== "{}" || Boolean(result?.text));
}

export function isAgentWork({ kind }: SpanNode): boolean {
  return kind !== "other";
}

export function noConversation(spans: Span[], place?: Place): InputError {
  const names = [...new Set(spans.map(({ name }) => JSON.stringify(cut(name, 40))))];
  const problem = `Found ${count(spans.length, "span")} (${list(names, 4)}) with no messages, arguments or results.`;
  const fix = "Record GenAI or OpenInference spans, with the capture of content switched on.";
  return new InputError(problem, fix, place);
}

function summed(nodes: SpanNode[], amountOf: (span: Span) => number | undefined): number | undefined {
  return total(innermost(nodes.filter((node) => amountOf(node) !== undefined)).map(amountOf));
}

function spanTokens(span: Span): number | undefined {
  const amount = (...names: string[]): number | undefined => asAmount(attribute(span, ...names));
  return (
    amount("gen_ai.usage.total_tokens", "llm.token_count.total") ??
    total([
      amount("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
      amount("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
    ])
  );
}

function spanCost(span: Span): number | undefined {
  const amount = (...names: string[]): number | undefined => asAmount(attribute(span, ...names));
  return (
    amount("gen_ai.usage.cost", "llm.cost.total", "operation.cost") ??
    total([amount("gen_ai.usage.input_cost"), amount("gen_ai.usage.output_cost")])
  );
}

function spanModel(span: Span): string | undefined {
  return asName(attribute(span, "gen_ai.response.model", "llm.model_name", "gen_ai.request.model"));
}

function spanToolLists(span: Span): unknown[] {
  const openInference = asList(unflattened(span.attributes, "llm.tools"));
  return [
    attribute(span, "gen_ai.tool.definitions", "ai.prompt.tools"),
    openInference.map((entry) => valueAt(entry, "tool.json_schema")),
    unflattened(span.attributes, "llm.request.functions"),
    asFields(asFields(unpacked(attribute(span, "gcp.vertex.agent.llm_request"))).config).tools,
  ];
}
