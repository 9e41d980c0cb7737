import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { finalAnswer } from "../../src/domain/trace.js";
import { open } from "../agent/setup.js";
import { team } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { serve } from "../support/server.js";
import { jsonl, project, workspace } from "../support/workspace.js";
import { chat, model } from "./setup.js";

const [PINNED_AT, A_DAY_LATER] = ["2026-01-15T12:04:10.000Z", "2026-01-16T15:22:41.000Z"];

const AGENT = `
const post = async (url, body, key) =>
  (await fetch(url, { method: "POST", body: JSON.stringify(body), headers: { authorization: "Bearer " + key } })).json();
const { NOW, ZONE = 9, PAYMENTS, PAYMENTS_KEY, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
const tools = {
  open_ticket: () => ({ ticket: crypto.randomUUID() }),
  refund: ({ ticket }) => post(PAYMENTS + "/refunds", { ticket, amount: 20 }, PAYMENTS_KEY),
  shop_time: () => new Date(Date.parse(NOW) + ZONE * 3600e3).toISOString().slice(0, 19),
};
export default async ({ input }) => {
  const messages = [{ role: "system", content: "It is " + NOW + " in " + process.cwd() }, { role: "user", content: input }];
  for (;;) {
    const { message } = (await post(OPENAI_BASE_URL + "/chat/completions", { model: "big", messages }, OPENAI_API_KEY)).choices[0];
    if (!message.tool_calls) return message.content;
    const [{ id, function: call }] = message.tool_calls;
    messages.push(message, { role: "tool", tool_call_id: id, content: JSON.stringify(await tools[call.name](JSON.parse(call.arguments))) });
  }
};`;

test("the clock, the folder, random ids and a payment need no pattern and no charge, and a wrong zone blocks", async () => {
  const charges = [];
  const payments = await serve((request, text, response) => {
    charges.push(request.headers.authorization);
    response.end(
      JSON.stringify({ ...JSON.parse(text), id: `re_${charges.length}00`, client_secret: "cs_9fK2mQ7xL0pZ" }),
    );
  });
  const provider = await model(({ results, body }) => {
    const [opened, , time] = results.map((each) => JSON.parse(each));
    const next = ["open_ticket", "refund", "shop_time"][results.length];
    if (next) return { calls: [{ name: next, args: next === "refund" ? opened : {} }] };
    const ahead = Date.parse(`${time}Z`) - Date.parse(body.messages[0].content.split(" ")[2]);
    return {
      text: `Refunded under ${opened.ticket}. ${ahead === 9 * 3600e3 ? "We close soon." : "We are open."}`,
    };
  });
  const agent = { module: "agent.mjs", keep_alive: true, concurrency: 1, record: { services: [payments] } };
  const cases = Array.from({ length: 30 }, (_, n) => ({
    id: `c${n}`,
    input: `Refund order ${n}.`,
    expect: { contains: ["close soon"] },
  }));
  const { dir, read } = team({
    config: { agent, recordings: "kept" },
    files: { "agent.mjs": AGENT, "cases.jsonl": jsonl(cases) },
  });
  const keys = { OPENAI_API_KEY: "sk-of-the-model", PAYMENTS_KEY: "sk-of-the-payments" };
  const cli = async (line, cwd, NOW, more) => {
    [charges.length, provider.requests.length] = [0, 0];
    const env = { ...provider.env, PAYMENTS: payments, NOW, ...more };
    const { json } = await tiergate([...line.split(" "), "--json"], { cwd, env, now: () => new Date(NOW) });
    return { ...json, charges: charges.length, calls: provider.requests.length };
  };
  const pinned = await cli("pin --trials 1", dir, PINNED_AT, keys);
  expect([pinned.charges, pinned.calls, pinned.counts.reject]).toEqual([30, 120, 0]);
  expect(
    readdirSync(join(dir, "kept"))
      .map((name) => read(`kept/${name}`))
      .join(),
  ).not.toMatch(/sk-of-the|9fK2mQ/);

  const elsewhere = workspace();
  cpSync(dir, elsewhere, { recursive: true });
  const same = { verdict: "pass", charges: 0, replay: { identical: 30 } };
  expect(await cli("run --trials 1", elsewhere, A_DAY_LATER, keys)).toMatchObject({ ...same, calls: 1 });
  expect(await cli("run --trials 1", elsewhere, A_DAY_LATER)).toMatchObject({ ...same, calls: 0 });
  const wrongZone = await cli("run --trials 1", elsewhere, A_DAY_LATER, { ...keys, ZONE: "0" });
  expect(wrongZone).toMatchObject({ verdict: "block", charges: 0 });
  // The prompt's clock and the new ticket come earlier, and are not the cause.
  expect(wrongZone.causes[0].diff).toEqual([
    '- shop_time returns: "2026-01-15T21:04:10"',
    '+ shop_time returns: "2026-01-16T15:22:41"',
    "  …",
    expect.stringMatching(/^- agent: .*We close soon\.$/),
    expect.stringMatching(/^\+ agent: .*We are open\.$/),
  ]);
  expect(
    await cli("run --trials 1 --replay-only", elsewhere, A_DAY_LATER, { ...keys, ZONE: "0" }),
  ).toMatchObject({
    verdict: "error",
    calls: 0,
  });
  expect((await cli("run --stage release --case c0 --trials 1", elsewhere, A_DAY_LATER, keys)).charges).toBe(
    1,
  );
});

