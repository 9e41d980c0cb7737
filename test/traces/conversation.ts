import { call, calls, says, user } from "../support/builders.js";
import { chatCall, span } from "./read.js";

const SYSTEM = "You plan trips.";
const ASKED = "Book the warmer of Paris and 北京.";
const ASIDE = "Paris is warmer.";
const ANSWER = "Paris has no rooms.";
const PARIS = { id: "c1", name: "get_weather", args: { city: "Paris" }, result: "21 C", failed: false };
const BEIJING = { id: "c2", name: "get_weather", args: { city: "北京" }, result: "9 C", failed: false };
const BOOK = { id: "c3", name: "book", args: { city: "Paris", nights: 2 }, result: "Full", failed: true };

const made = ({ name, args, result, failed }) => call(name, args, result, failed);

/** One conversation, with parallel calls, text beside a call, and an error that only a flag shows. */
export const STEPS = [
  { role: "system", text: SYSTEM, calls: [] },
  user(ASKED),
  calls(made(PARIS), made(BEIJING)),
  { ...calls(made(BOOK)), text: ASIDE },
  says(ANSWER),
];

/** The messages after the system's. Results come back in another order than their calls. */
const written = (said, turn, results) =>
  [
    said("user", ASKED),
    turn("", [PARIS, BEIJING]),
    results([BEIJING, PARIS]),
    turn(ASIDE, [BOOK]),
    results([BOOK]),
    said("assistant", ANSWER),
  ].flat();

const plain = (role, content) => ({ role, content });
const system = plain("system", SYSTEM);
const each = (write) => (list) => list.map(write);
const text = (said, part = { type: "text", text: said }) => (said ? [part] : []);

const chat = written(
  plain,
  (said, list) => ({
    ...plain("assistant", said || null),
    tool_calls: list.map(({ id, name, args }) => chatCall(id, name, args)),
  }),
  each((c) => ({ role: "tool", tool_call_id: c.id, content: c.result, is_error: c.failed })),
);

const responses = written(
  (role, said) => ({
    type: "message",
    role,
    content: [{ type: role === "user" ? "input_text" : "output_text", text: said }],
  }),
  (said, list) => [
    { type: "reasoning", id: "r", summary: [] },
    ...text(said, plain("assistant", [{ type: "output_text", text: said }])),
    ...list.map((c) => ({
      type: "function_call",
      call_id: c.id,
      name: c.name,
      arguments: JSON.stringify(c.args),
    })),
  ],
  each((c) => ({
    type: "function_call_output",
    call_id: c.id,
    output: c.result,
    status: c.failed ? "failed" : "completed",
  })),
);

const blocks = (resultRole, callBlock, resultBlock) =>
  written(
    plain,
    (said, list) => plain("assistant", [...text(said), ...list.map(callBlock)]),
    (list) => plain(resultRole, list.map(resultBlock)),
  );

const anthropic = blocks(
  "user",
  (c) => ({ type: "tool_use", id: c.id, name: c.name, input: c.args }),
  (c) => ({ type: "tool_result", tool_use_id: c.id, content: text(c.result), is_error: c.failed }),
);

const vercel = blocks(
  "tool",
  (c) => ({ type: "tool-call", toolCallId: c.id, toolName: c.name, input: c.args }),
  (c) => ({
    type: "tool-result",
    toolCallId: c.id,
    output: { type: c.failed ? "error-text" : "text", value: c.result },
  }),
);

const uiPart = (c) => ({
  type: `tool-${c.name}`,
  toolCallId: c.id,
  input: c.args,
  ...(c.failed
    ? { state: "output-error", errorText: c.result }
    : { state: "output-available", output: c.result }),
});
const uiSteps = [[uiPart(PARIS), uiPart(BEIJING)], [...text(ASIDE), uiPart(BOOK)], text(ANSWER)];

const langChain = written(
  (role, content) => ({ type: role === "user" ? "human" : "ai", content }),
  (content, list) => ({
    type: "ai",
    content,
    tool_calls: list.map(({ id, name, args }) => ({ id, name, args })),
  }),
  each((c) => ({
    type: "tool",
    tool_call_id: c.id,
    content: c.result,
    status: c.failed ? "error" : "success",
  })),
);

const bedrock = written(
  (role, said) => plain(role, [{ text: said }]),
  (said, list) =>
    plain("assistant", [
      ...text(said, { text: said }),
      ...list.map((c) => ({ toolUse: { toolUseId: c.id, name: c.name, input: c.args } })),
    ]),
  (list) =>
    plain(
      "user",
      list.map((c) => ({
        toolResult: {
          toolUseId: c.id,
          content: [{ text: c.result }],
          status: c.failed ? "error" : "success",
        },
      })),
    ),
);

const pydantic = written(
  (role, content) =>
    role === "user"
      ? { kind: "request", instructions: SYSTEM, parts: [{ part_kind: "user-prompt", content }] }
      : { kind: "response", parts: [{ part_kind: "text", content }] },
  (content, list) => ({
    kind: "response",
    parts: [
      ...text(content, { part_kind: "text", content }),
      ...list.map((c) => ({ part_kind: "tool-call", tool_call_id: c.id, tool_name: c.name, args: c.args })),
    ],
  }),
  (list) => ({
    kind: "request",
    parts: list.map((c) => ({
      part_kind: c.failed ? "retry-prompt" : "tool-return",
      tool_call_id: c.id,
      tool_name: c.name,
      content: c.result,
    })),
  }),
);

