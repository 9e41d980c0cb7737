import { describe, expect, test } from "vitest";
import { acting, chat, model } from "./setup.js";

const ASKED = "Refund order 7.";
const [SYSTEM, USER] = [
  { role: "system", content: "Be brief." },
  { role: "user", content: ASKED },
];
const refund = (order) => ({ name: "refund", args: { order } });
const schema = { type: "object", required: ["order"] };
const tools = [{ type: "function", function: { name: "refund", parameters: schema } }];
const resultOf = ({ tool_calls }, content = "ok") =>
  tool_calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content }));

const brief = ({ steps }) =>
  steps.map(({ role, text, calls }) =>
    [
      `${role}: ${text}`,
      ...calls.map(({ name, args, result }) => `${name}(${args.order}) ${result?.text}`),
    ].join(" | "),
  );
const OPENING = ["system: Be brief.", `user: ${ASKED}`];

/** The trace of an agent whose model gives `replies` in turn. */
async function traceOf(replies, act, more, config) {
  const { env } = await model(() => replies.shift());
  return (await acting(act, env, config)).run(more);
}

const APIS = {
  chat: (isSecond) => [
    "/chat/completions",
    {
      tools,
      messages: [
        SYSTEM,
        USER,
        ...(isSecond
          ? [
              {
                role: "assistant",
                tool_calls: [{ id: "c", function: { name: "refund", arguments: '{"order":7}' } }],
              },
              { role: "tool", tool_call_id: "c", content: "ok" },
            ]
          : []),
      ],
    },
  ],
  responses: (isSecond) => [
    "/responses",
    {
      instructions: SYSTEM.content,
      tools: [{ type: "function", name: "refund", parameters: schema }],
      ...(isSecond
        ? {
            previous_response_id: "resp_1",
            input: [{ type: "function_call_output", call_id: "call_1_0", output: "ok" }],
          }
        : { input: ASKED }),
    },
  ],
  anthropic: (isSecond) => [
    "/v1/messages",
    {
      system: SYSTEM.content,
      tools: [{ name: "refund", input_schema: schema }],
      messages: [
        USER,
        ...(isSecond
          ? [
              {
                role: "assistant",
                content: [{ type: "tool_use", id: "c", name: "refund", input: { order: 7 } }],
              },
              { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "ok" }] },
            ]
          : []),
      ],
    },
    { variable: "ANTHROPIC_BASE_URL" },
  ],
  gemini: (isSecond, stream) => [
    `/v1beta/models/m:${stream ? "streamGenerateContent?alt=sse" : "generateContent"}`,
    {
      systemInstruction: { parts: [{ text: SYSTEM.content }] },
      tools: [{ functionDeclarations: [{ name: "refund", parameters: schema }] }],
      contents: [
        { role: "user", parts: [{ text: ASKED }] },
        ...(isSecond
          ? [
              { role: "model", parts: [{ functionCall: refund(7) }] },
              { role: "user", parts: [{ functionResponse: { name: "refund", response: { is: "ok" } } }] },
            ]
          : []),
      ],
    },
    { variable: "GOOGLE_GEMINI_BASE_URL" },
  ],
};

test.each(
  Object.keys(APIS).flatMap((api) => [
    [api, false],
    [api, true],
  ]),
)("an agent that prints only its answer gets its trace: %s, streamed %s", async (api, stream) => {
  const act = async (post) => {
    for (const [path, body, options] of [false, true].map((isSecond) => APIS[api](isSecond, stream)))
      await (await post(path, { ...body, stream }, options)).text();
    return "It is refunded.";
  };
  const replies = [{ text: "One moment, please.", calls: [refund(7)] }, { text: "It is refunded." }];
  const trace = await traceOf(replies, act, {}, { prices: { input: 1, output: 1 } });
  const result = api === "gemini" ? '{"is":"ok"}' : "ok";
  expect(brief(trace)).toEqual([
    ...OPENING,
    `assistant: One moment, please. | refund(7) ${result}`,
    "assistant: It is refunded.",
  ]);
  expect(trace).toMatchObject({
    model: "scripted-1",
    usage: { tokens: 200, cost: 0.0002 },
    tools: [{ name: "refund", parameters: schema }],
  });
});

