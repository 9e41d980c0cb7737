import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { askedModel, isModelCall, readAnswer } from "../../src/agent/record/apis.js";
import { AgentMeter, usageOf } from "../../src/agent/record/meter.js";
import { changesProviderState, refusesProviderState } from "../../src/agent/record/state.js";
import { conversationIn } from "../../src/agent/record/steps.js";
import { keptReply, parseRequest } from "../../src/agent/record/wire.js";
import { amazonFrame, replyAs } from "../support/model.js";

const AMAZON = "application/vnd.amazon.eventstream";
const USER = { role: "user", content: "Refund order 7." };
const REFUND = { name: "refund", args: { order: 7 } };
const [CALLS, DONE] = [{ text: "One moment.", calls: [REFUND] }, { text: "Done." }];
const RIGHT = ['One moment. | refund {"order":7} ok', "Done."];

const streamOf = (...events) => ({ events: events.map((data) => ({ data })) });
const call = (path, request, reply) => ({ path, request, reply, answer: readAnswer(path, reply, request) });

function replyOf(api, said, isStream, id) {
  const { whole, events, type } = replyAs(api, said, id);
  return isStream ? keptReply(Buffer.concat(events.map((each) => Buffer.from(each))), type) : { json: whole };
}

/** What the assistant said and did, where the agent printed only "Done.". */
function stepsOf(calls, printed = {}) {
  const steps = [{ role: "assistant", text: "Done.", calls: [] }];
  return conversationIn([{ said: USER.content, printed: { steps, ...printed }, calls }])
    .steps.filter(({ role }) => role === "assistant")
    .map(({ text, calls }) =>
      [
        text,
        ...calls.map(({ name, args, result }) => `${name} ${JSON.stringify(args)} ${result?.text}`),
      ].join(" | "),
    );
}

describe("a model call is known on any host", () => {
  const chat = { model: "m", messages: [USER] };

  test.each([
    ["/openai/deployments/d/chat/completions?api-version=1", { messages: [USER] }],
    ["/messages", chat],
    ["/anthropic/v1/messages?beta=true", chat],
    ["/v1/responses", { model: "m", input: "Hi" }],
    ["GET /v1/responses/resp_1?stream=true", ""],
    ["/v1beta/interactions", { model: "m", input: "Hi" }],
    ["GET /v1beta/interactions/v1_a", ""],
    ["/v1/projects/p/locations/l/publishers/anthropic/models/c:streamRawPredict", { messages: [USER] }],
    ["/model/arn:aws:bedrock:us-east-1:1:inference-profile/us.c/converse-stream", {}],
    ["/model/m/invoke", {}],
    ["/v1/embeddings", { model: "m", input: "Hi" }],
    ["/v1/audio/transcriptions", { $multipart: {} }],
    ["/v1/files", { $multipart: { purpose: "user_data" } }],
    ["/v1/conversations", {}],
    ["/our/own/gateway", chat],
    ["/our/own/gateway", { messages: [USER], tools: [] }],
    ["/v1/completions", chat],
    ["/v1/agents/completions", { agent_id: "a", messages: [USER] }],
    ["/serving-endpoints/e/invocations", { messages: [USER] }],
    ["/client/v4/accounts/a/ai/run/@cf/meta/llama", { messages: [USER] }],
    ["/v3/ai/language-model", { prompt: [USER] }],
    ["/v3/ai/embedding-model", { values: ["Hi"] }],
    ["/v1beta/cachedContents", { model: "m", contents: [] }],
    ["/v1/responses", parseRequest(Buffer.from("x"), { "content-encoding": "other" })],
  ])("%s", (path, request) => {
    expect(isModelCall({ path, request })).toBe(true);
  });

  test.each([
    ["/v1/messages", { to: "+47", text: "Hi" }],
    ["/v1/messages", { messages: [{ to: "+47", body: "Hi" }] }],
    ["/v1/responses", { survey: 1, answers: [] }],
    ["GET /v1/responses/12", ""],
    ["/v1/interactions", { customer: 1, agent: "Ann" }],
    ["/v1/conversations", { from: "Ann", body: "Hi" }],
    ["/v1/files", { model: "Golf", year: 2020 }],
    ["/v1/images/edits/12/publish", {}],
    ["/functions/f/invocations", { order: 7 }],
    ["/v1/memories", { messages: [USER], user_id: "ann" }],
    ["/cars", { model: "Golf" }],
    ["/logs", { ...chat, response: {} }],
    ["/upload/v1beta/files", { file: {} }],
  ])("and a tool's call is not: %s %j", (path, request) => {
    expect(isModelCall({ path, request })).toBe(false);
  });

  test.each([
    ["/model/us.c-v1%3A0/converse", {}, "us.c-v1:0"],
    ["/v1beta/models/g:generateContent?alt=sse", {}, "g"],
    ["/openai/deployments/d/chat/completions", {}, "d"],
    ["/v1/messages", chat, "m"],
  ])("with the model that it asks for: %s", (path, request, model) => {
    expect(askedModel({ path, request })).toBe(model);
  });
});

