import { InputError } from "../errors.js";
import { isKnownPart } from "./content.js";
import { isVercelStep, vercelStep } from "./formats/vercel.js";
import { type Message, textPart } from "./message.js";
import { isMessage, readMessages } from "./messages.js";
import { asFields, asList, describeShape, type Fields, isFields, unpacked } from "./shape.js";

/**
 * The conversation in a record: its `messages`, a request with its response, or an input with its output.
 * Undefined if the record holds none of these.
 */
export function conversationIn(record: Fields): Message[] | undefined {
  const reply = replyIn(record) ?? plainReply(record);
  if (record.messages !== undefined && record.messages !== null) {
    return joined([...systemIn(record), ...readMessages(messageList(record.messages))], reply ?? []);
  }
  const asked = record.request ?? record.input ?? record.inputs ?? record.contents ?? record.prompt;
  if (reply === undefined && !holdsMessages(asked)) return undefined;
  const own = isFields(record.response) && systemIn(record).length === 0 ? record.response : record;
  return joined([...(record.request ? [] : systemIn(own)), ...promptIn(asked)], reply ?? []);
}

function messageList(messages: unknown): unknown[] {
  const found = unpacked(messages);
  if (Array.isArray(found)) return found;
  throw new InputError(
    `"messages" is not a list: found ${describeShape(found)}.`,
    "Make it a list of messages.",
  );
}

/** A message or a list of them. LangChain's callbacks wrap that list in another. */
function asMessages(value: unknown): unknown[] | undefined {
  if (!Array.isArray(value)) return isMessage(value) ? [value] : undefined;
  if (value.some(isMessage)) return value;
  return value.length === 1 && Array.isArray(value[0]) ? asMessages(value[0]) : undefined;
}

/** A request without its response is a conversation only if the agent speaks in it, or it is all messages. */
function holdsMessages(asked: unknown): boolean {
  const { messages, input, contents } = asFields(asked);
  return asMessages(messages ?? input ?? contents ?? asked) !== undefined;
}

function systemIn(request: Fields): Message[] {
  const given =
    request.system ?? request.instructions ?? request.system_instruction ?? request.systemInstruction;
  const content = asFields(given).parts ?? given;
  const isPrompt = typeof content === "string" ? content !== "" : asList(content).some(isFields);
  return isPrompt ? readMessages([{ role: "system", content }]) : [];
}

/** What a model or an agent was asked: messages, a request that holds them, or any other value as the user's. */
export function promptIn(asked: unknown): Message[] {
  if (asked === undefined || asked === null) return [];
  const value = unpacked(asked);
  const messages = asMessages(value);
  if (messages) return readMessages(messages);
  const request = asFields(value);
  const inner = request.messages ?? request.contents ?? request.input ?? request.prompt;
  if (inner === undefined) return [{ role: "user", parts: [textPart(asked)] }];
  return [...systemIn({ ...asFields(request.config), ...request }), ...promptIn(inner)];
}

/** The messages in a model's response or a framework's result, or undefined if it is neither. */
export function replyIn(record: Fields): Message[] | undefined {
  const found =
    ownReply(record) ?? innerReply(record.response) ?? innerReply(record.output ?? record.outputs);
  return found && readMessages(found);
}

function ownReply(record: Fields): unknown[] | undefined {
  const { choices, candidates, generations, steps, content, role } = record;
  if (choices) return asMessages({ role: "assistant", ...asFields(asFields(asList(choices)[0]).message) });
  if (candidates) return asMessages(asFields(asList(candidates)[0]).content);
  if (generations) return asMessages(asFields(asList(generations).flat()[0]).message);
  if (asList(steps).some(isVercelStep) && !asFields(record.response).messages)
    return asList(steps).map(vercelStep);
  if (role === "assistant" && isMessage(record)) return [record];
  const isLastStep = isVercelStep(record) || asList(content).some(isKnownPart);
  return isLastStep && !asFields(record.response).messages ? [vercelStep(record)] : undefined;
}

function innerReply(value: unknown): unknown[] | undefined {
  const messages = asMessages(value);
  if (messages || !isFields(value)) return messages;
  const inner = value.messages ?? value.response ?? value.output ?? value.body;
  return ownReply(value) ?? innerReply(inner ?? (isMessage(value.message) ? value.message : undefined));
}

/** `output` that is no message is the agent's answer, as text or as an object. */
function plainReply(record: Fields): Message[] | undefined {
  if (record.output === undefined || (record.output === null && record.messages)) return undefined;
  return [{ role: "assistant", parts: [textPart(record.output)] }];
}

export function textOf(message: Message | undefined): string {
  return (message?.parts ?? []).flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n");
}

function isSpoken(message: Message): boolean {
  return message.role === "user" && message.parts.some((part) => part.kind === "text");
}

/** Prompt, then reply, with nothing twice: LangGraph's reply repeats the prompt, and `output` the last message. */
export function joined(prompt: Message[], reply: Message[]): Message[] {
  if (reply.length === 0) return prompt;
  if (reply.some(isSpoken)) {
    const hasSystem = reply.some(({ role }) => role === "system");
    const first = textOf(reply.find(isSpoken));
    const echoed = prompt.findIndex((message) => isSpoken(message) && textOf(message) === first);
    const before = echoed === -1 ? prompt.filter(({ role }) => role === "system") : prompt.slice(0, echoed);
    return [...(hasSystem ? [] : before), ...reply];
  }
  const last = prompt.at(-1);
  const answer = textOf(reply.at(-1)).trim();
  const isRepeat = last?.role === "assistant" && answer !== "" && textOf(last).trim() === answer;
  return isRepeat ? prompt : [...prompt, ...reply];
}

export function holdsConversation(record: Fields): boolean {
  if (Array.isArray(record.messages) || record.output !== undefined) return true;
  return (ownReply(record) ?? innerReply(record.response ?? record.outputs)) !== undefined;
}
