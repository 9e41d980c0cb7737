import { asFields, asList, type Fields, isFields, unpacked } from "../../text/json.js";
import { isKnownPart } from "./content.js";
import { type Message, textPart } from "./parts.js";
import { isMessage, readMessages } from "./read.js";
import { isVercelStep, vercelStep } from "./vercel.js";

export function isMessageList(value: unknown): boolean {
  return Array.isArray(value) && value.some(isMessage);
}

/** A message or a list of them. LangChain's callbacks wrap that list in another. */
export function asMessages(value: unknown): unknown[] | undefined {
  if (!Array.isArray(value)) return isMessage(value) ? [value] : undefined;
  if (value.some(isMessage)) return value;
  return value.length === 1 && Array.isArray(value[0]) ? asMessages(value[0]) : undefined;
}

export function systemIn(request: Fields): Message[] {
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
  const found = rawReply(record);
  return found && readMessages(found);
}

export function rawReply(record: Fields): unknown[] | undefined {
  return ownReply(record) ?? innerReply(record.response) ?? innerReply(record.output ?? record.outputs);
}

export function ownReply(record: Fields): unknown[] | undefined {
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

export function innerReply(value: unknown): unknown[] | undefined {
  const messages = asMessages(value);
  if (messages) return messages;
  const isContent = asList(value).length > 0 && asList(value).every(isKnownPart);
  if (!isFields(value)) return isContent ? [{ role: "assistant", content: value }] : undefined;
  const inner = value.messages ?? value.response ?? value.output ?? value.body;
  return ownReply(value) ?? innerReply(inner ?? (isMessage(value.message) ? value.message : undefined));
}

export function messageText(message: Message | undefined): string {
  return (message?.parts ?? []).flatMap((part) => (part.kind === "text" ? [part.text] : [])).join("\n");
}