describe("the conversation", () => {
  const DONE = [...OPENING, "assistant:  | refund(7) ok", "assistant: Done."];
  const finish = async (post, made) => (await chat(post, [SYSTEM, USER, made, ...resultOf(made)])).content;

  test.each([
    ["the first of two", 1, [refund(9), refund(7)], []],
    ["the second of two", 0, [refund(7), refund(9)], []],
    ["one that the agent corrected", 1, [refund(9), refund(7)], [{ role: "user", content: "Not that one." }]],
  ])(
    "leaves out a reply that was thrown away, though its tokens count: %s",
    async (_, used, calls, nudge) => {
      const act = async (post) => {
        const made = [await chat(post, [SYSTEM, USER]), await chat(post, [SYSTEM, USER, ...nudge])][used];
        return (await chat(post, [SYSTEM, USER, ...nudge, made, ...resultOf(made)])).content;
      };
      const trace = await traceOf([...calls.map((call) => ({ calls: [call] })), { text: "Done." }], act);
      expect([brief(trace).filter((step) => !step.includes("Not that")), trace.usage.tokens]).toEqual([
        DONE,
        300,
      ]);
    },
  );

  test("has the printed answer, and no words of calls on the side", async () => {
    const act = async (post) => {
      await chat(post, [{ role: "user", content: "Is this safe?" }]);
      await finish(post, await chat(post, [SYSTEM, USER]));
      await chat(post, [{ role: "user", content: "Give it a title." }]);
      return "Done.";
    };
    expect(
      brief(
        await traceOf(
          [{ text: "Safe" }, { calls: [refund(7)] }, { text: "ANSWER: Done." }, { text: "A title" }],
          act,
        ),
      ),
    ).toEqual(DONE);
  });

  test("has a sub-agent's calls, and a last call whose result no request shows", async () => {
    const act = async (post) => {
      const made = await chat(post, [SYSTEM, USER]);
      const task = { role: "user", content: "Pay order 8 back." };
      const inner = await chat(post, [task]);
      await chat(post, [task, inner, ...resultOf(inner, "paid")]);
      await finish(post, made);
      return "Done.";
    };
    const replies = [
      { calls: [refund(7)] },
      { calls: [refund(8)] },
      { text: "Paid" },
      { calls: [refund(9)] },
    ];
    expect(brief(await traceOf(replies, act)).slice(2)).toEqual([
      "assistant:  | refund(7) ok",
      "assistant:  | refund(8) paid",
      "assistant:  | refund(9) undefined",
      "assistant: Done.",
    ]);
  });

  test("keeps repeated calls that the agent has dropped from its history", async () => {
    const act = async (post) => {
      let made = await chat(post, [SYSTEM, USER]);
      for (let n = 1; made.tool_calls; n++)
        made = await chat(post, [SYSTEM, USER, made, ...resultOf(made, `try ${n}`)]);
      return made.content;
    };
    const trace = await traceOf([{ calls: [refund(7)] }, { calls: [refund(7)] }, { text: "Done." }], act);
    expect(brief(trace).slice(2, -1)).toEqual([
      "assistant:  | refund(7) try 1",
      "assistant:  | refund(7) try 2",
    ]);
  });

  test("shows what the model was told, and none of the prompt's examples", async () => {
    const examples = [
      { role: "user", content: "Hi" },
      { role: "assistant", content: "Hello" },
    ];
    const act = async (post) =>
      (await chat(post, [SYSTEM, ...examples, { role: "user", content: `Policy: 30 days. ${ASKED}` }]))
        .content;
    expect(brief(await traceOf([{ text: "Done." }], act))).toEqual([
      OPENING[0],
      `system: Policy: 30 days. ${ASKED}`,
      OPENING[1],
      "assistant: Done.",
    ]);
  });

  test("goes on over the user's turns, and the agent is sent what it would be without recording", async () => {
    const sent = [];
    const act = async (post, { messages }) => {
      sent.push(messages.map(({ role }) => role));
      const made = await chat(post, [SYSTEM, ...messages]);
      return made.tool_calls
        ? (await chat(post, [SYSTEM, ...messages, made, ...resultOf(made)])).content
        : made.content;
    };
    const trace = await traceOf([{ calls: [refund(7)] }, { text: "Done." }, { text: "Bye." }], act, {
      input: { turns: [ASKED, "Thanks."] },
    });
    expect(brief(trace)).toEqual([...DONE, "user: Thanks.", "assistant: Bye."]);
    expect(sent[1]).toEqual(["user", "assistant", "user"]);
  });

  test("ends where the agent crashed", async () => {
    const act = async (post) => (await chat(post, [SYSTEM, USER])).content.trim();
    const trace = await traceOf([{ calls: [refund(7)] }], act);
    expect([brief(trace), trace.crash]).toEqual([
      [...OPENING, "assistant:  | refund(7) undefined"],
      expect.stringContaining("TypeError"),
    ]);
  });

  test("is the agent's own where it prints its calls", async () => {
    const act = async (post) => ({
      output: await finish(post, await chat(post, [SYSTEM, USER], { tools })),
      tool_calls: [{ name: "pay", args: { order: 1 }, result: "ok" }],
    });
    const trace = await traceOf([{ calls: [refund(7)] }, { text: "Done." }], act);
    expect([brief(trace)[1], trace.tools, trace.usage.tokens]).toEqual([
      "assistant:  | pay(1) ok",
      undefined,
      200,
    ]);
  });
});

test("a call that the agent only named is read once its model calls show it, and the trace has a source", async () => {
  const { env } = await model(({ results }) =>
    results.length > 0 ? { text: "Done." } : { calls: [{ name: "refund", args: { order: 7 } }] },
  );
  const { run } = await acting(async (post) => {
    const messages = [{ role: "user", content: "Refund order 7." }];
    const first = await chat(post, messages);
    await chat(post, [
      ...messages,
      first,
      { role: "tool", tool_call_id: first.tool_calls[0].id, content: "ok" },
    ]);
    return {
      output: "Done.",
      log: ["refund(7)", "notify(7)"],
    };
  }, env);
  const [trace, other] = [await run(), await run({}, 1)];
  expect(trace.mentions).toEqual(["notify"]);
  expect(trace.source()).not.toBe(other.source());
});