describe.each([false, true])("the conversation is read, streamed %s", (isStream) => {
  const anthropic = [
    USER,
    { role: "assistant", content: [{ type: "tool_use", id: "c", name: "refund", input: { order: 7 } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "ok" }] },
  ];
  const converse = [
    { role: "user", content: [{ text: USER.content }] },
    { role: "assistant", content: [{ toolUse: { toolUseId: "c", name: "refund", input: { order: 7 } } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "c", content: [{ text: "ok" }] } }] },
  ];
  const ids = { toolCallId: "c", toolName: "refund" };
  const prompt = [
    USER,
    { role: "assistant", content: [{ type: "tool-call", ...ids, input: { order: 7 } }] },
    { role: "tool", content: [{ type: "tool-result", ...ids, output: { type: "text", value: "ok" } }] },
  ];
  const both = (messages) => [{ messages: messages.slice(0, 1) }, { messages }];
  const result = { type: "function_result", call_id: "call_1_0", result: [{ type: "text", text: "ok" }] };
  const asked = { type: "user_input", content: [{ type: "text", text: USER.content }] };
  const made = { type: "function_call", id: "call_1_0", name: "refund", arguments: { order: 7 } };
  const named = ["msg_1", "fc_call_1_0"].map((id) => ({ type: "item_reference", id }));

  test.each([
    ["/messages", "anthropic", both(anthropic)],
    ["/v1/projects/p/locations/l/publishers/anthropic/models/c:rawPredict", "anthropic", both(anthropic)],
    ["/model/m/invoke", "invoke", both(anthropic)],
    ["/model/m/converse", "converse", both(converse)],
    ["/v3/ai/language-model", "gateway", [{ prompt: [USER] }, { prompt }]],
    [
      "/v1beta/interactions",
      "interactions",
      [{ input: USER.content }, { previous_interaction_id: "v1_1", input: [result] }],
    ],
    [
      "/v1beta/interactions",
      "interactions",
      [{ input: [asked] }, { input: [asked, { type: "thought" }, made, result] }],
    ],
    [
      "/v1/responses",
      "responses",
      [
        { input: [USER] },
        { input: [USER, ...named, { type: "function_call_output", call_id: "call_1_0", output: "ok" }] },
      ],
    ],
  ])("%s as %s", (path, api, requests) => {
    const calls = [CALLS, DONE].map((said, at) =>
      call(path, requests[at], replyOf(api, said, isStream, at + 1)),
    );
    expect([stepsOf(calls), usageOf(calls)]).toEqual([RIGHT, { tokens: 200 }]);
  });
});

