// What the user got. The program around a model may change what the model said, or never pass it on.

import type { Unread } from "../../domain/trace.js";
import { asFields, unpacked } from "../../text/json.js";
import { messageText } from "../messages/exchange.js";
import { type Message, textPart } from "../messages/parts.js";
import { WHOLE_RUN } from "./exported.js";
import type { Said } from "./said.js";
import { attribute, nearestAgent, type SpanNode } from "./span.js";
import { isAnswer, oneSpaced, plainText, type WholeRun } from "./speakers.js";

/** The run's own output is the answer if a tool ended the run, or if the program changed what the model said. */
export function withAnswer(messages: Message[], run: WholeRun | undefined, unread: Unread[]): Message[] {
  const last = run?.said.reply.at(-1);
  if (messages.length === 0 || !run || !last || !isAnswer(last)) return messages;
  const answered = (answer: Message): Message[] => [
    ...messages,
    { ...answer, agent: nearestAgent(run.span) },
  ];
  const said = messages.at(-1);
  if (!isAnswer(said)) return answered(last);
  const own = [plainText(said), ...textsIn(unpacked(messageText(said)))];
  const isNew = (text: string): boolean => !own.some((each) => each.includes(text));
  if (run.text === undefined) {
    if (mayHoldAnswer(run.data, messages, isNew)) unread.push({ kind: "answer", name: run.span.name });
    return messages;
  }
  if (!isNew(run.text)) return messages;
  // A tracing tool's own field holds what the user got. A plain span's output may be anything.
  if (attribute(run.span, WHOLE_RUN))
    return answered(run.field === undefined ? last : { ...last, parts: [textPart(run.field)] });
  unread.push({ kind: "answer", name: run.span.name });
  return messages;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [oneSpaced(value)];
  return (Array.isArray(value) ? value : Object.values(asFields(value))).flatMap(textsIn);
}

/** Whether data lacks the model's answer, or most of it, and has some other sentence that nobody said. */
function mayHoldAnswer(data: unknown, messages: Message[], isNew: (text: string) => boolean): boolean {
  const texts = textsIn(data);
  const said = plainText(messages.at(-1));
  if (texts.length === 0 || texts.some((text) => text.length > said.length / 2 && said.includes(text)))
    return false;
  const known = new Set(messages.map(plainText));
  return texts.some((text) => /\s|\P{ASCII}/u.test(text) && !known.has(text) && isNew(text));
}

/**
 * Marks a model's replies that the run did not give, such as a classifier's, or a draft that was replaced. That is
 * known only where the run states its answer. A reply that a later prompt repeats was a turn of the conversation.
 */
export function withUnsent(
  messages: Message[],
  run: WholeRun | undefined,
  spoken: [SpanNode, Said][],
): Message[] {
  if (run?.text === undefined || !plainText(messages.at(-1)).includes(run.text)) return messages;
  const repeated = new Set(spoken.flatMap(([, { prompt }]) => prompt.filter(isAnswer).map(plainText)));
  const replies = spoken.flatMap(([{ kind }, { reply }]) => (kind === "model" ? reply : []));
  const unsent = new Set(replies.map(plainText).filter((text) => !repeated.has(text)));
  return messages.map((message, at) =>
    at < messages.length - 1 && isAnswer(message) && unsent.has(plainText(message))
      ? { ...message, unsent: true }
      : message,
  );
}
