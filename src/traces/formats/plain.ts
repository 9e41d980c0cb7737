import { asFields, asList, type Fields, isFields } from "../../text/json.js";
import { answeredCall, callPart, type Message, type Part, textPart } from "../message.js";
import { listedCall } from "./chat.js";

/** An `output` that is no message: the agent's answer as text or an object, after any calls listed beside it. */
export function plainReply(record: Fields): Message[] | undefined {
  const output = outputOf(record);
  const answer: Message = { role: "assistant", parts: [textPart(output)] };
  const calls = callsBeside(record).map((part): Message => ({ role: "assistant", parts: [part] }));
  const isSilent = output === undefined || output === null || output === "";
  if (output === undefined && calls.length === 0) return undefined;
  return isSilent ? calls : [...calls, answer];
}

/** LangSmith keeps a run's result in `outputs`, beside `inputs`, and under `output` in there if it is no object. */
function outputOf({ output, inputs, outputs, response }: Fields): unknown {
  if (output !== undefined) return output;
  if (typeof response === "string") return response;
  return inputs === undefined ? undefined : (asFields(outputs).output ?? outputs ?? undefined);
}

/** Home-made loggers also list calls as `steps` or `actions`, each with its `tool`, among other things that they did. */
function callsListed({ tool_calls, toolCalls, calls, steps, actions }: Fields): unknown[] {
  const listed = tool_calls ?? toolCalls ?? calls;
  if (listed !== undefined) return asList(listed);
  return asList(steps ?? actions).filter(
    (step) => typeof (asFields(step).tool ?? asFields(step).tool_name) === "string",
  );
}

export function listsCalls(record: Fields): boolean {
  return callsListed(record).some(isFields);
}

function callsBeside(record: Fields): Part[] {
  if (!listsCalls(record)) return asList(record.intermediate_steps).map(intermediateStep);
  return callsListed(record).map(listedCall);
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
