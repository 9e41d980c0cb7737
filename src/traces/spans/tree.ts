import { InputError } from "../../text/errors.js";
import { asFields, asName, asText, unpacked } from "../../text/json.js";
import { LIMITS } from "../../text/limits.js";
import { attribute, type Span } from "./span.js";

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

function classify(span: Span): SpanNode["kind"] {
  const names = ["openinference.span.kind", "gen_ai.operation.name", "ai.operationId", "traceloop.span.kind"];
  const kind = asText(attribute(span, ...names)).toLowerCase();
  if (/^(tool|execute_tool|ai\.toolcall)$/.test(kind)) return "tool";
  if (/^(agent|invoke_agent)$/.test(kind)) return "agent";
  if (/^(llm|chat|text_completion|generate_content|ai\.\w+\.do(generate|stream))$/.test(kind)) return "model";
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
      return subagentName(span) ?? named ?? asName(attribute(span, "graph.node.id") ?? span.name);
    if (named !== undefined) return named;
  }
  return undefined;
}

/** The Claude Agent SDK calls every sub-agent "Agent", and has its name in the call that started it. */
function subagentName({ ancestors: [parent] }: SpanNode): string | undefined {
  return parent && asName(asFields(unpacked(attribute(parent, "input.value"))).subagent_type);
}
