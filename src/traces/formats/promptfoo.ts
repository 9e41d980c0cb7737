import { InputError } from "../../text/errors.js";
import { asFields, asList, asName, type Fields, valueAt } from "../../text/json.js";
import { idFrom } from "../../text/phrases.js";
import type { FieldLookup, TraceFormat } from "../format.js";
import { modelReply } from "../spans/dialects.js";
import { statedOn } from "../spans/exported.js";
import { conversationBody } from "./conversation.js";

/** promptfoo's `failureReason` for a provider that failed. With any other, `error` only tells of an assertion. */
const PROVIDER_FAILED = 2;

/** A file of promptfoo's results, or one of its rows. promptfoo's own verdict is not taken over. */
export const promptfoo: TraceFormat = {
  recognises: (value) => isRow(value) || isRow(rowsIn(value)[0]),
  read(value, sink) {
    const rows = (isRow(value) ? [value] : rowsIn(value)).map(asFields);
    if (new Set(rows.map(({ promptIdx }) => promptIdx)).size > 1) {
      const problem =
        "These results are of several prompts or providers, which would count as trials of one agent.";
      throw new InputError(problem, "Run promptfoo with one of each.");
    }
    for (const row of rows) {
      const { vars = row.vars, metadata, description } = asFields(row.testCase);
      // `init --from` gives a described test the same id.
      const name = asName(description ?? row.description);
      const holders = [row, row.metadata, metadata, vars, { case_id: name && idFrom(name, 10) }];
      const field: FieldLookup = (path) =>
        holders.map((each) => valueAt(each, path)).find((found) => found !== undefined);
      sink.trace(conversationBody(asRecord(row, metadata)), field);
    }
  },
};

function rowsIn(value: unknown): unknown[] {
  const { results } = asFields(value);
  return asList(asFields(results).results ?? results);
}

function isRow(value: unknown): boolean {
  const { success, failureReason, gradingResult, prompt, messages } = asFields(value);
  if (typeof success !== "boolean" || messages !== undefined) return false;
  return (failureReason ?? gradingResult ?? asFields(prompt).raw) !== undefined;
}

function asRecord(row: Fields, metadata: unknown): Fields {
  const response = asFields(row.response);
  const hasFailed =
    row.failureReason === PROVIDER_FAILED || (response.output === undefined && !row.gradingResult);
  const reply = modelReply(response.output);
  const { toolCalls, tool_calls } = asFields(response.metadata);
  return {
    ...statedOn(row, metadata),
    input: asFields(row.prompt).raw ?? row.prompt,
    output: reply ?? response.output ?? null,
    tool_calls: toolCalls ?? tool_calls,
    response_metadata: response.metadata,
    error: response.error ?? (hasFailed ? row.error : undefined),
    usage: { tokens: asFields(response.tokenUsage).total, cost: row.cost || undefined },
    latency_ms: row.latencyMs,
  };
}
