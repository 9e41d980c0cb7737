import { InputError } from "../../text/errors.js";
import { asFields, asList, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { ASKED_A_MODEL, CHILD_IDS, exportedSpan, statedOn, TRUNCATED } from "../spans/exported.js";
import type { Span } from "../spans/span.js";
import { asAmount } from "../usage.js";

/** A LangSmith run, with its `child_runs` or as one of a flat list. One with no place in a trace is a conversation. */
export const langSmith: TraceFormat = {
  recognises(value) {
    const { run_type, trace_id, dotted_order, parent_run_id, parent_run_ids, child_runs } = asFields(value);
    const place = trace_id ?? dotted_order ?? parent_run_id ?? parent_run_ids ?? asList(child_runs)[0];
    return typeof run_type === "string" && Boolean(place);
  },
  read(value, sink) {
    const run = asFields(value);
    // The current API lists all of a run's ancestors, from the root down.
    const parentId = run.parent_run_id ?? asList(run.parent_run_ids).at(-1) ?? idsInOrder(run).at(-2);
    const spans = withChildren(run, traceIdOf(run, parentId), parentId);
    if (parentId) return sink.spans(spans, {});
    const stated = statedOn(run, metadataOf(run));
    if (spans.length > 1) sink.wholeSpans(spans, stated);
    else sink.spans(spans, stated);
  },
};

/** `dotted_order` has the start and the id of each run, from the root down to this one. */
function idsInOrder({ dotted_order }: Fields): string[] {
  return asText(dotted_order).match(/(?<=Z)[^.]+/g) ?? [];
}

function traceIdOf(run: Fields, parentId: unknown): unknown {
  const first = run.trace_id ?? idsInOrder(run)[0] ?? asList(run.parent_run_ids)[0];
  if (first !== undefined || !parentId) return first ?? run.id;
  throw new InputError('The run has a parent, and no "trace_id".', "Export that field too.");
}

function metadataOf(run: Fields): Fields {
  return { ...asFields(asFields(unpacked(run.extra)).metadata), ...asFields(run.metadata) };
}

function errorOf({ error, error_preview, status }: Fields): string | undefined {
  return asText(error || error_preview) || /^(error|cancelled)$/.exec(asText(status).toLowerCase())?.[0];
}

/** `chain` is what a function gets that was given no type. */
const KINDS = /^(llm|tool|retriever|embedding|prompt|parser)$/;

function withChildren(run: Fields, traceId: unknown, parentId: unknown): Span[] {
  const { child_runs, ...fields } = run;
  const [type, extra, metadata] = [
    asText(run.run_type).toLowerCase(),
    asFields(unpacked(run.extra)),
    metadataOf(run),
  ];
  const isFunction = type === "chain" && (metadata.ls_method === "traceable" || !parentId);
  // A run that was exported before it ended has lost what it went on to give.
  const outputs = unpacked(run.outputs) ?? (/^pending$/i.test(asText(run.status)) ? TRUNCATED : undefined);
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
    error: errorOf(run),
    model: metadata.ls_model_name,
    tokens: asAmount(run.total_tokens) || asAmount(asFields(metadata.usage_metadata).total_tokens),
    cost: asAmount(run.total_cost),
    tools: asFields(extra.invocation_params).tools,
    metadata,
    attributes: {
      "tool_call.id": extra.tool_call_id,
      [ASKED_A_MODEL]: type === "chain" && Boolean(asAmount(run.total_tokens)),
      [CHILD_IDS]: run.child_run_ids ?? run.direct_child_run_ids,
    },
    fields,
  });
  return [span, ...asList(child_runs).flatMap((child) => withChildren(asFields(child), traceId, run.id))];
}
