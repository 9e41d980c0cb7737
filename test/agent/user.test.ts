import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseCases, readCases } from "../../src/cases/read.js";
import { loadProject } from "../../src/config/load.js";
import { model } from "../replay/setup.js";
import { team } from "../run/team.js";
import { testCase } from "../support/builders.js";
import { ROOT } from "../support/bundle.js";
import { serve } from "../support/server.js";
import { jsonl, workspace } from "../support/workspace.js";
import { open, script } from "./setup.js";

const said = ({ steps }) => steps.filter(({ role }) => role === "user").map(({ text }) => text);
const scripted = (...turns) => ({ input: { turns } });

/** An agent behind a URL that answers with `answer(request)`, and the text of every request that it got. */
async function answering(answer) {
  const got = [];
  const url = await serve(async (_, text, response) => {
    got.push(text);
    const reply = await answer(JSON.parse(text));
    response.end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  return { url, got };
}

const clerk = ({ input }) =>
  ({ "I want a refund.": "What is your order number?", 1011: "Refunded." })[input] ?? "Goodbye.";

describe("a scripted user", () => {
  test("answers a matching question before its next plain turn, and keeps its other answers to itself", async () => {
    const { url, got } = await answering(clerk);
    const { run } = await open({ url });
    const email = { when: "email", say: "ann@example.com" };
    const trace = await run(
      scripted("I want a refund.", "Thanks.", email, { when: "(?i)ORDER", say: "1011" }),
    );
    expect(said(trace)).toEqual(["I want a refund.", "1011", "Thanks."]);
    expect(trace.turn_limit).toBeUndefined();
    expect(got.join()).not.toMatch(/ann@|ORDER/);
    expect(got[0]).not.toMatch(/"1011"|Thanks/);
  });

  test("does not answer an old question again when the agent says nothing", async () => {
    const { url } = await answering(({ turn }) => (turn === 0 ? "Which order?" : ""));
    const { run } = await open({ url });
    expect(said(await run(scripted("Hi", { when: "order", say: "7" })))).toEqual(["Hi", "7"]);
  });

  test("stops at max_turns, which a saved trace remembers and plain turns ignore", async () => {
    const { url } = await answering(() => "Which order?");
    const options = { user: { max_turns: 3 }, saveTo: join(workspace(), "traces.jsonl") };
    const looping = scripted("Hi", { when: "order", say: "7" });
    const { run } = await open({ url }, options);
    const trace = await run(looping);
    expect([said(trace), trace.turn_limit, trace.crash]).toEqual([["Hi", "7", "7"], 3, undefined]);
    expect(said(await run(scripted(..."abcde"), 1))).toHaveLength(5);
    expect((await run(scripted(..."abc", { when: "email", say: "x" }), 2)).turn_limit).toBeUndefined();

    const resumed = await open({ url }, { ...options, resume: [testCase(looping)] });
    expect(await resumed.run(looping)).toMatchObject({ turn_limit: 3, metadata: {} });
  });
});

const GOAL = { input: { turns: { goal: "Get SECRET-GOAL refunded.", persona: "grumpy" } } };

/** Says each of `lines` in turn, and is then done. */
const playing =
  (...lines) =>
  ({ body }) => {
    const say = lines[body.messages.filter(({ role }) => role === "assistant").length];
    return { text: JSON.stringify(say ? { say, done: false } : { say: "Thanks, bye!", done: true }) };
  };

async function withUser(play, agent, { user, ...options } = {}) {
  const player = await model(play);
  const settings = { model: "player", base_url: player.env.OPENAI_BASE_URL, retries: 0, ...user };
  return { player, ...(await open(agent, { user: settings, ...options })) };
}

describe("a simulated user", () => {
  test("sees only the agent's words, and the agent sees only the user's", async () => {
    const call = { id: "1", type: "function", function: { name: "hidden_tool", arguments: "{}" } };
    const { url, got } = await answering((request) => ({
      messages: [
        { role: "system", content: "hidden prompt" },
        { role: "assistant", content: "hidden thought", tool_calls: [call] },
        { role: "tool", tool_call_id: "1", content: "hidden result" },
        { role: "assistant", content: clerk(request) },
      ],
      state: { hidden: true },
    }));
    const { run, player } = await withUser(playing("I want a refund.", "1011"), { url });
    const trace = await run({ ...GOAL, expect: { answer: "hidden answer" }, metadata: { hidden: 1 } });
    expect(said(trace)).toEqual(["I want a refund.", "1011"]);
    expect(trace.usage.tokens).toBeUndefined();
    expect(got.join()).not.toMatch(/SECRET-GOAL|grumpy|Thanks, bye/);
    const told = JSON.stringify(player.requests.at(-1).body);
    expect(told).toMatch(/SECRET-GOAL.*grumpy.*What is your order number.*Refunded/);
    expect(told).not.toContain("hidden");
  });

  test.each([
    ["command", { command: script("console.log('Got ' + JSON.stringify([request, process.env]))") }],
    ["module", { module: "agent.mjs" }],
  ])("talks to a %s without showing it the goal", async (_, agent) => {
    const files = {
      "agent.mjs": "export default (request) => 'Got ' + JSON.stringify([request, process.env])",
    };
    const { run } = await withUser(playing("Hello."), agent, { files });
    const { steps } = await run(GOAL);
    expect(steps[1].text).toContain('"input":"Hello."');
    expect(steps[1].text).not.toMatch(/SECRET-GOAL|grumpy/);
  });

  test("begins with its opening, word for word, and the model knows that it did", async () => {
    const { run, player } = await withUser(playing("Unused.", "1011"), { url: (await answering(clerk)).url });
    const trace = await run({ input: { turns: { ...GOAL.input.turns, opening: "I want a refund." } } });
    expect(said(trace)).toEqual(["I want a refund.", "1011"]);
    expect(player.requests).toHaveLength(2);
    expect(player.requests[0].body.messages[2].content).toContain("I want a refund.");
  });

  test.each([
    ["Shall I?", "Thanks.", 3],
    ["Please confirm.", "Yes, thanks.", 1],
    ["Refunded.", "Thank you, goodbye!", 0],
  ])("that ends with words after %j sends %j %i times", async (answer, say, times) => {
    const play = ({ body }) => ({
      text: JSON.stringify(body.messages.length === 2 ? { say: "Hi", done: false } : { say, done: true }),
    });
    const trace = await (await withUser(play, { url: (await answering(() => answer)).url })).run(GOAL);
    expect([said(trace), trace.turn_limit]).toEqual([["Hi", ...Array(times).fill(say)], undefined]);
  });

  test("reaches max_turns only if it had more to say", async () => {
    const agent = { url: (await answering(clerk)).url };
    const limited = async (...lines) =>
      (await (await withUser(playing(...lines), agent, { user: { max_turns: 2 } })).run(GOAL)).turn_limit;
    expect([await limited("a", "b"), await limited("a", "b", "c")]).toEqual([undefined, 2]);
  });

  test("is asked again after a reply that is no use, and may wrap its answer", async () => {
    const texts = ["Sure!", '<think>{hm}</think>```json\n{"say": "Hi"}\n```', '{"done": true}'];
    const { run } = await withUser(() => ({ text: texts.shift() }), { url: (await answering(clerk)).url });
    expect(said(await run(GOAL))).toEqual(["Hi"]);
  });

  test("must be configured for a case with a goal", async () => {
    const { run } = await open({ url: (await answering(clerk)).url }, { user: { max_turns: 5 } });
    await expect(run(GOAL)).rejects.toThrow("no model plays the user");
  });
});

describe("a run with a simulated user", () => {
  /** The agent's model repeats what it is told. `version.prompt` is its system prompt. */
  async function talking({ play = playing("I want a refund.", "1011"), agent, user } = {}) {
    const [player, provider] = [await model(play), await model(({ user }) => ({ text: `You said ${user}` }))];
    const version = { prompt: "Help.", ending: "" };
    const { url } = await answering(async ({ messages, base_urls, turn }) => {
      const body = JSON.stringify({ messages: [{ role: "system", content: version.prompt }, ...messages] });
      const reply = await fetch(`${base_urls.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
      return (
        ((await reply.json()).choices?.[0].message.content ?? "Sorry.") + (turn === 1 ? version.ending : "")
      );
    });
    const cases = ["a", "b", "c"].map((id) => ({ id, ...GOAL.input, expect: { contains: "1011" } }));
    const config = {
      agent: { url, record: true, concurrency: 1, ...agent },
      user: {
        model: "player",
        base_url: player.env.OPENAI_BASE_URL,
        header_env: { "x-key": "PLAYER" },
        prices: { input: 1000, output: 1000 },
        retries: 0,
        ...user,
      },
      recordings: "kept",
      pin: { trials: 1 },
      stages: { pr: { trials: 1, max_trials: 1 } },
    };
    const folder = team({ config, files: { "cases.jsonl": jsonl(cases) } });
    const cli = (line, env = { PLAYER: "player-key-123456" }) =>
      folder.cli(`${line} --json`, { env: { ...provider.env, ...env } });
    return { ...folder, cli, version };
  }

  test("counts its calls apart from the agent's, and replays them with no key", async () => {
    const { cli, lines, version } = await talking();
    const { cost } = (await cli("pin")).json;
    expect(cost).toMatchObject({ agent: { requests: 6 }, user: { requests: 9 }, usd: expect.closeTo(0.9) });

    const same = (await cli("run", {})).json;
    expect(same.replay).toMatchObject({ identical: 3, replayed_calls: 15, live_calls: 0 });
    expect(same.cost.user).toMatchObject({ requests: 0, cached: 9 });
    expect(lines(".tiergate/run/decisions.jsonl")[0]).toMatchObject({
      decision: "pass",
      measures: { tokens: 200 },
    });

    version.ending = " Bye.";
    expect((await cli("run")).json.cost).toMatchObject({ agent: { requests: 0 }, user: { requests: 3 } });

    version.prompt = "Help kindly.";
    const { replay } = (await cli("run")).json;
    expect(replay).toMatchObject({
      unmatched: 3,
      difference: { at: "messages[0].content", now: "Help kindly." },
    });
  });

  test("fails the check max_turns, and no other, where the conversation never ends", async () => {
    const { cli, lines } = await talking({ play: playing("a", "1011", "c"), user: { max_turns: 2 } });
    await cli("run");
    const [{ decision, signals }] = lines(".tiergate/run/decisions.jsonl");
    const failed = signals.filter(({ passed }) => !passed).map(({ name }) => name);
    expect([decision, failed]).toEqual(["reject", ["max_turns"]]);
  });

  const refusing = (_, response) => void response.writeHead(401).end("Bad key player-key-123456");
  test.each([
    ["is refused", { play: refusing }, "user_failed", "Bad key ***"],
    ["gives no JSON", { play: () => ({ text: "Hello" }) }, "user_failed", "no valid reply"],
    ["ends before it begins", { play: playing() }, "user_failed", "player quit before speaking"],
    ["reaches its cap", { user: { limits: { requests: 4 } } }, "user_failed", "user.limits.requests: 4"],
    ["reaches the agent's cap", { agent: { limits: { requests: 7 } } }, "agent_cap_reached", "agent.limits"],
  ])("is an error, and rejects nothing, if the model %s", async (_, settings, reason, words) => {
    const { cli, lines } = await talking(settings);
    expect((await cli("run")).code).toBe(2);
    const decisions = lines(".tiergate/run/decisions.jsonl");
    expect(decisions.at(-1)).toMatchObject({
      decision: "error",
      reason,
      error: expect.stringContaining(words),
    });
    expect(decisions.map(({ decision }) => decision)).not.toContain("reject");
  });
});

describe("a case's turns", () => {
  const turnsOf = async (text, file = "cases.yaml") => (await parseCases(text, file))[0].input.turns;

  test("are the same in YAML and in a spreadsheet", async () => {
    const script = ["Hi", { when: "price", say: "1.10" }];
    expect(await turnsOf("- {id: a, turns: [Hi, {when: price, say: 1.10}]}")).toEqual(script);
    expect(await turnsOf('id,turns\na,"Hi\n{""when"": ""price"", ""say"": ""1.10""}"', "a.csv")).toEqual(
      script,
    );
    const goal = { goal: "Get a refund.", persona: "terse" };
    expect(await turnsOf("- {id: a, turns: {goal: Get a refund., persona: terse}}")).toEqual(goal);
    expect(await turnsOf("id,turns_goal,turns_persona\na,Get a refund.,terse", "a.csv")).toEqual(goal);
  });

  test("may be data that only looks a little like a script", async () => {
    expect(await turnsOf("- {id: a, turns: [{when: 5, where: Paris}]}")).toEqual([
      { when: 5, where: "Paris" },
    ]);
  });

  test.each([
    ["turns: [Hi, {when: a, says: b}]", 'Unknown key "says"'],
    ["turns: [Hi, {if: a, say: b}]", 'Unknown key "if"'],
    ["turns: [Hi, {when: '(', say: b}]", '"when" is not valid'],
    ["turns: [Hi, {when: a, say: }]", '"say" is not valid'],
    ["turns: [{when: a, say: b}]", "never begins"],
    ["turns: [Hi, {goal: a}]", "A goal stands in the list"],
    ["turns: {goal: a, person: b}", 'Unknown key "turns.person"'],
    ["turns: {gaol: a}", '"turns" is not valid'],
    ["turns: {goal: a}, input: Hi", 'both "input" and "turns"'],
    ["turns: {goal: a}, persona: b", "the agent would see it"],
    ["goal: a", "stands outside"],
  ])("are refused as %s", async (written, message) => {
    await expect(turnsOf(`- {id: a, ${written}}`)).rejects.toThrow(message);
  });
});

test("the support example's config and cases are valid", async () => {
  const { config, dir } = await loadProject("examples/support/tiergate.yml", ROOT);
  const cases = await readCases(config.cases, dir);
  expect(cases.filter(({ unread }) => !unread)).toHaveLength(30);
});
