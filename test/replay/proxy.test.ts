import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { ignoring, RequestMatcher } from "../../src/agent/record/matching.js";
import { baseUrls, needsKey } from "../../src/agent/record/variables.js";
import { keptReply, parseRequest, replyOnWire } from "../../src/agent/record/wire.js";
import { finalAnswer } from "../../src/domain/trace.js";
import { exchangeLines, exchangesIn } from "../../src/store/exchanges.js";
import { script } from "../agent/setup.js";
import { team } from "../run/team.js";
import { replyAs } from "../support/model.js";
import { jsonl, project, workspace } from "../support/workspace.js";
import { acting, chat, model, tapeFor } from "./setup.js";

const HELLO = [{ role: "user", content: "Hello" }];
const hi = () => ({ text: "Hi." });
const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

test("a stream is passed on as it arrives", async () => {
  const { events } = replyAs("chat", { text: "Good morning." });
  let finish = () => {};
  const { env } = await model((_, response) => {
    stream(response).write(events[0]);
    finish = () => response.end(events.slice(1).join(""));
  });
  const { run } = await acting(async (post) => {
    const reply = await post("/chat/completions", { messages: HELLO, stream: true });
    let text = "";
    for await (const piece of reply.body.pipeThrough(new TextDecoderStream())) {
      if (text === "") finish();
      text += piece;
    }
    return String(text === events.join(""));
  }, env);
  expect(finalAnswer(await run())).toBe("true");
});

test("a key reaches the provider and is not kept, even where a request repeats it", async () => {
  const { env, requests } = await model(hi);
  const headers = { authorization: "Bearer sk-from-a-file" };
  const body = { messages: [{ role: "user", content: "Is sk-from-a-file valid?" }] };
  const { run } = await acting(
    async (post) => (await post("/chat/completions?key=in-the-query&v=1", body, { headers })).statusText,
    env,
  );
  const { recording } = await run();
  expect(requests[0]).toMatchObject({ url: "/v1/chat/completions?key=in-the-query&v=1", headers });
  expect(recording.exchanges).toMatchObject([{ path: "/v1/chat/completions?v=1", hash: expect.any(String) }]);
  expect(JSON.stringify(recording)).not.toMatch(/from-a-file|in-the-query/);
});

test("an address serves only its own trial, and only what is under the provider's base URL", async () => {
  const { env, requests } = await model(hi);
  const seen = [];
  const { run } = await acting(async (_, { base_urls: { OPENAI_BASE_URL: url } }) => {
    const tries = [
      `${url}/../admin`,
      `${url}x/chat/completions`,
      ...seen.map((old) => `${old}/chat/completions`),
    ];
    seen.push(url);
    const replies = await Promise.all(tries.map((each) => fetch(each, { method: "POST", body: "{}" })));
    return replies.map(({ status }) => status).join();
  }, env);
  await run();
  expect([finalAnswer(await run({}, 1)), requests]).toEqual(["404,404,404", []]);
});

test("a compressed reply is read, under a variable that the config names", async () => {
  const { env, origin } = await model((_, response) => {
    response
      .writeHead(200, { "content-encoding": "gzip" })
      .end(gzipSync(JSON.stringify(replyAs("chat", hi()).whole)));
  });
  const act = async (post) =>
    (await (await post("/chat/completions", { messages: HELLO }, { variable: "MY_URL" })).json()).model;
  const { run } = await acting(act, env, { record: { variables: { MY_URL: origin } } });
  expect((await run()).usage.tokens).toBe(100);
});

describe("a provider's failure that the agent swallows", () => {
  const swallowing = async (post) => {
    const reply = post(
      "/chat/completions",
      { messages: HELLO, stream: true },
      { signal: AbortSignal.timeout(400) },
    );
    return reply
      .then((each) => each.text())
      .then(
        () => "Sorry.",
        () => "Sorry.",
      );
  };
  const [opening] = replyAs("chat", hi()).events;

  test.each([
    ["a rate limit", (response) => response.writeHead(429).end()],
    ["a refused key", (response) => response.writeHead(401).end()],
    ["a dropped connection", (response) => response.destroy()],
    [
      "an error inside a stream",
      (response) => stream(response).end(`${opening}data: {"error": {"message": "Busy"}}\n\n`),
    ],
    ["a stream that breaks off", (response) => stream(response).end(opening)],
    ["silence", () => {}],
    [
      "only comments that keep the connection open",
      (response) => {
        const timer = setInterval(() => response.write(": busy\n\n"), 20);
        stream(response).on("close", () => clearInterval(timer));
      },
    ],
  ])("is an outage, and is not kept: %s", async (_, fail) => {
    const { env } = await model((_, response) => void fail(response));
    expect(await (await acting(swallowing, env)).run()).toMatchObject({
      crash: expect.stringContaining("provider failed"),
      recording: { exchanges: [] },
    });
  });

  test("is none where the request was at fault, or the agent's own retry went well", async () => {
    const statuses = [400, 503];
    const { env } = await model((_, response) =>
      statuses.length > 0 ? void response.writeHead(statuses.shift()).end("{}") : hi(),
    );
    const { run } = await acting(async (post) => {
      await chat(post, []);
      return ((await chat(post, HELLO)) ?? (await chat(post, HELLO))).content;
    }, env);
    const { crash, recording } = await run();
    expect([crash, recording.exchanges.map(({ status }) => status)]).toEqual([undefined, [400, undefined]]);
  });

  test("is tried again, and only the try that counts is kept", async () => {
    const { env, requests } = await model((_, response) =>
      requests.length === 2 ? void response.writeHead(503).end("{}") : hi(),
    );
    const act = async (post) =>
      (await chat(post, HELLO)) && ((await chat(post, [...HELLO, ...HELLO]))?.content ?? "Sorry.");
    const trace = await (await acting(act, env, { retries: 1 })).run();
    expect([finalAnswer(trace), trace.usage.tokens, requests.length]).toEqual(["Hi.", 200, 4]);
  });
});

