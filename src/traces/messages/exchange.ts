import { asFields, asList, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { isKnownPart } from "./content.js";
import { type Message, textPart } from "./parts.js";
import { isMessage, knownRole, readMessages } from "./read.js";
import { isVercelStep, vercelStep, vercelSteps } from "./vercel.js";

export function isMessageList(value: unknown): boolean {
  return Array.isArray(value) && value.some(isMessage);
}

/** A message or a list of them. LangChain's callbacks wrap that list in another. */
export function asMessages(value: unknown): unknown[] | undefined {
  if (!Array.isArray(value)) return isMessage(value) ? [value] : undefined;
  if (value.some(isMessage) || (value.length > 0 && value.every(isPair))) return value;
  if (isPair(value)) return [value];
  return value.length === 1 && Array.isArray(value[0]) ? asMessages(value[0]) : undefined;
}

/** LangChain takes a message as a tuple, such as `("user", "Hi")`. A list of two roles is only data. */
function isPair(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2 || typeof value[1] !== "string") return false;
  return /^(system|user|human|assistant|ai)$/.test(asText(value[0])) && !knownRole({ role: value[1] });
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
  if (choices) return firstChoice(asList(choices)[0]);
  if (candidates || (record.promptFeedback ?? record.prompt_feedback)) return firstCandidate(record);
  if (generations) return firstChoice(asList(generations).flat()[0]);
  if (steps && areFullSteps(record)) return vercelSteps(record);
  // A model that spends all its tokens on reasoning gives a response with no items.
  if (record.object === "response" && Array.isArray(record.output) && record.output.length === 0)
    return [SILENCE];
  if (role === "assistant" && isMessage(record)) return [record];
  const isLastStep = isVercelStep(record) || asList(content).some(isKnownPart);
  return isLastStep && !asFields(record.response).messages ? [vercelStep(record)] : undefined;
}

/** A reply in which the model said nothing. That is the agent's failure, and no fault of the record. */
const SILENCE = { role: "assistant", content: "" };

function firstChoice(choice: unknown): unknown[] | undefined {
  const { message, text, finish_reason } = asFields(choice);
  if (isMessage(message)) return [message];
  const said = asMessages({ role: "assistant", ...asFields(message) });
  if (said || (typeof text !== "string" && !finish_reason)) return said;
  return [
    { ...SILENCE, ...(isFields(message) ? { content: undefined, ...message } : { content: text ?? "" }) },
  ];
}

/** Gemini gives a candidate without parts at its limit of tokens, and no candidate for a prompt that it blocks. */
function firstCandidate(response: Fields): unknown[] | undefined {
  const { content, finishReason, finish_reason } = asFields(asList(response.candidates)[0]);
  const said =
    asMessages(content) && asMessages({ ...asFields(content), role: asFields(content).role || "model" });
  if (said || asList(asFields(content).parts).length > 0)
    return said ?? [{ ...asFields(content), role: "model" }];
  const hasEnded =
    finishReason ??
    finish_reason ??
    asFields(content).role ??
    response.promptFeedback ??
    response.prompt_feedback;
  return hasEnded ? [SILENCE] : undefined;
}

/** Up to version 6 of the AI SDK, `response.messages` has every step. From version 7 it has only the last. */
function areFullSteps({ steps, response }: Fields): boolean {
  const list = asList(steps);
  const hasParts = (step: unknown): boolean =>
    asList(asFields(step).content).some(isKnownPart) || Array.isArray(asFields(step).toolCalls);
  if (!list.some((step) => isVercelStep(step) || hasParts(step))) return false;
  const { messages } = asFields(response);
  return (
    !messages || asList(messages).filter((each) => asFields(each).role === "assistant").length < list.length
  );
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
