import { answeredCall, callPart, type Message, type Part, textPart } from "../message.js";
import { asFields, asList, type Fields, isFields } from "../shape.js";
import { isFlagged, listedCall } from "./chat.js";

/** An `output` that is no message: the agent's answer as text or an object, after any calls listed beside it. */
export function plainReply(record: Fields): Message[] | undefined {
  const output =
    record.output === undefined && typeof record.response === "string" ? record.response : record.output;
  const answer: Message = { role: "assistant", parts: [textPart(output)] };
  const calls = callsBeside(record).map((part): Message => ({ role: "assistant", parts: [part] }));
  const isSilent = output === undefined || output === null || output === "";
  if (output === undefined && calls.length === 0) return undefined;
  return isSilent ? calls : [...calls, answer];
}

export function listsCalls(record: Fields): boolean {
  return asList(record.tool_calls ?? record.toolCalls ?? record.calls).some(isFields);
}

function callsBeside(record: Fields): Part[] {
  if (!listsCalls(record)) return asList(record.intermediate_steps).map(intermediateStep);
  return asList(record.tool_calls ?? record.toolCalls ?? record.calls).map((call) => {
    const fields = asFields(call);
    const result = fields.result ?? fields.output ?? fields.error ?? undefined;
    return result === undefined
      ? listedCall(call)
      : answeredCall(listedCall(call), result, isFlagged(fields));
  });
}

/** LangChain's AgentExecutor gives pairs of an action and what came of it. */
function intermediateStep(step: unknown): Part {
  const [given, observation] = Array.isArray(step)
    ? step
    : [asFields(step).action, asFields(step).observation];
  const action = asFields(asFields(given).kwargs ?? given);
  const input = action.tool_input ?? action.toolInput;
  return answeredCall(
    callPart(undefined, action.tool, isFields(input) ? input : { input }),
    observation,
    false,
  );
}