test("a stream that the agent leaves early is still kept whole", async () => {
  const { events } = replyAs("chat", hi());
  const { env } = await model(async (_, response) => {
    stream(response).write(events[0]);
    await once(AbortSignal.timeout(50), "abort");
    response.end(events.slice(1).join(""));
  });
  const { run } = await acting(async (post) => {
    await (await post("/chat/completions", { messages: HELLO, stream: true })).body.cancel();
    return "Done";
  }, env);
  expect(replyOnWire((await run()).recording.exchanges[0].reply).body).toBe(events.join(""));
});

describe("keys and providers", () => {
  test("a command replays with a placeholder, and a miss with no provider is an error", async () => {
    const { env, origin } = await model(hi);
    const command =
      script(`const { MY_BASE_URL: url, MY_API_KEY: key, NOTE: content = "Hello" } = process.env;
      if (!key) throw new Error("No key");
      fetch(url + "/chat/completions", { method: "POST", body: JSON.stringify({ messages: [{ role: "user", content }] }) })
        .then((reply) => console.log(reply.status));`);
    const config = { agent: { command, record: { variables: ["MY_BASE_URL"] } }, recordings: "kept" };
    const { cli, lines } = team({
      config,
      files: { "cases.jsonl": jsonl([{ id: "a", input: "Hi", expect: { contains: ["200"] } }]) },
    });
    await cli("pin --trials 1", { env: { ...env, MY_BASE_URL: origin, MY_API_KEY: "real" } });
    expect((await cli("run --trials 1 --json", { env })).json.counts.pass).toBe(1);
    expect((await cli("run --trials 1", { env: { ...env, NOTE: "Other" } })).code).toBe(2);
    expect(lines(".tiergate/run/decisions.jsonl")).toMatchObject([
      { reason: "agent_call_not_recorded", error: expect.stringContaining("MY_BASE_URL") },
    ]);
  });

  test("only an agent behind a URL is offered the usual base URLs, and a .env file's address counts", () => {
    const dir = workspace({
      ".git/HEAD": "",
      ".env": "OPENAI_BASE_URL=https://gateway.test/v1",
      "app/a": "",
    });
    const urlsOf = (agent) =>
      baseUrls(project({ agent }, `${dir}/app`), { variables: {} }, {}).map(({ url }) => url);
    const [openai, anthropic] = urlsOf({ url: "http://127.0.0.1:1" });
    expect([openai.host, needsKey(openai), needsKey(anthropic)]).toEqual(["gateway.test", false, true]);
    expect(urlsOf({ command: "x" })).toEqual([]);
  });
});

test("a stream without end stops at the limit, though the agent reads nothing", async () => {
  let sent = 0;
  const { env } = await model(async (_, response) => {
    const closed = new AbortController();
    stream(response).on("close", () => closed.abort());
    for (const piece = `data: "${"x".repeat(2 ** 20)}"\n\n`; !closed.signal.aborted; sent++)
      if (!response.write(piece)) await once(response, "drain", closed).catch(() => {});
  });
  const { run } = await acting(
    async (post) => (await post("/chat/completions", { messages: HELLO })).statusText,
    env,
  );
  expect([(await run()).crash, sent < 50]).toEqual([expect.stringContaining("past 32 MB"), true]);
});

test.each([
  ["a provider that stalls late is an outage", new Promise(() => {}), "provider failed"],
  ["an agent that was only slow itself has crashed", undefined, "timed out"],
])("at the time-out, %s", async (_, stall, crash) => {
  const { env } = await model(async () => (await (stall ?? once(AbortSignal.timeout(350), "abort"))) && hi());
  const act = async (post) => (await once(AbortSignal.timeout(1000), "abort")) && chat(post, HELLO);
  expect((await (await acting(act, env, { timeout: 1.3 })).run()).crash).toContain(crash);
});

