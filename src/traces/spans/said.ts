import { asFields, asList, asText, type Fields, isFields, unpacked } from "../../text/json.js";
import { asMessages, messageText, promptIn, rawReply } from "../messages/exchange.js";
import { type Message, textPart } from "../messages/parts.js";
import { readMessages } from "../messages/read.js";
import { bareCalls, inUsualShape, modelReply, printedMessages } from "./dialects.js";
import { TRUNCATED } from "./exported.js";
import { attribute, type Span, type SpanNode, unflattened } from "./span.js";

/** What a model or an agent was asked in a span, and what it answered. */
export interface Said {
  prompt: Message[];
  reply: Message[];
  /** Whether the prompt is only some data that the span took in, and neither messages nor text. */
  isData?: boolean;
}

/** Instrumentations mix conventions in one span, so each side comes from the first that has it. */
export function saidIn(span: SpanNode): Said {
  const said: Said = { prompt: [], reply: [] };
  for (const convention of [genAi, openInference, vercel, numbered, events, raw]) {
    const { prompt = [], reply = [], isData } = convention(span);
    if (said.prompt.length === 0) Object.assign(said, { prompt, isData });
    if (said.reply.length === 0) said.reply = reply;
    if (said.prompt.length > 0 && said.reply.length > 0) break;
  }
  return said;
}

function asReply(messages: unknown[]): Message[] {
  return asPrompt(messages.map((message) => ({ role: "assistant", ...asFields(message) })));
}

function asPrompt(messages: unknown[]): Message[] {
  return readMessages(inUsualShape(messages));
}

function genAi(span: Span): Partial<Said> {
  const system = unpacked(attribute(span, "gen_ai.system_instructions"));
  const asked = asPrompt(asList(unpacked(attribute(span, "gen_ai.input.messages"))).map(unpacked));
  const isApart = system !== undefined && asked.length > 0 && asked[0]?.role !== "system";
  return {
    prompt: isApart ? [...readMessages([{ role: "system", content: system }]), ...asked] : asked,
    reply: asReply(asList(unpacked(attribute(span, "gen_ai.output.messages"))).map(unpacked)),
  };
}

function openInference({ attributes }: Span): Partial<Said> {
  const messages = (key: string): Fields[] => asList(unpacked(unflattened(attributes, key))).map(unwrapped);
  return {
    prompt: asPrompt(messages("llm.input_messages")),
    reply: asReply(messages("llm.output_messages")),
  };
}

/** OpenInference wraps each message, part and call in an object of one key. */
function unwrapped(entry: unknown): Fields {
  const inside = (value: unknown, key: string): Fields =>
    asFields(unflattened(asFields(value), key) ?? value);
  const message = inside(entry, "message");
  const listed = asList(message.tool_calls).map((call) => inside(call, "tool_call"));
  const parts = asList(message.contents).flatMap((item): Fields[] => {
    const part: Fields = { type: "text", ...inside(item, "message_content") };
    if (part.type === "tool_use") {
      const call = inside(item, "tool_call");
      return listed.length > 0 ? [] : [{ ...call, type: "tool_call" }];
    }
    // Anthropic's instrumentation keeps a block that it has no attributes for as JSON in the text.
    const block = part.type === "text" ? undefined : unpacked(part.text);
    return [asFields(block).type === part.type ? asFields(block) : part];
  });
  const { function_call_name: name, function_call_arguments_json: args } = message;
  return {
    ...message,
    // That instrumentation also leaves a result in the user's message, as Anthropic's API has it.
    ...(message.role === "user" &&
      message.tool_call_id !== undefined &&
      parts.length === 0 && { role: "tool" }),
    content: parts.length > 0 ? parts : message.content,
    tool_calls: listed,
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
  const completions = messages("gen_ai.completion");
  // Further completions are other choices, except that Koog makes one of each parallel call.
  const areCalls = completions.every(({ content }) => bareCalls(content) !== undefined);
  return {
    prompt: asPrompt(messages("gen_ai.prompt").map((message) => ({ role: "user", ...message }))),
    reply: asReply(areCalls ? completions : completions.slice(0, 1)),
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
  // Pydantic AI listed its events in an attribute.
  const listed = asList(unpacked(span.attributes.events)).map(asFields);
  const all = [
    ...span.events,
    ...listed.map((attributes) => ({ name: asText(attributes["event.name"]), attributes })),
  ];
  const asked = all.flatMap(({ name, attributes }) => {
    const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1];
    return role
      ? [{ ...attributes, role, tool_call_id: attributes.id, content: blocks(attributes.content) }]
      : [];
  });
  const choices = all.filter(({ name }) => name === "gen_ai.choice").slice(0, 1);
  const answers = choices.map(({ attributes }) => unpacked(unflattened(attributes, "message")));
  return {
    prompt: readMessages(asked),
    reply: asReply(answers.map((message) => (isFields(message) ? message : { content: blocks(message) }))),
  };
}

/** A provider's own request and response, or an agent's plain input and output. */
function raw(span: SpanNode): Partial<Said> {
  const given = (...names: string[]): unknown => {
    const value =
      attribute(span, ...names) ??
      span.events.find(({ attributes }) => attributes[names.at(-1) as string])?.attributes[
        names.at(-1) as string
      ];
    return value === TRUNCATED || asText(value) === "{}" ? undefined : value;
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
    "gen_ai.output",
    "gen_ai.completion",
  );
  const said = rawPrompt(asked, span.kind === "model");
  if (output === undefined) return said;
  const value = unpacked(output);
  const messages =
    (span.kind === "model" ? modelReply(value) : undefined) ??
    rawReply({ output: value }) ??
    rawReply({ output: asFields(value).content });
  return {
    ...said,
    reply: messages ? asPrompt(messages) : [{ role: "assistant", parts: [textPart(output)] }],
  };
}

function rawPrompt(asked: unknown, isModel: boolean): Partial<Said> {
  const value = unpacked(asked);
  const messages = asMessages(value) ?? (isModel ? printedMessages(value) : undefined);
  if (messages) return { prompt: asPrompt(messages) };
  const request = asFields(value);
  const listed = asMessages(request.messages ?? request.new_message);
  if (listed) return { prompt: promptIn({ ...request, messages: inUsualShape(listed) }) };
  const prompt = promptIn(asked);
  return {
    prompt,
    isData: isFields(value) && prompt.length === 1 && messageText(prompt[0]) === asText(asked),
  };
}