test("a token and a template that a process fetches once, and a time 30 days back, cause no real write", async () => {
  const served = [];
  const payments = await serve((request, _, response) => {
    served.push(request.url);
    response.end("{}");
  });
  const provider = await model(() => ({ text: "Done." }));
  const source = `
    const { PAYMENTS, OPENAI_BASE_URL, NOW } = process.env;
    const post = (url, body) => fetch(url, { method: "POST", body: JSON.stringify(body) });
    let token, template;
    export default async ({ input }) => {
      await post(OPENAI_BASE_URL + "/chat/completions", { model: "m", messages: [{ role: "user", content: input }] });
      await (token ??= post(PAYMENTS + "/oauth/token", {}));
      await post(PAYMENTS + "/refunds", { input, since: new Date(Date.parse(NOW) - 30 * 864e5) });
      await (template ??= fetch(PAYMENTS + "/templates/receipt"));
      return "Done.";
    };`;
  const agent = { module: "agent.mjs", keep_alive: true, concurrency: 1, record: { services: [payments] } };
  const cases = ["a", "b", "c"].map((id) => ({ id, input: `Refund order ${id}.` }));
  const { dir } = team({
    config: { agent, recordings: "kept" },
    files: { "agent.mjs": source, "cases.jsonl": jsonl(cases) },
  });
  const cli = (line, NOW) =>
    tiergate(line.split(" "), {
      cwd: dir,
      env: { ...provider.env, PAYMENTS: payments, NOW },
      now: () => new Date(NOW),
    });
  await cli("pin --trials 2", PINNED_AT);
  expect(served.filter((path) => path === "/refunds")).toHaveLength(6);
  served.length = 0;
  for (const { id } of cases) {
    const { json } = await cli(`run --stage push --trials 1 --case ${id} --json`, A_DAY_LATER);
    expect([json.replay.identical, served]).toEqual([1, []]);
  }
});

/** A team whose agent is `version.act`. It gets `post` for its model, and `call` for a service that `handle` plays. */
async function withService(handle, script = () => ({ text: `Draw ${Math.random()}` })) {
  const [version, served] = [{}, []];
  const service = await serve((request, text, response) => {
    served.push(`${request.method} ${request.url}`);
    handle(request, text && JSON.parse(text), response, served.length);
  });
  const provider = await model(script);
  const url = await serve(async (_, text, response) => {
    const { base_urls, trial } = JSON.parse(text);
    const send = (base) => (path, body, init) =>
      fetch(base + path, { method: body ? "POST" : "GET", body: body && JSON.stringify(body), ...init });
    const acted = version.act({
      post: send(base_urls.OPENAI_BASE_URL),
      call: send(base_urls.SHOP_URL),
      trial,
    });
    response.end(await acted.catch((error) => JSON.stringify({ crash: String(error) })));
  });
  const record = { services: service, variables: { SHOP_URL: service } };
  const folder = team({
    config: { agent: { url, record, concurrency: 1, retries: 0 }, recordings: "kept" },
    files: { "cases.jsonl": jsonl([{ id: "a", input: "Go." }]) },
  });
  const cli = async (line) => {
    [served.length, provider.requests.length] = [0, 0];
    const { json } = await folder.cli(`${line} --json`, { env: provider.env });
    return { ...json, served: [...served], calls: provider.requests.length };
  };
  return {
    version,
    cli,
    answers: () => folder.lines(".tiergate/run/traces.jsonl").map(({ messages }) => messages.at(-1).content),
  };
}

