import { describe, expect, test } from "vitest";
import { finalAnswer } from "../../src/domain/trace.js";
import { LIMITS } from "../../src/text/limits.js";
import { says, user } from "../support/builders.js";
import { serve } from "../support/server.js";
import { open } from "./setup.js";

const KEY = "k-0123456789abcdef";

/** An agent behind a server, whose `answer` gets the request's body, the response, and the requests so far. */
async function served(answer, { path = "/run", ...config } = {}) {
  const seen = [];
  const origin = await serve(async (request, text, response) => {
    seen.push({ path: request.url, headers: request.headers, body: JSON.parse(text) });
    const reply = await answer(seen.at(-1).body, response, seen.length);
    if (reply !== undefined) response.end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  return { seen, ...(await open({ url: origin + path, ...config }, { env: { AGENT_PASS: KEY } })) };
}

function status(response, code, body = "") {
  response.writeHead(code, { "retry-after": "0", location: "/elsewhere" });
  return body;
}

const completion = (content) => ({
  model: "m-1",
  choices: [{ message: { content } }],
  usage: { total_tokens: 9 },
});

test("an endpoint gets the case, the key and the headers, and answers with a trace", async () => {
  const { run, seen } = await served(() => ({ output: "Done", outcome: true }), {
    api_key_env: "AGENT_PASS",
    headers: { "x-team": 7 },
  });
  expect(await run({ expect: { answer: "x" } })).toMatchObject({ steps: [{}, says("Done")], outcome: true });
  expect(seen[0].body).toEqual({ id: "case-1", input: "Refund order 7.", trial: 0, metadata: {} });
  expect(seen[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-team": "7" });
});

test("a key may go in another header, and must be set", async () => {
  const { run, seen } = await served(() => "", { api_key_env: "AGENT_PASS", api_key_header: "api-key" });
  await run();
  expect(seen[0].headers["api-key"]).toBe(KEY);
  await expect(served(() => "", { api_key_env: "UNSET" })).rejects.toThrow("UNSET is not set");
});

test("no more runs go at once than concurrency allows", async () => {
  const held = [];
  const answered = [];
  const answer = (_, response) => {
    if (held.push(response) !== 2) return;
    setTimeout(() => answered.push(held.splice(0).map((each) => each.end("Done")).length), 30);
  };
  const { run } = await served(answer, { concurrency: 2 });
  await Promise.all([0, 1, 2, 3].map((trial) => run({}, trial)));
  expect(answered).toEqual([2, 2]);
});

describe("an OpenAI-compatible endpoint", () => {
  test.each([{ path: "/v1/chat/completions" }, { path: "/v1/", api: "openai" }])(
    "is asked in its way, with %j",
    async (config) => {
      const { run, seen } = await served(() => completion("Done"), { ...config, model: "m" });
      const trace = await run({ metadata: { messages: ["of an earlier run"] } });
      expect(trace).toMatchObject({ steps: [{}, says("Done")], model: "m-1", usage: { tokens: 9 } });
      expect(seen[0].path).toBe("/v1/chat/completions");
      expect(seen[0].body).toEqual({ model: "m", messages: [{ role: "user", content: "Refund order 7." }] });
    },
  );

  test("gets an input of messages whole, whose assistant's words are not this run's", async () => {
    const input = ["user", "assistant", "user"].map((role, at) => ({ role, content: `Said ${at}` }));
    const { run, seen } = await served(() => completion("Done"), { api: "openai" });
    expect((await run({ input })).steps).toEqual([user("Said 0"), user("Said 2"), says("Done")]);
    expect(seen[0].body.messages).toEqual(input);
  });

  test("gets the conversation so far at each turn", async () => {
    const { run, seen } = await served((_, __, count) => completion(`Reply ${count}`), { api: "openai" });
    expect((await run({ input: { turns: ["Hi", "Bye"] } })).usage.tokens).toBe(18);
    expect(seen[1].body.messages.map(({ content }) => content)).toEqual(["Hi", "Reply 1", "Bye"]);
  });

  test("that sends something else is a fault of the set-up", async () => {
    const { run } = await served(() => ({ status: "ok" }), { api: "openai" });
    await expect(run()).rejects.toThrow('no chat completion: found an object with "status"');
  });
});

describe("a fault", () => {
  test.each([429, 500, 503])("of %d that passes is tried again", async (code) => {
    const { run } = await served((_, response, count) => (count < 3 ? status(response, code) : "Done"));
    expect(finalAnswer(await run())).toBe("Done");
  });

  test("of a dropped connection is tried again", async () => {
    const { run } = await served((_, response, count) => (count === 1 ? void response.destroy() : "Done"));
    expect(finalAnswer(await run())).toBe("Done");
  });

  test.each([
    [500, 3],
    [422, 1],
  ])("of %d that lasts is a crash, after %d requests", async (code, requests) => {
    const { run, seen } = await served((_, response) => status(response, code, "Oops"));
    expect([(await run()).crash, seen.length]).toEqual([`The agent answered ${code}: Oops`, requests]);
  });

  test.each([
    [401, 1],
    [404, 1],
    [307, 1],
    [429, 3],
  ])("of %d is an error that ends the other runs, and shows no key", async (code, requests) => {
    const config = { api_key_env: "AGENT_PASS", path: "/run?key=hidden", concurrency: 1 };
    const { run, seen } = await served((_, response) => status(response, code, `Bad ${KEY}`), config);
    const [{ reason }, other] = await Promise.allSettled([run(), run({}, 1)]);
    expect(reason.message).toContain(`/run answered ${code}: Bad`);
    expect(reason.message).not.toMatch(/0123456789|hidden/);
    expect([other.reason, seen.length]).toEqual([reason, requests]);
  });

  test("of no answer in time is a crash", async () => {
    const { run } = await served(() => undefined, { timeout: 0.5 });
    expect((await run()).crash).toBe("The agent timed out after 0.5 s.");
  });

  test("of a reply past the limit is a crash", async () => {
    const { run } = await served(() => "x".repeat(LIMITS.traceBytes + 1));
    expect((await run()).crash).toBe("The agent sent over 32 MB.");
  });
});

describe("over several turns of the user", () => {
  const input = { turns: ["Yes", "Yes", "Bye"] };
  const reply = ({ turn }) => ({ role: "assistant", content: `Reply ${turn}` });

  test.each([
    ["text", (request) => reply(request).content],
    ["its own messages", (request) => [reply(request)]],
    ["the turn", (request) => [request.messages.at(-1), reply(request)]],
    ["the whole conversation", (request) => ({ messages: [...request.messages, reply(request)] })],
  ])("an agent may answer with %s", async (_, answer) => {
    const { run } = await served(answer);
    expect((await run({ input })).steps).toEqual(
      input.turns.flatMap((said, turn) => [user(said), says(`Reply ${turn}`)]),
    );
  });

  test("each trial has a session of its own", async () => {
    const { run, seen } = await served(() => "Done");
    await run({ input }, 0);
    await run({ input }, 1);
    const sessions = seen.map(({ body }) => body.session);
    expect(sessions.map((session) => sessions.indexOf(session))).toEqual([0, 0, 0, 3, 3, 3]);
  });

  test("a crash ends the case, and keeps what was said", async () => {
    const { run } = await served(({ turn }, response) => (turn === 1 ? status(response, 400) : "Done"));
    expect(await run({ input })).toMatchObject({
      steps: [user("Yes"), says("Done"), user("Yes")],
      crash: "The agent answered 400.",
    });
  });
});
