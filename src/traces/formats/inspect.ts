import type { Place } from "../../domain/case.js";
import type { Usage } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { asFields, asList, asText, type Fields, isFields, valueAt } from "../../text/json.js";
import { exactValue, keepDigits } from "../../text/long-integers.js";
import { type FieldLookup, OWN_TRIAL, type TraceFormat } from "../format.js";
import { messageText } from "../messages/exchange.js";
import { readMessages } from "../messages/read.js";
import { statedOn } from "../spans/exported.js";
import { asAmount, total, usageFrom } from "../usage.js";
import { conversationBody } from "./conversation.js";

/** A JSON log of Inspect, or one of its samples. A sample is a case, and its epochs are the trials. */
export const inspectLog: TraceFormat = {
  recognises(value) {
    const record = asFields(value);
    return asFields(record.eval).task !== undefined || isSample(record);
  },
  read(value, sink) {
    const log = asFields(value);
    for (const sample of inspectSamples(log)) {
      const own = { case_id: sampleId(sample), [OWN_TRIAL]: Number(sample.epoch) - 1 };
      const holders = [sample, sample.metadata, log, own];
      const field: FieldLookup = (path) =>
        holders.map((each) => valueAt(each, path)).find((found) => found !== undefined);
      const record = asRecord(sample, log);
      // The events repeat the messages, but for the calls that `asRecord` adds. The metadata is the task's.
      const { events, transcript, attachments, output, metadata, store, ...others } = sample;
      sink.trace(conversationBody(record), field, { ...others, messages: record.messages });
    }
  },
};

export function inspectSamples(log: Fields, place?: Place): Fields[] {
  const samples = isSample(log) ? [log] : asList(log.samples).map(asFields);
  if (samples.length > 0) return samples;
  throw new InputError(
    "This Inspect log has no samples.",
    "Run the task again without --no-log-samples.",
    place,
  );
}

export function sampleId(sample: Fields): string {
  return asText(exactValue(sample, "id"));
}

function isSample({ epoch, id, messages, target }: Fields): boolean {
  return typeof epoch === "number" && id !== undefined && target !== undefined && Array.isArray(messages);
}

function asRecord(sample: Fields, log: Fields): Fields {
  const transcript = asFields(sample.transcript);
  const texts = asFields(sample.attachments ?? transcript.content);
  const messages = asList(resolved(sample.messages, texts)).map(asFields).map(withErrorText);
  const events = ownEvents(asList(sample.events ?? transcript.events));
  const ran = events.filter(({ event }) => event === "tool").map((event) => asFields(resolved(event, texts)));
  const { model, choices, completion } = asFields(sample.output);
  const answer = resolved(completion || asFields(asFields(asList(choices)[0]).message).content, texts);
  const isSaid = messages.some(
    ({ role, content }) => role === "assistant" && asText(content).includes(asText(answer)),
  );
  return {
    ...statedOn(sample, { ...asFields(sample.metadata), scores: sample.scores }),
    messages: withOtherCalls(messages, ran),
    // An agent that ends by calling `submit` has its answer only in the output.
    output: typeof answer === "string" && !isSaid && !endsWith(messages, answer) ? answer : undefined,
    error: sample.error,
    model: model || asFields(log.eval).model,
    tools: events.flatMap(({ event, tools }) => (event === "model" ? asList(resolved(tools, texts)) : [])),
    usage: inspectUsage(sample),
  };
}

/** What all of a sample's models used. A cost that leaves out one of them is unknown. */
export function inspectUsage({ model_usage, output, total_time }: Fields): Usage {
  const models = Object.values(asFields(model_usage)).map(asFields);
  const sum = (key: string): number | undefined => {
    const amounts = models.map((each) => asAmount(each[key]));
    return amounts.includes(undefined) ? undefined : total(amounts);
  };
  const tokens = sum("total_tokens") ?? asAmount(valueAt(output, "usage.total_tokens"));
  return usageFrom(tokens, sum("total_cost"), asAmount(total_time));
}

/** Whether the answer is the text of the last reply's parts. */
function endsWith(messages: Fields[], answer: string): boolean {
  const last = messages.findLast(({ role }) => role === "assistant");
  return last !== undefined && messageText(readMessages([last])[0]).includes(answer);
}

/** Inspect stores a long text once, and puts a link to it in its place. */
function resolved(value: unknown, texts: Fields): unknown {
  if (typeof value === "string")
    return texts[/^(?:attachment|tc):\/\/(\w+)$/.exec(value)?.[1] ?? ""] ?? value;
  if (Array.isArray(value)) return value.map((item) => resolved(item, texts));
  if (!isFields(value)) return value;
  const changed = Object.entries(value).map(([key, inner]) => [key, resolved(inner, texts)] as const);
  return changed.every(([key, inner]) => inner === value[key])
    ? value
    : keepDigits(Object.fromEntries(changed), value);
}

/** A failed call has empty content, and the model is shown the error's message. */
function withErrorText(message: Fields): Fields {
  if (message.role !== "tool") return message;
  return { ...message, name: message.function, content: message.content || asFields(message.error).message };
}

/** The events before the scorers began, with those that older logs nest in a tool's event. */
function ownEvents(events: unknown[]): Fields[] {
  const all = events.map(asFields);
  const scoring = all.findIndex(({ type }) => type === "scorer" || type === "scorers");
  return all
    .slice(0, scoring === -1 ? undefined : scoring)
    .flatMap((event) => [event, ...ownEvents(asList(event.events))]);
}

/**
 * Adds the calls that ran and are not in the messages, such as a sub-agent's. Each goes before the next call that
 * is there, or else before the answer. Inspect takes `submit` out of the messages, since it is only the answer.
 */
function withOtherCalls(messages: Fields[], ran: Fields[]): Fields[] {
  const places = new Map(
    messages.flatMap(({ tool_calls }, at) => asList(tool_calls).map((call) => [asFields(call).id, at])),
  );
  const before = new Map<number, Fields[]>();
  let next =
    messages.at(-1)?.role === "assistant" && !messages.at(-1)?.tool_calls
      ? messages.length - 1
      : messages.length;
  for (const { id, function: name, arguments: args, result, error } of ran.toReversed()) {
    next = places.get(id) ?? next;
    if (places.has(id) || name === "submit") continue;
    const call = { name, args, result: result || (asFields(error).message ?? ""), error };
    before.set(next, [{ role: "assistant", tool_calls: [call] }, ...(before.get(next) ?? [])]);
  }
  return [
    ...messages.flatMap((message, at) => [...(before.get(at) ?? []), message]),
    ...(before.get(messages.length) ?? []),
  ];
}
