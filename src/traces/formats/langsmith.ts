import { InputError } from "../../text/errors.js";
import { asFields, asList, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { CHILD_IDS, exportedSpan, statedOn } from "../spans/exported.js";
import type { Span } from "../spans/span.js";
import { asAmount } from "../usage.js";

/** A LangSmith run, with its `child_runs` or as one of a flat list. One with no place in a trace is a conversation. */
export const langSmith: TraceFormat = {
  recognises(value) {
    const { run_type, trace_id, dotted_order, parent_run_id, child_runs } = asFields(value);
    return (
      typeof run_type === "string" &&
      Boolean(trace_id ?? dotted_order ?? parent_run_id ?? asList(child_runs)[0])
    );
  },
  read(value, sink) {
    const run = asFields(value);
    const spans = withChildren(run, traceIdOf(run), run.parent_run_id);
    if (run.parent_run_id) return sink.spans(spans, {});
    const stated = statedOn(run, metadataOf(run));
    if (spans.length > 1) sink.wholeSpans(spans, stated);
    else sink.spans(spans, stated);
  },
};

function traceIdOf({ id, trace_id, dotted_order, parent_run_id }: Fields): unknown {
  const first = trace_id ?? /^[^.Z]*Z([^.]+)/.exec(asText(dotted_order))?.[1];
  if (first !== undefined || !parent_run_id) return first ?? id;
  throw new InputError('The run has a parent, and no "trace_id".', "Export that field too.");
}

function metadataOf(run: Fields): Fields {
  return { ...asFields(asFields(unpacked(run.extra)).metadata), ...asFields(run.metadata) };
}

/** `chain` is what a function gets that was given no type. */
const KINDS = /^(llm|tool|retriever|embedding|prompt|parser)$/;

function withChildren(run: Fields, traceId: unknown, parentId: unknown): Span[] {
  const { child_runs, ...fields } = run;
  const [type, extra, metadata] = [asText(run.run_type), asFields(unpacked(run.extra)), metadataOf(run)];
  const isFunction = type === "chain" && (metadata.ls_method === "traceable" || !parentId);
  const outputs = unpacked(run.outputs);
  const { output, ...others } = asFields(outputs);
  const span = exportedSpan({
    traceId,
    id: run.id,
    parentId,
    name: run.name,
    start: run.start_time,
    end: run.end_time,
    kind: KINDS.test(type) ? type.toUpperCase() : isFunction ? undefined : "CHAIN",
    input: unpacked(run.inputs),
    // A result that is no object is wrapped in one, and a run that failed has an empty one.
    output: isFields(outputs) && Object.keys(others).length === 0 ? output : outputs,
    error: run.error ? asText(run.error) : run.status === "error" ? "error" : undefined,
    model: metadata.ls_model_name,
    tokens: asAmount(run.total_tokens) || asAmount(asFields(metadata.usage_metadata).total_tokens),
    cost: asAmount(run.total_cost),
    tools: asFields(extra.invocation_params).tools,
    metadata,
    attributes: {
      "tool_call.id": extra.tool_call_id,
      [CHILD_IDS]: run.child_run_ids ?? run.direct_child_run_ids,
    },
    fields,
  });
  return [span, ...asList(child_runs).flatMap((child) => withChildren(asFields(child), traceId, run.id))];
}