const genAi = written(
  (role, content) => ({ role, parts: [{ type: "text", content }] }),
  (content, list) => ({
    role: "assistant",
    parts: [
      ...text(content, { type: "text", content }),
      ...list.map((c) => ({ type: "tool_call", id: c.id, name: c.name, arguments: c.args })),
    ],
  }),
  each((c) => ({ role: "tool", parts: [{ type: "tool_call_response", id: c.id, response: c.result }] })),
);

/** A span for each request to the model and for each call, in the order that they end. */
function spansOf(messages, ofModel, ofTool) {
  const all = [system, ...messages];
  const models = [2, 5, 7].map((at) =>
    span(`model${at}`, "run", [at, at + 0.5], ofModel(all.slice(0, at), all[at])),
  );
  const tools = [PARIS, BEIJING, BOOK].map((c) =>
    span(c.id, "run", c === BOOK ? [6, 6.5] : [3, 4], ofTool(c), {
      status: { code: c.failed ? "ERROR" : "OK" },
    }),
  );
  return [...models, ...tools, span("run", null, [0, 8], {})].sort((a, b) => a.end_time - b.end_time);
}

const genAiTool = (c) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": c.name,
  "gen_ai.tool.call.id": c.id,
  "gen_ai.tool.call.arguments": JSON.stringify(c.args),
  "gen_ai.tool.call.result": c.result,
});

const genAiSpans = spansOf(
  genAi,
  (asked, reply) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify(asked),
    "gen_ai.output.messages": JSON.stringify([reply]),
  }),
  genAiTool,
);

const flat = (prefix, value) =>
  typeof value === "object"
    ? Object.assign({}, ...Object.entries(value ?? {}).map(([key, inner]) => flat(`${prefix}.${key}`, inner)))
    : { [prefix]: value };
const unflagged = chat.map(({ is_error, ...message }) => message);
const wrapped = (message) => ({
  message: { ...message, tool_calls: message.tool_calls?.map((tool_call) => ({ tool_call })) ?? [] },
});

const openInferenceSpans = spansOf(
  unflagged,
  (asked, reply) => ({
    "openinference.span.kind": "LLM",
    ...flat("llm.input_messages", asked.map(wrapped)),
    ...flat("llm.output_messages", [wrapped(reply)]),
  }),
  (c) => ({
    "openinference.span.kind": "TOOL",
    "tool.name": c.name,
    "input.value": JSON.stringify(c.args),
    "output.value": c.result,
  }),
);

const numberedSpans = spansOf(
  unflagged,
  (asked, reply) => ({
    "gen_ai.request.model": "m",
    ...flat("gen_ai.prompt", asked),
    ...flat("gen_ai.completion", [reply]),
  }),
  genAiTool,
);

function otlp(spans) {
  const encoded = spans.map((each) => ({
    traceId: each.trace_id,
    spanId: each.span_id,
    parentSpanId: each.parent_span_id ?? "",
    name: each.name,
    startTimeUnixNano: `${each.start_time * 1000}000000`,
    endTimeUnixNano: `${each.end_time * 1000}000000`,
    attributes: Object.entries(each.attributes).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
    status: { code: each.status?.code === "ERROR" ? 2 : 0 },
  }));
  return { resourceSpans: [{ scopeSpans: [{ spans: encoded }] }] };
}

/** The conversation of STEPS as a record in each format, without a case id. */
export const FORMATS = {
  "OpenAI chat": { messages: [system, ...chat] },
  "an OpenAI request and its response": {
    request: { messages: [system, ...chat.slice(0, -1)] },
    response: { choices: [{ message: chat.at(-1) }] },
  },
  "OpenAI Responses": { instructions: SYSTEM, input: responses.slice(0, 1), output: responses.slice(1) },
  Anthropic: { system: SYSTEM, messages: anthropic },
  "AI SDK messages": { messages: [system, ...vercel] },
  "AI SDK UI messages": {
    messages: [
      system,
      { role: "user", parts: text(ASKED) },
      { role: "assistant", parts: uiSteps.flatMap((parts) => [{ type: "step-start" }, ...parts]) },
    ],
  },
  LangChain: { messages: [{ type: "system", content: SYSTEM }, ...langChain] },
  "a LangGraph run": { inputs: { messages: [system, ["user", ASKED]] }, outputs: { messages: langChain } },
  Bedrock: { system: [{ text: SYSTEM }], messages: bedrock },
  "Pydantic AI": { messages: pydantic },
  "GenAI spans": { spans: genAiSpans },
  "GenAI spans in OTLP": otlp(genAiSpans),
  "numbered GenAI spans": { spans: numberedSpans },
  "OpenInference spans": { spans: openInferenceSpans },
  "OpenInference spans in OTLP": otlp(openInferenceSpans),
};
