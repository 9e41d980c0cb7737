import { asFields, asList, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { promptIn, replyIn } from "../messages/exchange.js";
import { type Message, textPart } from "../messages/parts.js";
import { readMessages } from "../messages/read.js";
import { attribute, type Span, unflattened } from "./span.js";

/** What a model or an agent was asked in a span, and what it answered. */
export interface Said {
  prompt: Message[];
  reply: Message[];
}

/** Instrumentations mix conventions in one span, so each side comes from the first that has it. */
export function saidIn(span: Span): Said {
  const said: Said = { prompt: [], reply: [] };
  for (const convention of [genAi, openInference, vercel, numbered, events, raw]) {
    const { prompt = [], reply = [] } = convention(span);
    if (said.prompt.length === 0) said.prompt = prompt;
    if (said.reply.length === 0) said.reply = reply;
    if (said.prompt.length > 0 && said.reply.length > 0) break;
  }
  return said;
}

function asReply(messages: unknown[]): Message[] {
  return readMessages(messages.map((message) => ({ role: "assistant", ...asFields(message) })));
}

function genAi(span: Span): Partial<Said> {
  const system = unpacked(attribute(span, "gen_ai.system_instructions"));
  const asked = readMessages(asList(unpacked(attribute(span, "gen_ai.input.messages"))).map(unpacked));
  const isApart = system !== undefined && asked.length > 0 && asked[0]?.role !== "system";
  return {
    prompt: isApart ? [...readMessages([{ role: "system", content: system }]), ...asked] : asked,
    reply: asReply(asList(unpacked(attribute(span, "gen_ai.output.messages"))).map(unpacked)),
  };
}

function openInference({ attributes }: Span): Partial<Said> {
  const messages = (key: string): Fields[] => asList(unpacked(unflattened(attributes, key))).map(unwrapped);
  return {
    prompt: readMessages(messages("llm.input_messages")),
    reply: asReply(messages("llm.output_messages")),
  };
}

/** OpenInference wraps each message, part and call in an object of one key. */
function unwrapped(entry: unknown): Fields {
  const inside = (value: unknown, key: string): Fields =>
    asFields(unflattened(asFields(value), key) ?? value);
  const message = inside(entry, "message");
  const parts = asList(message.contents).map((part) => ({
    type: "text",
    ...inside(part, "message_content"),
  }));
  const { function_call_name: name, function_call_arguments_json: args } = message;
  return {
    ...message,
    content: parts.length > 0 ? parts : message.content,
    tool_calls: asList(message.tool_calls).map((call) => inside(call, "tool_call")),
    function_call: name === undefined ? undefined : { name, arguments: args },
  };
}

function vercel(span: Span): Partial<Said> {
  const content = attribute(span, "ai.response.text", "ai.response.object");
  const calls = attribute(span, "ai.response.toolCalls");
  return {
    prompt: promptIn(attribute(span, "ai.prompt.messages", "ai.prompt")),
    reply: (content ?? calls) === undefined ? [] : asReply([{ content, tool_calls: calls }]),
  };
}

/** The earlier GenAI attributes, such as `gen_ai.prompt.0.content`. */
function numbered({ attributes }: Span): Partial<Said> {
  const messages = (key: string): Fields[] => asList(unpacked(unflattened(attributes, key))).map(asFields);
  return {
    prompt: readMessages(messages("gen_ai.prompt").map((message) => ({ role: "user", ...message }))),
    reply: asReply(messages("gen_ai.completion").slice(0, 1)),
  };
}

/** The earlier GenAI events: one a message, and `gen_ai.choice` for the reply. */
function events(span: Span): Partial<Said> {
  const blocks = (content: unknown): unknown => {
    const list = asList(unpacked(content));
    const isBlock = (part: unknown): boolean =>
      ["text", "toolUse", "toolResult"].some((key) => key in asFields(part));
    return list.some(isBlock) ? list : content;
  };
  const asked = span.events.flatMap(({ name, attributes }) => {
    const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1];
    return role
      ? [{ ...attributes, role, tool_call_id: attributes.id, content: blocks(attributes.content) }]
      : [];
  });
  const choices = span.events.filter(({ name }) => name === "gen_ai.choice").slice(0, 1);
  const answers = choices.map(({ attributes }) => unpacked(unflattened(attributes, "message")));
  return {
    prompt: readMessages(asked),
    reply: asReply(answers.map((message) => (isFields(message) ? message : { content: blocks(message) }))),
  };
}

/** A provider's own request and response, or an agent's plain input and output. */
function raw(span: Span): Partial<Said> {
  const given = (...names: string[]): unknown => {
    const value = attribute(span, ...names);
    return asText(value) === "{}" ? undefined : value;
  };
  const asked = given(
    "gcp.vertex.agent.llm_request",
    "input.value",
    "traceloop.entity.input",
    "gen_ai.prompt",
  );
  const output = given(
    "gcp.vertex.agent.llm_response",
    "output.value",
    "traceloop.entity.output",
    "gen_ai.completion",
  );
  if (output === undefined) return { prompt: promptIn(asked) };
  const value = unpacked(output);
  const reply = replyIn({ output: value }) ?? replyIn({ output: asFields(value).content });
  return { prompt: promptIn(asked), reply: reply ?? [{ role: "assistant", parts: [textPart(output)] }] };
}
