import type { Usage } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asFields, asList, asName, type Fields, valueAt } from "../../text/json.js";
import { idFrom } from "../../text/phrases.js";
import type { FieldLookup, TraceFormat } from "../format.js";
import { modelReply } from "../spans/dialects.js";
import { statedOn } from "../spans/exported.js";
import { asAmount, usageFrom } from "../usage.js";
import { conversationBody } from "./conversation.js";

/** promptfoo's `failureReason` for a provider that failed. With any other, `error` only tells of an assertion. */
const PROVIDER_FAILED = 2;

/** A file of promptfoo's results, or one of its rows. promptfoo's own verdict is not taken over. */
export const promptfoo: TraceFormat = {
  recognises: (value) => promptfooRows(value).length > 0,
  read(value, sink) {
    const rows = promptfooRows(value);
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
      // The test and its grading are not the agent's doing.
      const { testCase, vars: _, gradingResult, provider, metadata: copied, ...done } = row;
      sink.trace(conversationBody(asRecord(row, metadata)), field, done);
    }
  },
};

/** The rows of a file of results, or the one row of a line of JSONL. Any other value has none. */
export function promptfooRows(value: unknown): Fields[] {
  const { results } = asFields(value);
  const rows = isRow(value) ? [value] : asList(asFields(results).results ?? results);
  return isRow(rows[0]) ? rows.map(asFields) : [];
}

export function providerFailed({ failureReason, error, gradingResult }: Fields): boolean {
  return failureReason === PROVIDER_FAILED || (Boolean(error) && !gradingResult && !failureReason);
}

/** A reply from promptfoo's cache took no time and cost nothing, which says nothing of the model. */
export function promptfooUsage(row: Fields): Usage {
  const { cached, tokenUsage = row.tokenUsage } = asFields(row.response);
  if (cached || providerFailed(row)) return {};
  const milliseconds = asAmount(row.latencyMs);
  // promptfoo writes 0 for a cost that it does not know.
  const cost = asAmount(row.cost) || undefined;
  return usageFrom(asAmount(asFields(tokenUsage).total), cost, milliseconds && milliseconds / 1000);
}

function isRow(value: unknown): boolean {
  const { success, failureReason, gradingResult, prompt, messages } = asFields(value);
  if (typeof success !== "boolean" || messages !== undefined) return false;
  return (failureReason ?? gradingResult ?? asFields(prompt).raw) !== undefined;
}

function asRecord(row: Fields, metadata: unknown): Fields {
  const response = asFields(row.response);
  const reply = modelReply(response.output);
  const { toolCalls, tool_calls } = asFields(response.metadata);
  return {
    ...statedOn(row, metadata),
    input: asFields(row.prompt).raw ?? row.prompt,
    output: reply ?? response.output ?? null,
    tool_calls: toolCalls ?? tool_calls,
    response_metadata: response.metadata,
    error: response.error ?? (providerFailed(row) ? row.error : undefined),
    usage: promptfooUsage(row),
  };
}
