import { InputError } from "../../text/errors.js";
import { asFields, asName, asText, type Fields, unpacked, valueAt } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { LIMITS } from "../../text/limits.js";

export interface SpanEvent {
  name: string;
  attributes: Fields;
}

/** One timed piece of a run, whichever exporter wrote it. Its attributes follow OpenTelemetry's conventions. */
export interface Span {
  traceId: string;
  id: string | undefined;
  parentId: string | undefined;
  name: string;
  /** In milliseconds. */
  start: number;
  end: number;
  attributes: Fields;
  resource: Fields;
  events: SpanEvent[];
  error: string | undefined;
}

/** The first of these attributes that the span, or an event that carries its details, has. */
export function attribute(
  { attributes, events }: Pick<Span, "attributes" | "events">,
  ...names: string[]
): unknown {
  const details = events.filter(({ name }) => name.endsWith("operation.details"));
  for (const name of names) {
    const value =
      valueAt(attributes, name) ?? details.find((event) => name in event.attributes)?.attributes[name];
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

type Entry = [path: string[], value: unknown];

/** Rebuilds what was flattened into keys such as `llm.input_messages.0.message.role`. */
export function unflattened(attributes: Fields, prefix: string): unknown {
  const entries = Object.entries(attributes)
    .filter(([key]) => key.startsWith(`${prefix}.`))
    .map(([key, value]): Entry => [key.slice(prefix.length + 1).split(".", LIMITS.nesting), value]);
  return entries.length === 0 ? valueAt(attributes, prefix) : built(entries);
}

function built(entries: Entry[]): unknown {
  const leaf = entries.find(([path]) => path.length === 0);
  if (leaf) return leaf[1];
  const fields = [...groupBy(entries, ([[key]]) => key as string)].map(
    ([key, inner]) => [key, built(inner.map(([path, value]) => [path.slice(1), value]))] as const,
  );
  if (!fields.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(fields);
  return fields.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value);
}

/** A span in its trace. */
export interface SpanNode extends Span {
  kind: "model" | "tool" | "agent" | "other";
  /** From its parent outward. */
  ancestors: SpanNode[];
}

/** The spans of one trace in the order that they began, each once. */
export function buildTree(spans: Span[]): SpanNode[] {
  const byId = new Map<unknown, SpanNode>();
  for (const span of spans) {
    const key = span.id === undefined ? span : `${span.traceId} ${span.id}`;
    byId.set(key, { ...span, kind: classify(span), ancestors: [] });
  }
  const parentOf = (node: SpanNode): SpanNode | undefined => byId.get(`${node.traceId} ${node.parentId}`);
  for (const node of byId.values()) {
    for (let parent = parentOf(node); parent; parent = parentOf(parent)) {
      if (node.ancestors.push(parent) <= LIMITS.nesting) continue;
      const problem = `The spans form a loop, or nest over ${LIMITS.nesting} levels deep.`;
      throw new InputError(problem, "Check their ids and their parents' ids.");
    }
  }
  return [...byId.values()].sort((a, b) => a.start - b.start || a.ancestors.length - b.ancestors.length);
}

/** The kind that a span says it is, in lower case, or "". */
export function statedKind(span: Pick<Span, "attributes" | "events">): string {
  const names = ["openinference.span.kind", "gen_ai.operation.name", "ai.operationId", "traceloop.span.kind"];
  return asText(attribute(span, ...names)).toLowerCase();
}

export function classify(span: Pick<Span, "attributes" | "events">): SpanNode["kind"] {
  const kind = statedKind(span);
  // Older instrumentations record a request for embeddings as they do one to a chat model.
  const request = attribute(span, "llm.request.type", "llm.model_name", "gen_ai.request.model");
  if (/^(llm)?$/.test(kind) && /embed|rerank|moderation/i.test(asText(request))) return "other";
  if (/^(tool|execute_tool|ai\.toolcall)$/.test(kind)) return "tool";
  if (/^(agent|invoke_agent)$/.test(kind)) return "agent";
  if (/^(llm|call_llm|chat|text_completion|generate_content|ai\.\w+\.do(generate|stream))$/.test(kind))
    return "model";
  if (kind !== "") return "other";
  if (attribute(span, "gen_ai.tool.name") !== undefined) return "tool";
  const isModel =
    attribute(span, "gen_ai.request.model", "gen_ai.input.messages", "llm.model_name") !== undefined;
  return isModel ? "model" : "other";
}

/**
 * The nodes that have none of the others inside them. Outer ones repeat a request or sum its usage, and would
 * count it twice. A span inside a tool is a request of its own, so it does not hide those outside the tool.
 */
export function innermost(nodes: SpanNode[]): SpanNode[] {
  const outer = new Set(
    nodes.flatMap(({ ancestors }) => {
      const tool = ancestors.findIndex(({ kind }) => kind === "tool");
      return tool === -1 ? ancestors : ancestors.slice(0, tool);
    }),
  );
  return nodes.filter((node) => !outer.has(node));
}

/** The name of the nearest agent around a span. */
export function nearestAgent(node: SpanNode): string | undefined {
  for (const span of [node, ...node.ancestors]) {
    const named = asName(attribute(span, "gen_ai.agent.name", "agent.name"));
    if (span.kind === "agent")
      return subagentName(span) ?? named ?? asName(attribute(span, "graph.node.id") ?? agentInName(span));
    if (named !== undefined) return named;
  }
  return undefined;
}

/** ADK and the GenAI convention put words around the name. CrewAI names a method, and an agent goes by its role. */
function agentInName(span: SpanNode): string {
  const [, inBrackets, invoked, crewed] =
    /^(?:agent_run \[(.+)\]|invoke_agent (.+)|(.+)\._execute_core)$/.exec(span.name) ?? [];
  if (crewed === undefined) return inBrackets ?? invoked ?? span.name;
  const agentIn = (key: string): unknown => valueAt(attribute(span, key), "agent");
  const printed = /\brole=(['"])(.+?)\1/.exec(asText(agentIn("input.value")))?.[2]?.replaceAll("\\n", " ");
  return (asName(agentIn("output.value")) ?? printed ?? crewed).trim();
}

/** The Claude Agent SDK calls every sub-agent "Agent", and has its name in the call that started it. */
function subagentName({ ancestors: [parent] }: SpanNode): string | undefined {
  return parent && asName(asFields(unpacked(attribute(parent, "input.value"))).subagent_type);
}

/** Exporters give nanoseconds, microseconds, milliseconds, seconds, a pair of seconds and nanoseconds, or a date. */
export function readTime(value: unknown): number {
  if (Array.isArray(value)) return Number(asText(value[0])) * 1e3 + Number(asText(value[1])) / 1e6 || 0;
  const text = asText(value);
  const time = Number(text);
  // Exporters that leave out the time zone mean UTC.
  const date = /[T ]\d\d:\d\d:[\d.]+$/.test(text) ? `${text}Z` : text;
  if (Number.isNaN(time)) return Date.parse(date) + Number(`0.${/\.\d{3}(\d+)/.exec(text)?.[1] ?? 0}`) || 0;
  if (!Number.isFinite(time)) return 0;
  if (time > 1e17) return time / 1e6;
  if (time > 1e14) return time / 1e3;
  return time > 1e11 ? time : time * 1e3;
}