const ask = async (post, content, more) => (await chat(post, [{ role: "user", content }], more)).content;
const echo = (request, _, response, n) =>
  response.writeHead(201, { location: "/next" }).end(`{"id":"made_${n}${request.url.length}0"}`);

describe("a service", () => {
  test("answers a request that any pinned trial of the case made, though the model is live", async () => {
    const { version, cli, answers } = await withService(echo);
    const paying =
      (prompt, which) =>
      async ({ post, call, trial }) => {
        await ask(post, prompt);
        const reply = await call("/pay", { order: which(trial) });
        return `${reply.status} ${reply.headers.get("location")} ${await reply.text()}`;
      };
    version.act = paying("Old", (trial) => trial);
    await cli("pin --trials 2");
    version.act = paying("New", () => 1);
    expect(await cli("run --stage push --trials 3")).toMatchObject({ served: [], calls: 3 });
    expect(answers()).toEqual(Array(3).fill('201 /next {"id":"made_240"}'));
  });

  test("is live from the start where a new request follows a replayed write, and the model's luck stays", async () => {
    let made = 1000;
    const { version, cli, answers } = await withService((_, __, response) => response.end(`pay_${made++}`));
    const draws = [];
    const act =
      (isNew) =>
      async ({ post, call }) => {
        const made = await (await call("/pay", { order: 1 })).text();
        draws.push(await ask(post, `Paid: ${made}${isNew ? " Now what?" : ""}`));
        if (isNew) await call("/receipt");
        return draws.at(-1);
      };
    version.act = act(false);
    await cli("pin --trials 1");
    version.act = act(true);
    draws.length = 0;
    const { served, calls, warnings } = await cli("run --stage push --trials 1");
    expect([served, calls, answers()]).toEqual([["POST /pay", "GET /receipt"], 1, [draws[0]]]);
    expect(warnings).toContainEqual(expect.stringContaining("wrote there for real"));
    expect(await cli("run --stage push --trials 1 --replay-only")).toMatchObject({
      verdict: "error",
      served: [],
      calls: 0,
    });
  });

  test.each([
    [2, "appeared"],
    [0, "vanished"],
  ])("that a tool now writes to %i times is named, though the answer is the same", async (times, change) => {
    const { version, cli } = await withService(echo);
    const paying =
      (count) =>
      async ({ post, call }) => {
        for (let sent = 0; sent < count; sent++) await call("/v1/orders/17/pay", { amount: 5 });
        return ask(post, "Hello");
      };
    version.act = paying(1);
    await cli("pin --trials 1");
    expect((await cli("run --stage push --trials 1")).what_changed).toBeUndefined();
    version.act = paying(times);
    expect((await cli("run --stage push --trials 1")).what_changed.calls).toEqual([
      { kind: "write", name: "/v1/orders/…/pay", change, cases: 1 },
    ]);
  });

  const SECONDS = Date.parse("2026-01-15T12:00:00Z") / 1000;

  /** A shop whose order says whether it was refunded, and an agent that sends it `requests` after asking its model. */
  async function shop() {
    const state = { refunded: false };
    const made = await withService((request, _, response) => {
      if (request.url === "/refunds") state.refunded = true;
      if (request.url === "/clock") return response.end(JSON.stringify({ created: SECONDS }));
      response.end(request.url === "/order" ? `refunded: ${state.refunded}` : "ok");
    });
    const send = (line, ...requests) => {
      made.version.act = async ({ post, call }) => {
        await ask(post, "Refund it.");
        state.refunded = false;
        let last = "";
        for (const [path, body] of requests) last = await (await call(path, body)).text();
        return last;
      };
      return made.cli(`${line} --trials 1`);
    };
    return { send, answers: made.answers };
  }
  const [READ, REFUND, RUN] = [["/order"], ["/refunds", { order: 1 }], "run --stage push"];

  test("does not confirm a write that the trial skipped", async () => {
    const { send, answers } = await shop();
    await send("pin", READ, REFUND, READ);
    expect([(await send(RUN, READ, REFUND, READ)).served, answers()]).toEqual([[], ["refunded: true"]]);
    const { served, what_changed } = await send(RUN, READ, READ);
    expect([served, answers()]).toEqual([["GET /order", "GET /order"], ["refunded: false"]]);
    expect(what_changed.calls).toEqual([{ kind: "write", name: "/refunds", change: "vanished", cases: 1 }]);
    expect(await send(`${RUN} --replay-only`, READ, READ)).toMatchObject({ verdict: "error", served: [] });
  });

  test("does not answer a new read after a write with how things stood before it", async () => {
    const { send, answers } = await shop();
    await send("pin", READ, REFUND);
    expect((await send(RUN, READ, READ, REFUND)).served).toEqual([]);
    await send(RUN, READ, REFUND, READ);
    expect(answers()).toEqual(["refunded: true"]);
  });

  test("is still replayed when its pinned calls come in another order, as parallel ones do", async () => {
    const { send } = await shop();
    await send("pin", READ, REFUND);
    expect((await send(RUN, REFUND, READ)).served).toEqual([]);
    await send("pin", REFUND, READ);
    expect((await send(RUN, READ, REFUND)).served).toEqual([]);
  });

  test("is still replayed after a sign-in that the pinned trial did not need, or without one that it did", async () => {
    const [{ send }, signIn] = [await shop(), ["/oauth/token", { grant_type: "client_credentials" }]];
    await send("pin", READ, REFUND);
    expect((await send(RUN, signIn, READ, REFUND)).served).toEqual(["POST /oauth/token"]);
    await send("pin", signIn, READ, REFUND);
    expect((await send(RUN, READ, REFUND)).served).toEqual([]);
  });

  test("is replayed where a request has the same second as an earlier reply, unless its time is now wrong", async () => {
    const { send } = await shop();
    const at = (seconds) => ["/refunds", { at: SECONDS + seconds }];
    await send("pin", ["/clock"], at(0));
    expect((await send(RUN, ["/clock"], at(1))).served).toEqual([]);
    expect((await send(RUN, ["/clock"], at(3600))).served).toEqual(["POST /refunds"]);
  });

  test.each([503, 429])("that answers %i is named", async (status) => {
    const { version, cli } = await withService((_, __, response) => response.writeHead(status).end());
    version.act = async ({ post, call }) => ask(post, `Got ${(await call("/pay", {})).status}`);
    expect((await cli("pin --trials 1")).warnings).toContainEqual(expect.stringContaining("an outage"));
  });

  test("that `pin --replay` had to call is replayed whole from then on, with its random ids", async () => {
    const { version, cli } = await withService(echo, ({ body }) => ({ text: body.messages[0].content }));
    const paying =
      (note) =>
      async ({ post, call }) => {
        const receipt = `r1${crypto.randomUUID()}`;
        const answer = await ask(post, `Paid ${receipt}`);
        await call("/pay", { receipt, note });
        return answer;
      };
    version.act = paying(undefined);
    await cli("pin --trials 1");
    version.act = paying("new");
    await cli("pin --replay");
    expect(await cli("run --stage push --trials 1")).toMatchObject({ served: [], replay: { identical: 1 } });
  });

  test("that no call reaches is named by the pin", async () => {
    const { version, cli } = await withService(echo);
    version.act = ({ post }) => ask(post, "Hello");
    expect((await cli("pin --trials 1")).warnings).toContainEqual(
      expect.stringContaining("No call to 127.0.0.1:"),
    );
  });

  test("that speaks MCP is replayed, whatever numbers its client gives the requests", async () => {
    const { version, cli, answers } = await withService((request, { id, method }, response) => {
      if (id === undefined) return response.writeHead(request.method === "GET" ? 405 : 202).end();
      const headers = { "content-type": "text/event-stream", "mcp-session-id": "session-of-the-server" };
      response
        .writeHead(200, headers)
        .end(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id, result: method })}\n\n`);
    });
    const act =
      (first) =>
      async ({ post, call }) => {
        const opened = await call("/mcp", { jsonrpc: "2.0", id: first, method: "initialize" });
        const headers = { "mcp-session-id": opened.headers.get("mcp-session-id") };
        await call("/mcp", { jsonrpc: "2.0", method: "notifications/initialized" }, { headers });
        await call("/mcp", undefined, { headers: { ...headers, accept: "text/event-stream" } });
        const reply = await call(
          "/mcp",
          { jsonrpc: "2.0", id: first + 1, method: "tools/call" },
          { headers },
        );
        const { id, result } = JSON.parse((await reply.text()).split("data: ")[1]);
        await call("/mcp", undefined, { method: "DELETE", headers });
        await ask(post, result);
        return `${result} ${id === first + 1}`;
      };
    version.act = act(0);
    await cli("pin --trials 1");
    version.act = act(7);
    expect(await cli("run --stage push --trials 1")).toMatchObject({ served: [], calls: 0 });
    expect(answers()).toEqual(["tools/call true"]);
  });
});

describe("a model", () => {
  test("whose name now means another is not replayed", async () => {
    let name = "big-1";
    const { version, cli } = await withService(echo, (_, response) => {
      response.end(
        JSON.stringify({ model: name, choices: [{ message: { role: "assistant", content: name } }] }),
      );
    });
    version.act = async ({ post }) => {
      const reply = await post(
        "/chat/completions",
        { model: "big", messages: [] },
        { headers: { "api-key": "real" } },
      );
      return (await reply.json()).model;
    };
    await cli("pin --trials 3");
    expect(await cli("run --stage push --trials 3")).toMatchObject({ calls: 1, replay: { identical: 3 } });
    name = "small-2";
    const { replay, warnings } = await cli("run --stage push --trials 3");
    expect([replay.identical, warnings]).toEqual([
      0,
      expect.arrayContaining([expect.stringMatching(/big-1.*small-2/)]),
    ]);
  });

  test("that keeps the conversation itself is wholly live", async () => {
    const { version, cli } = await withService(echo);
    version.act = async ({ post }) =>
      (await post("/responses", { model: "m", conversation: "conv_1", input: "Go." })).statusText;
    await cli("pin --trials 1");
    expect((await cli("run --stage push --trials 1")).calls).toBe(1);
  });

  test("that refuses replayed state is asked again from the start", async () => {
    const { version, cli, answers } = await withService(echo, ({ body }, response) => {
      const isOld = body.input === "New" && body.previous_response_id === "resp_old";
      const error = { message: "Previous response with id 'resp_old' not found." };
      response
        .writeHead(isOld ? 400 : 200)
        .end(JSON.stringify(isOld ? { error } : { id: version.id, object: "response", output: [] }));
    });
    const act =
      (input) =>
      async ({ post }) => {
        const { id } = await (await post("/responses", { model: "m", input: "Go." })).json();
        return (await post("/responses", { model: "m", input, previous_response_id: id })).statusText;
      };
    Object.assign(version, { id: "resp_old", act: act("Old") });
    await cli("pin --trials 2");
    Object.assign(version, { id: "resp_new", act: act("New") });
    expect(await cli("run --stage push --trials 2")).toMatchObject({
      calls: 5,
      counts: { error: 0, reject: 0 },
    });
    expect(answers()).toEqual(["OK", "OK"]);

    // The first trial is replayed to its end. Counted beside the second, it would hide how often the agent strays.
    version.act = (given) => act(given.trial === 0 ? "Old" : "New")(given);
    expect((await cli("run --stage push --trials 2")).pass_k).toHaveLength(1);
  });
});

describe("agent.reset", () => {
  test("runs before each trial and each further try, one trial at a time", async () => {
    const command = "echo used >> db; test -f tried || { touch tried; exit 75; }; cat db";
    const { run } = await open({ command, reset: "echo fresh > db" });
    const traces = await Promise.all([0, 1, 2].map((trial) => run({}, trial)));
    expect(traces.map(finalAnswer)).toEqual(Array(3).fill("fresh\nused"));
  });

  test("that fails is an error, and needs an agent that is run", async () => {
    const { run } = await open({ command: "echo Hi", reset: "echo No database >&2; exit 3" });
    await expect(run()).rejects.toThrow(/agent.reset exited with code 3.*No database/);
    expect(() => project({ agent: { traces: "t", reset: "x" } })).toThrow("agent.reset");
  });
});
