import { asFields, asList, asText, type Fields, valueAt } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { statedOn } from "../spans/exported.js";
import { readTime } from "../spans/span.js";
import { conversationBody } from "./conversation.js";

/** A session of Google's ADK, or a bare list of its events. Keys are in snake case or in camel case. */
export const adkSession: TraceFormat = {
  recognises: (value) => asFields(value).messages === undefined && eventsIn(value).some(isEvent),
  read(value, sink) {
    const session = asFields(value);
    // A partial event is a piece of a stream, and a later event has all of its text.
    const events = withoutOwnRequests(
      eventsIn(value)
        .map(asFields)
        .filter(({ partial }) => partial !== true),
    );
    const body = conversationBody({
      ...statedOn(session, session.state),
      messages: withOutputs(events).flatMap(asMessage),
    });
    const record = { ...session, events: events.map(({ output, ...others }) => others) };
    const [first, last] = [asFields(events[0]), asFields(events.at(-1))];
    const seconds = Math.round(readTime(last.timestamp) - readTime(first.timestamp)) / 1000;
    if (seconds > 0) body.usage.seconds = seconds;
    const error = last.error_message ?? last.errorMessage ?? last.error_code ?? last.errorCode;
    if (error && asMessage(last).length === 0) body.crash ??= asText(error);
    sink.trace(body, (path) => valueAt(session, path) ?? valueAt(session.state, path), record);
  },
};

function eventsIn(value: unknown): unknown[] {
  return asList(asFields(value).events ?? value);
}

function isEvent(value: unknown): boolean {
  const { author, invocation_id, invocationId, content } = asFields(value);
  return (
    typeof author === "string" && (invocation_id ?? invocationId ?? asFields(content).parts) !== undefined
  );
}

function responseIn(part: unknown): Fields {
  return asFields(asFields(part).function_response ?? asFields(part).functionResponse);
}

/**
 * ADK itself asks the user to confirm a call or to sign in, in the shape of a call. The agent's call fails for the
 * time being, and gets a second result once the user has answered.
 */
function withoutOwnRequests(events: Fields[]): Fields[] {
  const responses = events.flatMap(partsIn).map(responseIn);
  const latest = new Map(responses.map((response) => [response.id, response]));
  const isKept = (part: Fields): boolean => {
    const response = responseIn(part);
    const { name } = asFields(part.function_call ?? part.functionCall ?? response);
    const isWaiting = /^This tool call requires confirmation/.test(asText(asFields(response.response).error));
    return !/^adk_request_/.test(asText(name)) && !(isWaiting && latest.get(response.id) !== response);
  };
  return events.map((event) => ({
    ...event,
    content: { ...asFields(event.content), parts: partsIn(event).filter(isKept) },
  }));
}

/**
 * A workflow's nodes pass on an `output`. If the last word before the user's next turn is one, that is the answer.
 * Any earlier one went to another node, and so did a model's text that the answer replaced.
 */
function withOutputs(events: Fields[]): Fields[] {
  const turns: Fields[][] = [];
  for (const event of events) {
    if (event.author === "user" || turns.length === 0) turns.push([]);
    turns.at(-1)?.push(event);
  }
  return turns.flatMap((turn) => {
    const last = turn.findLast((event) => asText(event.output) !== "" || textIn(event) !== "");
    const answer = asText(last?.output);
    const { message_as_output, messageAsOutput } = asFields(last?.node_info ?? last?.nodeInfo);
    const said = turn.map(textIn).findLast(Boolean);
    if (answer === "" || answer === said || (message_as_output ?? messageAsOutput)) return turn;
    const isDraft = (event: Fields): boolean => event !== last && !answer.includes(textIn(event));
    return [
      ...turn.map((event) => ({ ...event, isDraft: isDraft(event) })),
      { author: last?.author, content: { parts: [{ text: answer }] } },
    ];
  });
}

function textIn(event: Fields): string {
  return partsIn(event)
    .map(({ text, thought }) => (thought ? "" : asText(text)))
    .join("");
}

function partsIn({ content }: Fields): Fields[] {
  return asList(asFields(content).parts).map(asFields);
}

/** An event that only changes the session's state is no message. */
function asMessage(event: Fields): Fields[] {
  const { role, parts } = asFields(event.content);
  if (asList(parts).length === 0) return [];
  if (event.author === "user" || role === "user") return [{ role: "user", parts }];
  const usage = event.usage_metadata ?? event.usageMetadata;
  const model = event.model_version ?? event.modelVersion;
  return [{ role: "model", parts, agent: event.author, usage, model, tiergate_unsent: event.isDraft }];
}
