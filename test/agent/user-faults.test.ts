import { describe, expect, test } from "vitest";
import { userEnvironment } from "../../src/agent/user-settings.js";
import { run } from "../../src/index.js";
import { model } from "../replay/setup.js";
import { team } from "../run/team.js";
import { serve } from "../support/server.js";
import { jsonl, project } from "../support/workspace.js";
import { script } from "./setup.js";

const QUESTION = "Shall I refund it?";
const refunded = { state: { refunded: true } };
const byGoal = { id: "goal", turns: { goal: "Get a refund." }, expect: refunded };
const plain = { id: "plain", input: "Yes.", expect: refunded };

/** A team whose agent asks once, and refunds on a yes. `user.answer` is the simulated user's answer to that. */
async function shop(cases, config = {}, max_turns = 20) {
  const user = { answer: { say: "Yes.", done: false }, status: 200 };
  const player = await model(({ body }, response) => {
    if (user.status !== 200) return void response.writeHead(user.status).end("Down");
    const moves = [{ say: "A refund, please.", done: false }, user.answer, { say: "", done: true }];
    return { text: JSON.stringify(moves[body.messages.filter(({ role }) => role === "assistant").length]) };
  });
  const asked = [];
  const url = await serve(async (_, text, response) => {
    asked.push(text);
    const refunded = JSON.parse(text).input === "Yes.";
    response.end(JSON.stringify({ output: refunded ? "Refunded." : QUESTION, state: { refunded } }));
  });
  const settings = { model: "player", base_url: player.env.OPENAI_BASE_URL, retries: 0, max_turns };
  const folder = team({
    config: { agent: { url }, user: settings, pin: { trials: 1 }, stages: { pr: { trials: 1 } }, ...config },
    files: { "cases.jsonl": jsonl(cases) },
  });
  const json = async (line, options) => (await folder.cli(`${line} --json`, options)).json;
  const failures = (out = ".tiergate/run") =>
    folder
      .lines(`${out}/decisions.jsonl`)
      .flatMap(({ signals }) => signals.filter(({ passed }) => !passed).map(({ detail }) => detail));
  return { ...folder, json, failures, user, settings, asked, player };
}

describe("a failed trial says how the user left", () => {
  test.each([
    ["Yes.", 'The user ended the conversation, and its last words were not sent: "Yes."'],
    ["", `The user ended the conversation, and did not answer: "${QUESTION}"`],
    [`${"key-12345".repeat(30)}!`, 'were not sent: "***!"'],
  ])(
    "where a simulated user has no turn left, is done and says %j, also from the saved trace",
    async (say, sentence) => {
      const { cli, failures, user, player } = await shop([byGoal], {}, 1);
      user.answer = { say, done: true };
      await cli("run", { env: { MY_TOKEN: "key-12345".repeat(30) } });
      await cli("run --traces .tiergate/run/traces.jsonl --out again");
      expect([failures(), failures("again")]).toEqual(Array(2).fill([expect.stringContaining(sentence)]));
      expect(player.requests[0].body.messages[0].content).toContain(
        'Never give a message together with "done"',
      );
    },
  );

  test("in the report of a block", async () => {
    const { cli, user } = await shop([{ ...byGoal, must_pass: true }]);
    await cli("pin");
    user.answer = { say: "", done: true };
    const { code, stdout } = await cli("run");
    expect([code, stdout.replace(/\s+/g, " ")]).toEqual([
      1,
      expect.stringContaining(`did not answer: "${QUESTION}"`),
    ]);
  });

  test("where a script has answers left, and only there", async () => {
    const scripted = (id, ...turns) => ({ id, turns: ["Hi", ...turns], expect: refunded });
    const unused = { when: "order number", say: "7" };
    const { cli, failures } = await shop([
      scripted("a", unused),
      scripted("b", "Well?"),
      scripted("c", unused, { when: "Shall I", say: "Yes." }),
    ]);
    await cli("run");
    expect(failures()).toEqual([
      expect.stringContaining(`no "when" matches the agent's last message: "${QUESTION}"`),
      expect.not.stringContaining("script"),
    ]);
  });
});

