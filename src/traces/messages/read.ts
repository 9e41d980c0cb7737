import { InputError } from "../../text/errors.js";
import { asFields, asList, asName, asText, describeShape, type Fields, isFields } from "../../text/json.js";
import { cut } from "../../text/safe.js";
import { survey } from "../survey.js";
import { contentParts } from "./content.js";
import { fromLangChain, isPydanticMessage, pydanticMessages } from "./frameworks.js";
import { isFlagged, isResponsesItem, listedCalls, responsesItem } from "./openai.js";
import { type CallPart, type Message, type Part, resultPart, unknownPart } from "./parts.js";

const ROLES = new Map<string, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["agent", "assistant"],
  ["bot", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const BODY_KEYS = [
  "content",
  "parts",
  "text",
  "tool_calls",
  "toolCalls",
  "function_call",
  "refusal",
  "blocks",
];

export function knownRole({ role }: Fields): Message["role"] | undefined {
  if (typeof role !== "string") return undefined;
  // Python prints a role that is an enum as `MessageRole.USER`.
  return (
    ROLES.get(role) ??
    ROLES.get(
      role
        .trim()
        .toLowerCase()
        .replace(/^\w+role\./, ""),
    )
  );
}

/** Tells a message, in any format, from data that an agent answered with. */
export function isMessage(value: unknown): boolean {
  if (!isFields(value)) return false;
  if (knownRole(value) !== undefined) return BODY_KEYS.some((key) => key in value);
  if (isResponsesItem(value))
    return (value.call_id ?? value.callId ?? value.id ?? value.arguments) !== undefined;
  return fromLangChain(value) !== undefined || isPydanticMessage(value) || isBareContent(value);
}

/** Gemini lets a request leave out the user's role. */
function isBareContent(value: Fields): boolean {
  const [first] = asList(value.parts);
  return (
    !value.role &&
    Object.keys(value).every((key) => key === "parts" || key === "role") &&
    "text" in asFields(first)
  );
}

export function readMessages(values: readonly unknown[]): Message[] {
  const messages: Message[] = [];
  let index = 0;
  try {
    // Every message of every trace passes here, and `flatMap` is several times slower than a loop.
    for (; index < values.length; index++) {
      const value = values[index];
      if (!isFields(value) || !isPydanticMessage(value)) messages.push(readMessage(value));
      else for (const message of pydanticMessages(value, index === 0)) messages.push(message);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Message ${index + 1}: ${error.problem}`, error.fix);
  }
  return messages;
}

function readMessage(value: unknown): Message {
  const raw: Fields =
    Array.isArray(value) && value.length === 2 ? { role: value[0], content: value[1] } : asFields(value);
  if (isResponsesItem(raw)) return responsesItem(raw);
  const message = raw.role === undefined ? (fromLangChain(raw) ?? raw) : raw;
  const role = knownRole(message) ?? (isBareContent(message) ? "user" : undefined);
  if (role === undefined) return otherItem(message, value);
  if (role === "tool") return { role, parts: resultsIn(message) };
  const content = message.parts ?? message.content ?? message.text ?? message.blocks ?? spoken(message);
  if (content === undefined && holdsUnread(message)) {
    const problem = `It has no content: found ${describeShape(value)}.`;
    throw new InputError(problem, 'Put what was said in "content", and calls in "tool_calls".');
  }
  const parts = contentParts(content);
  if (message.refusal) parts.push(...contentParts(message.refusal));
  if (role !== "assistant") return { role, parts, agent: asName(message.agent) };
  const agent = asName(message.agent ?? message.agent_name ?? message.sender ?? message.name);
  return { role, parts: withListedCalls(parts, message), agent, unsent: message.tiergate_unsent === true };
}

/** An item without a role, of a type that the Responses API has added since. */
function otherItem(item: Fields, value: unknown): Message {
  const { type, role, id, call_id } = item;
  if (role !== undefined || typeof type !== "string" || (id ?? call_id) === undefined)
    throw unknownRole(role, value);
  if (/_call(_output)?$/.test(type)) return responsesItem(item);
  if (BODY_KEYS.some((key) => key in item) || survey(item).calls.length > 0) throw unknownRole(role, value);
  // As the assistant's text, the placeholder could be taken for the answer.
  return { role: "system", parts: [unknownPart(type)] };
}

function spoken(message: Fields): unknown {
  return asFields(message.audio).transcript;
}

/** Whether a message without `content` has an unknown key, whose text would be lost. Having no content is fine. */
function holdsUnread(message: Fields): boolean {
  if (BODY_KEYS.some((key) => key in message)) return false;
  const isEmpty = (value: unknown): boolean => /^(\[\]|\{\})?$/.test(asText(value));
  return Object.keys(message).some(
    (key) => !/^(role|id|name|agent|type|finish_reason|reasoning.*)$/.test(key) && !isEmpty(message[key]),
  );
}

function unknownRole(role: unknown, value: unknown): InputError {
  const found = typeof role === "string" ? `the role ${JSON.stringify(cut(role, 40))}` : describeShape(value);
  const fix = 'Give each message a "role" (system, user, assistant or tool) and "content".';
  return new InputError(`Its shape is not understood: found ${found}.`, fix);
}

/** LangChain also lists the calls that a provider put in the content, so only the listed ones are kept. */
function withListedCalls(parts: Part[], message: Fields): Part[] {
  // The AI SDK's `toolInvocations` repeats `parts`, which alone has the order.
  const listed = message.parts && message.toolInvocations ? [] : listedCalls(message);
  return listed.length === 0 ? parts : [...withoutCalls(parts, listed), ...listed];
}

function withoutCalls(parts: Part[], listed: CallPart[]): Part[] {
  return parts.filter(
    (part) => part.kind !== "call" || !listed.some(({ call }) => call.name === part.call.name),
  );
}

const RESULT_TYPES = new Set<unknown>([
  "tool-result",
  "tool-error",
  "tool_result",
  "tool_call_response",
  "server_tool_call_response",
  "tool-approval-response",
]);

function isResultPart(value: unknown): boolean {
  const part = asFields(value);
  return (
    RESULT_TYPES.has(part.type) || Boolean(part.function_response ?? part.functionResponse ?? part.toolResult)
  );
}

function resultsIn(message: Fields): Part[] {
  const content = message.parts ?? message.content ?? message.output ?? message.result ?? message.text;
  if (Array.isArray(content) && content.some(isResultPart)) return contentParts(content);
  const id =
    message.tool_call_id ??
    message.toolCallId ??
    message.call_id ??
    message.tool_use_id ??
    asFields(message.additional_kwargs).tool_call_id;
  const name = message.name ?? message.tool_name;
  return [resultPart(id, name, content ?? message.error, isFlagged(message))];
}