describe("a kept reply", () => {
  const again = (text, type) =>
    replyOnWire(JSON.parse(JSON.stringify(keptReply(Buffer.from(text), type)))).body;
  const reply = { text: "Hello 🌤, ".repeat(99), calls: [{ name: "book", args: { city: "Paris" } }] };

  test.each(["chat", "responses", "anthropic", "gemini"])(
    "gives the same stream again, from far fewer events: %s",
    (api) => {
      const sent = replyAs(api, reply).events.join("");
      expect(again(sent, "text/event-stream")).toBe(sent);
      expect(keptReply(Buffer.from(sent), "text/event-stream").events.length).toBeLessThan(12);
    },
  );

  test("has its numbers as they were written", () => {
    const sent = '{"input":{"amount":1.0,"id":12345678901234567891,"note":"1.0 \\" 2.0"}}';
    expect(again(sent, "application/json")).toBe(sent);
  });
});

describe("requests", () => {
  const sent = (text, more) => ({
    via: "model",
    host: "a.test",
    path: "/p",
    request: parseRequest(Buffer.from(text)),
    ...more,
  });
  const tapeOf = (...texts) =>
    tapeFor({ exchanges: texts.map((text, at) => ({ ...sent(text), reply: { json: at } })) });
  const replies = (tape, ...texts) => texts.map((text) => tape.add(sent(text)).reply?.json);
  const differenceOf = (tape, ...asked) => {
    tape.add(sent(...asked)).reply ??= { json: "live" };
    return tape.difference()?.at;
  };

  test("differ by their host, their headers and the order of a schema's fields", () => {
    const text = '{"tools":[{"properties":{"why":{},"answer":{}}}]}';
    const others = [
      [text],
      [text, { host: "b.test" }],
      [text, { headers: { "x-route": "small" } }],
      ['{"tools":[{"properties":{"answer":{},"why":{}}}]}'],
    ];
    expect(others.map((asked) => differenceOf(tapeOf(text), ...asked))).toEqual([
      undefined,
      "host",
      "headers.x-route",
      "the order of a schema's fields",
    ]);
  });

  test("name a changed system prompt, though it follows the messages", () => {
    const tape = tapeOf('{"messages":[1],"system":"Old"}', '{"messages":[1,2],"system":"Old"}');
    expect(differenceOf(tape, '{"messages":[1],"system":"New"}')).toBe("system");
  });

  test("ignore a pattern in what the model was told, and never in what it said", () => {
    const matcher = new RequestMatcher([ignoring("\\d+")], []);
    const steps = (told, said, order) =>
      matcher.comparedSteps([
        { role: "system", text: `At ${told}`, calls: [] },
        {
          role: "assistant",
          text: `Pay ${said}`,
          calls: [{ name: "pay", args: { order }, result: { text: `${told}` } }],
        },
      ]);
    expect(steps(2, 5, "7")).toEqual(steps(1, 5, "7"));
    expect(steps(1, 500, "7")).not.toEqual(steps(1, 5, "7"));
    expect(steps(1, 5, "8")).not.toEqual(steps(1, 5, "7"));
  });

  test("match in any order and however they are written, and equal ones in turn", () => {
    const tape = tapeOf('{"a":1,"b":2}', '{"c":12345678901234567891}', '{"a":1,"b":2}');
    const asked = [
      '{"c":12345678901234567892}',
      '{"c":12345678901234567891}',
      '{"b": 2.0, "a": 1}',
      '{"a":1,"b":2}',
      '{"a":1,"b":2}',
    ];
    expect(replies(tape, ...asked)).toEqual([undefined, 1, 0, 2, undefined]);
  });

  test("are not replayed after a first reply that was live, since a match would then depend on the pinned result", () => {
    const tape = tapeOf('{"a":1}', '{"b":1}');
    tape.add(sent('{"a":2}')).isLive = true;
    expect(replies(tape, '{"b":1}')).toEqual([undefined]);
  });

  test("are stored as what is new in them, also where the oldest messages drop out", () => {
    const message = (n) => ({ role: "user", content: `message ${n} ${"x".repeat(50)}` });
    const exchanges = Array.from({ length: 30 }, (_, n) => ({
      via: "V",
      path: "/p",
      request: {
        model: "m",
        messages: [{ role: "system", content: `at ${n}` }, ...[0, 1, 2, 3].map((back) => message(n + back))],
        ...(n % 2 && { stop: [[0, 1]] }),
      },
    }));
    const text = JSON.stringify(exchangeLines(exchanges));
    expect(exchangesIn(JSON.parse(text))).toEqual(exchanges);
    expect(text.match(/message \d/g)).toHaveLength(33);
  });
});