test("a change of the user since the pin is warned of, until the whole set is pinned again", async () => {
  const { json, configure, settings } = await shop([byGoal], { recordings: "kept" });
  const warned = async (line) =>
    JSON.stringify(await json(line)).match(/now played by \w+|max_turns` has/)?.[0];
  await json("pin");
  configure({ user: { ...settings, timeout: 9 } });
  expect(await warned("run")).toBeUndefined();
  configure({ user: { ...settings, body: { temperature: 1 } } });
  expect(await warned("run")).toBe("max_turns` has");
  configure({ user: { ...settings, model: "other" } });
  expect((await json("pin --rescore")).cases).toBe(1);
  for (const line of ["pin --add-trials", "run", "doctor --offline"])
    expect(await warned(line)).toBe("now played by other");
  await json("pin");
  expect(await warned("run")).toBeUndefined();
});

test("a goal beside an input still runs, with a warning, unless it stands in metadata", async () => {
  const own = { ...plain, id: "own", metadata: { goal: "Mine" } };
  const { json } = await shop([{ ...plain, goal: "SECRET" }, own]);
  const results = [await json("pin"), await json("run"), await json("doctor --offline")];
  expect(results[1].counts.pass).toBeGreaterThan(0);
  for (const result of results) expect(JSON.stringify(result)).toMatch(/can see `goal`[^.]* 1 case: plain\./);
});

test("a goal with no model is refused before the agent runs, unless that case is not run", async () => {
  const { cli, asked } = await shop([plain, byGoal], { user: {} });
  for (const line of ["run", "pin", "doctor --offline"]) {
    const { code, stdout, stderr } = await cli(line);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining("no model plays the user")]);
  }
  expect(asked).toEqual([]);
  expect((await cli("run --case plain --json")).json.counts).toMatchObject({ pass: 1, error: 0 });
});

test.each([[[plain, byGoal]], [[byGoal]]])(
  "doctor tries the simulated user, and tells a fault once",
  async (cases) => {
    const { json, user, player } = await shop(cases);
    const found = async (line) => (await json(line)).findings.filter(({ check }) => check === "user");
    expect([await found("doctor --offline"), player.requests]).toMatchObject([[{ level: "skipped" }], []]);
    expect(await found("doctor")).toMatchObject([{ level: "ok" }]);
    user.status = 500;
    const errors = (await json("doctor")).findings.filter(({ level }) => level === "error");
    expect(errors).toMatchObject([{ check: "user", mend: expect.stringContaining("500") }]);
  },
);

describe("a key that is given directly", () => {
  const [here, there] = ["http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"];
  test.each([
    [{ base_url: here }, { base_url: here }, true],
    [{}, {}, true],
    [undefined, {}, true],
    [{ base_url: here }, { base_url: there }, false],
    [{ base_url: here }, {}, false],
    [{}, { api_key_env: "OTHER" }, false],
    [undefined, { base_url: there }, false],
  ])("with the judge %j goes to the user %j: %s", (judge, user, isGiven) => {
    const { config } = project({ judge: judge && { model: "j", ...judge }, user: { model: "u", ...user } });
    expect(userEnvironment(config, {}, "given")).toEqual(isGiven ? { OPENAI_API_KEY: "given" } : {});
  });

  test("reaches the simulated user, and not the agent", async () => {
    const { dir, player, read } = await shop([{ ...byGoal, expect: {} }], {
      agent: { command: script("console.log('Key: ' + process.env.OPENAI_API_KEY)") },
      user: { model: "player" },
    });
    await run({ cwd: dir, apiKey: "given-key-123", env: { OPENAI_BASE_URL: player.env.OPENAI_BASE_URL } });
    expect(player.requests[0].headers.authorization).toBe("Bearer given-key-123");
    expect(read(".tiergate/run/traces.jsonl")).toContain("Key: undefined");
  });
});

test("a call with no recording and no key is told as that, and a server that needs no key answers it", async () => {
  const server = { refusal: undefined };
  const { env } = await model((_, response) =>
    server.refusal ? void response.writeHead(server.refusal).end("Incorrect API key") : { text: "Hello" },
  );
  const command = script(`const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key, NOTE: content } = process.env;
    const body = JSON.stringify({ messages: [{ role: "user", content }] });
    fetch(url + "/chat/completions", { method: "POST", body, headers: { authorization: "Bearer " + key } })
      .then((reply) => console.log(reply.status));`);
  const { cli, lines } = team({
    config: { agent: { command, record: true }, recordings: "kept" },
    files: { "cases.jsonl": jsonl([{ id: "a", input: "Hi", expect: { contains: ["200"] } }]) },
  });
  await cli("pin --trials 1", { env: { ...env, NOTE: "Pinned", OPENAI_API_KEY: "real-key-1" } });
  const missed = async (refusal, more) => {
    server.refusal = refusal;
    await cli("run --trials 1", { env: { OPENAI_BASE_URL: env.OPENAI_BASE_URL, NOTE: "New", ...more } });
    return lines(".tiergate/run/decisions.jsonl")[0];
  };
  expect((await missed(undefined)).decision).toBe("pass");
  for (const status of [401, 400])
    expect(await missed(status)).toMatchObject({
      reason: "agent_call_not_recorded",
      error: expect.stringContaining("this run has no key: OPENAI_API_KEY is not set"),
    });
  expect((await missed(401, { OPENAI_API_KEY: "wrong-key-1" })).reason).toBe("agent_provider_failed");
});
