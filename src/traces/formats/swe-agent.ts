import { asFields, asList, asText, type Fields, valueAt } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { conversationBody } from "./conversation.js";

/** A trajectory of SWE-agent, whose actions are shell commands. Each is a call of the command's first word. */
export const sweAgent: TraceFormat = {
  recognises(value) {
    const { trajectory, history, messages } = asFields(value);
    const { action, observation } = asFields(asList(trajectory)[0]);
    if (typeof action !== "string" || observation === undefined || messages !== undefined) return false;
    // With a model that calls functions, the history is an ordinary conversation.
    return !asList(history).some((message) => asList(asFields(message).tool_calls).length > 0);
  },
  read(value, sink) {
    const { trajectory, history, ...others } = asFields(value);
    const told = asList(history).filter((message) => !asFields(message).is_demo);
    const start = told.findIndex((message) => asFields(message).role === "assistant");
    const messages = [...(start === -1 ? told : told.slice(0, start)), ...asList(trajectory).map(asTurn)];
    // The rest of the history repeats the trajectory.
    const record = { ...others, messages };
    sink.trace(conversationBody(record), (path) => valueAt(value, path), record);
  },
};

function asTurn(step: unknown): Fields {
  const { action, observation, thought } = asFields(step);
  const command = asText(action).trim();
  const call = { name: /^\S+/.exec(command)?.[0], args: { command }, result: observation ?? "" };
  return { role: "assistant", content: asText(thought), tool_calls: command === "" ? [] : [call] };
}
