// A scripted model on loopback that speaks the APIs of OpenAI, Anthropic, Gemini, Bedrock and Vercel, streamed or not.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { EventStreamCodec } from "@smithy/core/event-streams";

/** Each reply counts as this many tokens. */
export const TOKENS = { input: 90, output: 10 };
const { input, output } = TOKENS;

const textIn = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");
const pieces = (text) => text.match(/.{1,5}/gs) ?? [];
const named = (events) => events.map((data) => [data.type, data]);

function chat({ text, calls }, id) {
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const head = { id: `chatcmpl-${id}`, created: 1, model: "scripted-1" };
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const tool_calls = calls.map(({ id, name, json }) => ({
    id,
    type: "function",
    function: { name, arguments: json },
  }));
  const message = { role: "assistant", content: text || null, ...(calls.length > 0 && { tool_calls }) };
  const deltas = [
    { role: "assistant", content: "" },
    ...pieces(text).map((content) => ({ content })),
    ...calls.flatMap(({ id, name, json }, index) => [
      { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] },
      ...pieces(json).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const chunk = (more) => [undefined, { ...head, object: "chat.completion.chunk", ...more }];
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      chunk({ choices: [], usage }),
      [undefined, "[DONE]"],
    ],
  };
}

function responses({ text, calls }, id) {
  const part = { type: "output_text", text, annotations: [] };
  const items = [
    ...(text
      ? [{ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content: [part] }]
      : []),
    ...calls.map(({ id, name, json }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: json,
    })),
  ];
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + output,
  };
  const head = {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    model: "scripted-1",
    error: null,
    tools: [],
  };
  const whole = { ...head, status: "completed", output: items, usage };
  const ofItem = (item, output_index) => {
    const at = { output_index, item_id: item.id, ...(item.content && { content_index: 0 }) };
    const [empty, type] = item.content
      ? [{ content: [] }, "output_text"]
      : [{ arguments: "" }, "function_call_arguments"];
    return [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
      ...(item.content ? [{ type: "response.content_part.added", ...at, part: { ...part, text: "" } }] : []),
      ...pieces(item.arguments ?? text).map((delta) => ({ type: `response.${type}.delta`, ...at, delta })),
      { type: "response.output_item.done", output_index, item },
    ];
  };
  const events = [
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    ...items.flatMap(ofItem),
    { type: "response.completed", response: whole },
  ];
  return { whole, events: named(events.map((event, sequence_number) => ({ ...event, sequence_number }))) };
}

function anthropic({ text, calls }, id) {
  const content = [
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
  ];
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const head = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted-1" };
  const ofBlock = (block, index) => [
    {
      type: "content_block_start",
      index,
      content_block: { ...block, ...(block.input ? { input: {} } : { text: "" }) },
    },
    ...pieces(block.text ?? JSON.stringify(block.input)).map((piece) => ({
      type: "content_block_delta",
      index,
      delta: block.input
        ? { type: "input_json_delta", partial_json: piece }
        : { type: "text_delta", text: piece },
    })),
    { type: "content_block_stop", index },
  ];
  return {
    whole: { ...head, content, stop_reason, usage: { input_tokens: input, output_tokens: output } },
    events: named([
      {
        type: "message_start",
        message: { ...head, content: [], usage: { input_tokens: input, output_tokens: 1 } },
      },
      ...content.flatMap(ofBlock),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: output } },
      { type: "message_stop" },
    ]),
  };
}

function gemini({ text, calls }) {
  const called = calls.map(({ name, args }) => ({ functionCall: { name, args } }));
  const usageMetadata = {
    promptTokenCount: input,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  };
  const response = (parts, finishReason) => ({
    candidates: [{ content: { role: "model", parts }, finishReason }],
    modelVersion: "scripted-1",
    ...(finishReason && { usageMetadata }),
  });
  const chunks = [...pieces(text).map((piece) => [{ text: piece }]), ...(called.length > 0 ? [called] : [])];
  return {
    whole: response([...(text ? [{ text }] : []), ...called], "STOP"),
    events: chunks.map((parts, at) => [
      undefined,
      response(parts, at === chunks.length - 1 ? "STOP" : undefined),
    ]),
  };
}

function interactions({ text, calls }, id) {
  const steps = [
    ...(text ? [{ type: "model_output", content: [{ type: "text", text }] }] : []),
    ...calls.map(({ id, name, args }) => ({ type: "function_call", id, name, arguments: args })),
  ];
  const usage = { total_input_tokens: input, total_output_tokens: output, total_tokens: input + output };
  const status = calls.length > 0 ? "requires_action" : "completed";
  const head = { id: `v1_${id}`, object: "interaction", model: "scripted-1" };
  const ofStep = ({ content, ...step }, index) => [
    { event_type: "step.start", index, step: content ? step : { ...step, arguments: {} } },
    ...pieces(content ? text : JSON.stringify(step.arguments)).map((piece) => ({
      event_type: "step.delta",
      index,
      delta: content ? { type: "text", text: piece } : { type: "arguments_delta", arguments: piece },
    })),
    { event_type: "step.stop", index },
  ];
  const events = [
    { event_type: "interaction.created", interaction: { ...head, status: "in_progress" } },
    ...steps.flatMap(ofStep),
    { event_type: "interaction.completed", interaction: { ...head, status, usage } },
  ];
  return { whole: { ...head, status, steps, usage }, events: events.map((data) => [data.event_type, data]) };
}