describe("a stream adds up", () => {
  const end = (path, request) => call(path, request, replyOf("chat", DONE));
  const told = (path, request, reply) =>
    stepsOf([call(path, request, reply), end("/chat/completions", { messages: [USER, USER] })]);

  test("with Gemini's partial arguments, also where the agent sends them back in pieces", () => {
    const piece = (jsonPath, value) => ({ partialArgs: [{ jsonPath, ...value }], willContinue: true });
    const contents = [
      { name: "book", willContinue: true },
      piece("$.city", { stringValue: "Os", willContinue: true }),
      piece("$.city", { stringValue: "lo" }),
      piece("$.guests[0]['first name']", { stringValue: "Ann" }),
      piece("$.guests[1].age", { numberValue: 0 }),
      piece("$.pets", { boolValue: false }),
      piece("$.note", { nullValue: "NULL_VALUE" }),
      {},
      { name: "book", ...piece("$.city", { stringValue: "Rome" }) },
      {},
    ].map((functionCall) => ({ role: "model", parts: [{ functionCall }] }));
    const reply = streamOf(...contents.map((content) => ({ candidates: [{ content }] })), {
      candidates: [{ finishReason: "STOP" }],
    });
    const asked = { role: "user", parts: [{ text: USER.content }] };
    const results = {
      role: "user",
      parts: [1, 2].map((n) => ({ functionResponse: { name: "book", response: { n } } })),
    };
    const path = "/v1beta/models/g:streamGenerateContent";
    const calls = [
      call(path, { contents: [asked] }, reply),
      call(path, { contents: [asked, ...contents, results] }, replyOf("gemini", DONE)),
    ];
    expect(stepsOf(calls)[0].split(" | ").slice(1)).toEqual([
      'book {"city":"Oslo","guests":[{"first name":"Ann"},{"age":0}],"pets":false,"note":null} {"n":1}',
      'book {"city":"Rome"} {"n":2}',
    ]);
  });

  test.each([
    ["Mistral", (text) => [{ type: "thinking", thinking: [{ type: "text", text }] }]],
    ["Databricks", (text) => [{ type: "reasoning", summary: [{ type: "summary_text", text }] }]],
  ])("without the reasoning that %s streams as a list", (_, thought) => {
    const tool_calls = [{ index: 0, id: "c", function: { name: "refund", arguments: '{"order":7}' } }];
    const contents = [
      "",
      thought("Let me "),
      thought("see."),
      [{ type: "text", text: "One" }],
      " mom",
      "ent.",
      "",
    ];
    const deltas = [...contents.map((content) => ({ content })), { tool_calls }];
    const first = call(
      "/chat/completions",
      { messages: [USER] },
      streamOf(...deltas.map((delta) => ({ choices: [{ delta }] })), "[DONE]"),
    );
    const messages = [
      USER,
      { role: "assistant", tool_calls },
      { role: "tool", tool_call_id: "c", content: "ok" },
    ];
    expect(stepsOf([first, end("/chat/completions", { messages })])).toEqual(RIGHT);
    expect(JSON.stringify(first.answer)).toContain("Let me see.");
  });

  test("from Ollama's lines", () => {
    const tool_calls = [{ function: { name: "refund", arguments: { order: 7 } } }];
    const lines = [
      { message: { tool_calls }, done: false },
      { message: { tool_calls }, done: false },
      { done: true },
    ];
    const reply = keptReply(
      Buffer.from(lines.map((each) => JSON.stringify(each)).join("\n")),
      "application/x-ndjson",
    );
    expect(told("/api/chat", { model: "m", messages: [USER] }, reply)[0].match(/refund/g)).toHaveLength(2);
  });

  test("from the first version of Interactions, with a tool that Google ran", () => {
    const reply = streamOf(
      { event_type: "content.start", index: 0, content: { type: "google_search_call" } },
      {
        event_type: "content.delta",
        index: 0,
        delta: { type: "google_search_call", id: "s", arguments: { q: 1 } },
      },
      {
        event_type: "content.start",
        index: 1,
        content: { type: "google_search_result", call_id: "s", result: "ok" },
      },
      { event_type: "interaction.complete", interaction: { id: "v1_1", status: "completed" } },
    );
    expect(told("/v1beta/interactions", { input: [USER] }, reply)[0]).toBe(' | google_search {"q":1} ok');
  });
});

describe.each([
  ["/v1/responses", "responses", "resp_1"],
  ["/v1beta/interactions", "interactions", "v1_1"],
])("a call to %s in the background", (path, api, id) => {
  const start = call(path, { input: USER.content, background: true }, { json: { id, status: "queued" } });
  const look = (reply) => call(`GET ${path}/${id}`, "", reply);
  const [poll, fetched] = [look({ json: { id, status: "in_progress" } }), look(replyOf(api, CALLS))];

  test("counts once, when it is fetched", () => {
    const calls = [start, poll, fetched, fetched];
    const meter = new AgentMeter({ limits: { tokens: 100 } });
    for (const { answer } of calls) meter.bill(answer, 0);
    expect([stepsOf(calls), usageOf(calls), meter.spend.input_tokens, meter.unreported]).toEqual([
      ['One moment. | refund {"order":7} undefined', "Done."],
      { tokens: 100 },
      90,
      0,
    ]);
    expect(meter.capReached()).toContain("agent.limits.tokens");
  });

  test("is an error if it is never fetched, unless the agent crashed", () => {
    expect(() => stepsOf([start])).toThrow("never fetched");
    expect(() => stepsOf([start, poll])).toThrow("never fetched");
    expect(stepsOf([start], { crash: "TypeError" })).toEqual(["Done."]);
  });

  test("that fails is an outage", () => {
    expect(look({ json: { id, status: "failed" } }).answer.failed.mayPass).toBe(true);
  });
});