function converse({ text, calls }) {
  const content = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
  ];
  const stopReason = calls.length > 0 ? "tool_use" : "end_turn";
  const usage = { inputTokens: input, outputTokens: output, totalTokens: input + output };
  const metrics = { latencyMs: 1 };
  const ofBlock = ({ text, toolUse }, contentBlockIndex) => [
    ...(toolUse
      ? [["contentBlockStart", { contentBlockIndex, start: { toolUse: { ...toolUse, input: undefined } } }]]
      : []),
    ...pieces(text ?? JSON.stringify(toolUse.input)).map((piece) => [
      "contentBlockDelta",
      { contentBlockIndex, delta: toolUse ? { toolUse: { input: piece } } : { text: piece } },
    ]),
    ["contentBlockStop", { contentBlockIndex }],
  ];
  return {
    whole: { output: { message: { role: "assistant", content } }, stopReason, usage, metrics },
    events: [
      ["messageStart", { role: "assistant" }],
      ...content.flatMap(ofBlock),
      ["messageStop", { stopReason }],
      ["metadata", { usage, metrics }],
    ],
  };
}

/** Anthropic's models under Bedrock's InvokeModel. */
function invoke(reply, id) {
  const { whole, events } = anthropic(reply, id);
  const wrapped = ([, data]) => ["chunk", { bytes: Buffer.from(JSON.stringify(data)).toString("base64") }];
  return { whole, events: events.map(wrapped) };
}

/** Vercel's gateway. */
function gateway({ text, calls }) {
  const called = calls.map(({ id, name, json }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: json,
  }));
  const end = {
    finishReason: { unified: calls.length > 0 ? "tool-calls" : "stop" },
    usage: { inputTokens: { total: input }, outputTokens: { total: output } },
  };
  const response = { modelId: "scripted-1" };
  const said = [
    { type: "text-start", id: "0" },
    ...pieces(text).map((delta) => ({ type: "text-delta", id: "0", delta })),
    { type: "text-end", id: "0" },
  ];
  const events = [
    { type: "stream-start", warnings: [] },
    { type: "response-metadata", ...response },
    ...(text ? said : []),
    ...called,
    { type: "finish", ...end },
  ];
  return {
    whole: { content: [...(text ? [{ type: "text", text }] : []), ...called], ...end, response },
    events: events.map((data) => [undefined, data]),
  };
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** One event of a stream from Bedrock. */
export function amazonFrame([event, data], kind = "event") {
  const fields = { [`:${kind}-type`]: event, ":content-type": "application/json", ":message-type": kind };
  const headers = Object.entries(fields).map(([name, value]) => [name, { type: "string", value }]);
  return codec.encode({ headers: Object.fromEntries(headers), body: Buffer.from(JSON.stringify(data)) });
}

const FORMS = { chat, responses, anthropic, gemini, interactions, converse, invoke, gateway };

/** A reply, `{text, calls: [{name, args}]}`, as each API gives it whole and as a stream of that `type`. */
export function replyAs(api, { text = "", calls = [] }, id = 1) {
  const full = calls.map((call, at) => ({
    ...call,
    id: `call_${id}_${at}`,
    json: JSON.stringify(call.args),
  }));
  const { whole, events } = FORMS[api]({ text, calls: full }, id);
  if (api === "converse" || api === "invoke")
    return {
      whole,
      events: events.map((each) => amazonFrame(each)),
      type: "application/vnd.amazon.eventstream",
    };
  const written = ([event, data]) =>
    `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
  return { whole, events: events.map(written), type: "text/event-stream" };
}

/** What the user said last, and the texts of the tools' results, in a request of any API. */
function asked(body) {
  const items = body.messages ?? body.contents ?? body.input ?? body.prompt;
  if (typeof items === "string") return { user: items, results: [] };
  const parts = items.flatMap((item) => [item, ...[item.parts, item.content].filter(Array.isArray).flat()]);
  const results = parts.flatMap((part) => {
    if (part.type === "tool-result") return [part.output.value];
    if (part.tool_call_id || part.type === "tool_result") return [textIn(part.content)];
    if (part.type === "function_call_output") return [part.output];
    if (part.type === "function_result") return [textIn(part.result)];
    if (part.toolResult) return [textIn(part.toolResult.content)];
    return part.functionResponse ? Object.values(part.functionResponse.response) : [];
  });
  const said = items.filter(({ role }) => role === "user").map((item) => textIn(item.parts ?? item.content));
  return { user: said.findLast(Boolean), results };
}

const API_BY_PATH = {
  chat: /chat\/completions/,
  responses: /responses/,
  anthropic: /messages|awPredict/,
  gemini: /enerateContent/,
  interactions: /interactions/,
  converse: /converse/,
  invoke: /invoke/,
  gateway: /language-model/,
};

/** A server's listener that answers as `script` says, and adds what it was sent to `requests`. */
export const scriptedModel = (script, requests) => async (request, response) => {
  const body = JSON.parse(await readText(request));
  const id = requests.push({ url: request.url, headers: request.headers, body });
  const reply = await script({ ...asked(body), body }, response);
  if (!reply) return;
  const api = Object.keys(API_BY_PATH).find((name) => API_BY_PATH[name].test(request.url));
  const { whole, events, type } = replyAs(api, reply, id);
  const isStream =
    body.stream ||
    request.url.includes("stream") ||
    request.headers["ai-language-model-streaming"] === "true";
  response.writeHead(200, { "content-type": isStream ? type : "application/json" });
  for (const piece of isStream ? events : [JSON.stringify(whole)]) response.write(piece);
  response.end();
};

/**
 * `script` gets `{user, results, body}` and the HTTP response. It gives a reply, or nothing if it has answered itself.
 * `env` points every provider's variable at the model, and `requests` lists what it was sent.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(scriptedModel(script, requests));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const env = { OPENAI_BASE_URL: `${origin}/v1`, ANTHROPIC_BASE_URL: origin, GOOGLE_GEMINI_BASE_URL: origin };
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin, env, requests, close };
}