describe("a call that cannot be read", () => {
  const chat = { model: "m", messages: [USER] };
  const packed = (body, name) => parseRequest(body, { "content-encoding": name });

  test.each([
    ["compression", "/chat/completions", packed(Buffer.from("x"), "lz4"), replyOf("chat", DONE)],
    [
      "compression",
      "/chat/completions",
      packed(gzipSync("{}").subarray(0, 12), "gzip"),
      replyOf("chat", DONE),
    ],
    ["not JSON", "/chat/completions", parseRequest(Buffer.from([0xa1, 0])), replyOf("chat", DONE)],
    ["no message", "/chat/completions", chat, { json: { choices: [{ said: "Hi" }] } }],
    ['found an object with "said"', "/v2/chat", chat, { json: { said: "Hi" } }],
    ["not known", "/model/m/invoke", chat, { json: { said: "Hi" } }],
    [
      "runs that agent itself",
      "/v1/threads/thread_1/runs",
      { assistant_id: "a" },
      { json: { status: "queued" } },
    ],
  ])("is an error that says: %s", (why, path, request, reply) => {
    expect(() => stepsOf([call(path, request, reply)])).toThrow(why);
  });

  const frames = replyAs("converse", CALLS).events;
  test.each([
    ["stops early", frames.slice(0, -2)],
    ["is cut inside a frame", [...frames.slice(0, -1), frames.at(-1).subarray(0, 30)]],
    [
      "ends in an exception",
      [frames[0], amazonFrame(["throttlingException", { message: "Slow down." }], "exception")],
    ],
  ])("is an outage where Bedrock's stream %s", (_, sent) => {
    expect(
      readAnswer("/model/m/converse-stream", keptReply(Buffer.concat(sent), AMAZON)).failed.mayPass,
    ).toBe(true);
  });

  test.each([{ error: { code: 502 } }, { finish_reason: "error" }])(
    "is an outage where a choice has %j",
    (more) => {
      const json = { choices: [{ message: { role: "assistant", content: "Do" }, ...more }] };
      expect(readAnswer("/chat/completions", { json }, chat).failed.mayPass).toBe(true);
    },
  );

  test("is none where the model only draws or counts", () => {
    expect(readAnswer("/model/m/invoke", { json: { images: ["a"] } }, { prompt: "A cat" })).toBeUndefined();
    expect(readAnswer("/v1/messages/count_tokens", { json: { input_tokens: 9 } }, chat)).toBeUndefined();
  });
});

describe("tokens are counted and priced", () => {
  const prices = { input: 1000, cached_input: 100, output: 10_000 };
  const plain = { input_tokens: 10, output_tokens: 1 };
  const cached = { ...plain, cache_read_input_tokens: 100, cache_creation_input_tokens: 1000 };
  const message = (usage) => ["/v1/messages", { json: { content: [], usage } }];
  const iterations = [
    { type: "compaction", input_tokens: 1000, output_tokens: 100 },
    { type: "message", ...plain },
  ];
  const details = { cached_tokens: 100, cache_write_tokens: 1000 };
  const bedrock = {
    inputTokens: 10,
    outputTokens: 1,
    cacheReadInputTokens: 100,
    cacheWriteInputTokens: 1000,
  };
  const embedded = [
    "/v1/embeddings",
    { json: { data: [], usage: { prompt_tokens: 1000, total_tokens: 1000 } } },
  ];

  test.each([
    ["a cache write", message(cached), {}, 1111, 1.28],
    [
      "one for an hour",
      message({ ...cached, cache_creation: { ephemeral_1h_input_tokens: 400 } }),
      {},
      1111,
      1.58,
    ],
    ["one at its own price", message(cached), { cache_write: 500 }, 1111, 0.53],
    [
      "one at OpenAI",
      [
        "/responses",
        { json: { output: [], usage: { ...plain, input_tokens: 1110, input_tokens_details: details } } },
      ],
      {},
      1111,
      1.28,
    ],
    [
      "one at Bedrock",
      ["/model/m/converse", { json: { output: { message: {} }, usage: bedrock } }],
      {},
      1111,
      1.28,
    ],
    [
      "one through a gateway that counts it twice",
      ["/chat/completions", { json: { choices: [], usage: { ...cached, prompt_tokens: 1110 } } }],
      {},
      1111,
      1.28,
    ],
    [
      "one at Vercel",
      [
        "/language-model",
        {
          json: {
            content: [],
            finishReason: "stop",
            usage: {
              inputTokens: { total: 1110, cacheRead: 100, cacheWrite: 1000 },
              outputTokens: { total: 1 },
            },
          },
        },
      ],
      {},
      1111,
      1.28,
    ],
    [
      "Groq's stream",
      ["/chat/completions", streamOf({ choices: [], x_groq: { usage: plain } }, "[DONE]")],
      {},
      11,
      0.02,
    ],
    [
      "Gemini's thoughts",
      [
        "/g:generateContent",
        { json: { candidates: [], usageMetadata: { promptTokenCount: 10, thoughtsTokenCount: 1 } } },
      ],
      {},
      11,
      0.02,
    ],
    [
      "Ollama's counts",
      ["/api/chat", { json: { done: true, prompt_eval_count: 10, eval_count: 1 } }],
      {},
      11,
      0.02,
    ],
    ["a compaction", message({ ...plain, iterations }), {}, 1111, 2.02],
    [
      "one in a stream",
      [
        "/v1/messages",
        streamOf(
          { type: "message_start", message: { usage: { ...plain, iterations: [iterations[0]] } } },
          { type: "message_delta", usage: { input_tokens: null, iterations } },
          { type: "message_stop" },
        ),
      ],
      {},
      1111,
      2.02,
    ],
    ["one at OpenAI", ["/v1/responses/compact", { json: { output: [USER], usage: plain } }], {}, 11, 0.02],
    ["embeddings", embedded, {}, 1000, 1],
    ["embeddings at their own price", embedded, { embedding: 10 }, 1000, 0.01],
    [
      "embeddings at Bedrock",
      ["/model/m/invoke", { json: { embedding: [1], inputTextTokenCount: 5 } }],
      {},
      5,
      0.005,
    ],
    [
      "embeddings with no count",
      ["/v1beta/models/e:embedContent", { json: { embedding: {} } }],
      {},
      10,
      0.01,
    ],
  ])("%s", (_, [path, reply], more, tokens, cost) => {
    const made = call(path, { input: "a".repeat(40) }, reply);
    const meter = new AgentMeter({ prices: { ...prices, ...more } });
    meter.bill(made.answer, 0);
    expect(usageOf([made], { ...prices, ...more })).toEqual({ tokens, cost });
    expect(meter.spend.usd).toBeCloseTo(cost);
  });
});

describe("state that the provider keeps or signs", () => {
  const responses = (request) => ({ path: "/v1/responses", request });
  const thinking = {
    path: "/v1/messages",
    request: { messages: [{ content: [{ type: "thinking", signature: "a" }] }] },
  };
  const previous = responses({ previous_response_id: "resp_1" });

  test("is changed by a call in a conversation, and not by one that names a response", () => {
    const sent = [
      responses({ conversation: { id: "conv_1" } }),
      { path: "/v1/conversations/conv_1/items" },
      responses({ tools: [{ type: "code_interpreter", container: "cntr_1" }] }),
      previous,
      thinking,
    ];
    expect(sent.map(changesProviderState)).toEqual([true, true, true, false, false]);
  });

  test("gives a trace what the agent put in a conversation", () => {
    const items = [{ type: "function_call_output", call_id: "call_1_0", output: "ok" }];
    expect(
      stepsOf([
        call("/v1/responses", { conversation: "conv_1", input: USER.content }, replyOf("responses", CALLS)),
        call("/v1/conversations/conv_1/items", { items }, { json: { object: "list" } }),
        call("/v1/responses", { conversation: "conv_1" }, replyOf("responses", DONE, false, 2)),
      ]),
    ).toEqual(RIGHT);
  });

  test.each([
    [thinking, 400, "Invalid `signature` in `thinking` block.", true],
    [responses({ input: [{ encrypted_content: "a" }] }), 400, '{"code":"invalid_encrypted_content"}', true],
    [previous, 400, '{"code":"previous_response_not_found"}', true],
    [
      responses({ input: [{ type: "item_reference", id: "rs_1" }] }),
      404,
      "Item with id 'rs_1' not found.",
      true,
    ],
    [
      { path: "/m:generateContent", request: { contents: [{ parts: [{ thoughtSignature: "a" }] }] } },
      400,
      "Corrupted thought signature.",
      true,
    ],
    [{ path: "GET /v1/responses/resp_1", request: "" }, 404, "Not found", true],
    [
      { path: "/m:generateContent", request: { cachedContent: "cachedContents/a" } },
      403,
      "CachedContent not found (or permission denied)",
      true,
    ],
    [previous, 404, "The model `m` does not exist.", false],
    [previous, 400, "The context is too long.", false],
    [thinking, 403, "The request signature we calculated does not match.", false],
    [responses({ input: "Hi" }), 400, "Function call is missing a thought_signature.", false],
  ])("refused: %j %i %s is %s", (sent, status, said, isRefused) => {
    expect(refusesProviderState(sent, status, said)).toBe(isRefused);
  });
});
