import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { outageIn } from "../../src/agent/outage.js";
import { finalAnswer } from "../../src/domain/trace.js";
import { savedOutage } from "../../src/store/saved-traces.js";
import { casesOf, team, tracesOf } from "../run/team.js";
import { ROOT } from "../support/bundle.js";
import { serve } from "../support/server.js";
import { jsonl } from "../support/workspace.js";
import { open } from "./setup.js";

/** What the real SDKs printed against a failing server on loopback. A `tool` is a plain HTTP client. */
const PRINTED = readFileSync(join(ROOT, "test/fixtures/sdk-errors.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const printed = (sdk, fault) => PRINTED.find((each) => each.sdk === sdk && each.fault === fault).printed;
const kindOf = (text) => ({ true: "passing", false: "lasting" })[outageIn(text)?.mayPass] ?? "crash";
const python = (file, said) =>
  `Traceback (most recent call last):\n  File "${file}", line 3, in f\n    go()\n${said}\n`;
const LIMITED = "openai.RateLimitError: Error code: 429 - Slow down.";
const NO_QUOTA = "openai.RateLimitError: Error code: 429 - You exceeded your current quota.";

describe("an agent's last words", () => {
  test.each(PRINTED)("$sdk, $fault: $right", ({ printed, right }) => {
    expect(kindOf(printed)).toBe(right);
  });

  test.each([
    ["only the message", "Error code: 503 - {'error': {'message': 'Busy'}}", "passing"],
    ["a traceback inside JSON", JSON.stringify({ detail: printed("py-google", "refused") }), "passing"],
    [
      "colours and Windows line ends",
      python("a.py", `\x1b[35m${LIMITED}\x1b[0m`).replaceAll("\n", "\r\n"),
      "passing",
    ],
    ["a key that is not set", python("/app/agent.py", "KeyError: 'OPENAI_API_KEY'"), "lasting"],
    [
      "an outage that the agent wrapped",
      `${python("a.py", LIMITED)}\nThe above exception was the direct cause of the following exception:\n\n${python("a.py", "RuntimeError: No answer")}`,
      "passing",
    ],
    [
      "a bug after an outage that passed",
      python("a.py", LIMITED) + python("a.py", "KeyError: 'id'"),
      "crash",
    ],
    ["the same in Node", `${printed("js-openai", "429")}\nTypeError: x is 1\n    at f (/a.js:1:2)`, "crash"],
    ["the same with no stack", `warning: ${LIMITED}\nError: there is no such order`, "crash"],
    ["a tool's connection", python("/app/tools.py", "ConnectionError: Connection error."), "crash"],
    ["a tool's own rate limit", python("/app/tools.py", "RateLimitError: too many refunds"), "crash"],
    [
      "another service's SDK",
      python("/v/site-packages/stripe/a.py", "stripe.APIConnectionError: Down"),
      "crash",
    ],
    [
      "a tool that the SDK called",
      printed("py-tool", "refused").replaceAll(
        '  File "/app/agent.py"',
        '  File "/v/site-packages/anthropic/run.py", line 1, in f\n$&',
      ),
      "crash",
    ],
    [
      "a wrong argument to the SDK",
      python(
        "/v/site-packages/openai/_utils.py",
        "TypeError: create() got an unexpected argument 'time_out'",
      ),
      "crash",
    ],
  ])("%s", (_, text, right) => {
    expect(kindOf(text)).toBe(right);
  });
});

describe("an outage", () => {
  test("that may pass is tried again", async () => {
    const command = "test -f tried || { touch tried; cat said >&2; exit 1; }; echo Done";
    const { run } = await open({ command }, { files: { said: printed("js-ai", "429") } });
    expect(finalAnswer(await run())).toBe("Done");
  });

  test("that an agent only logged before it hung is none, also once the trace is saved and read back", async () => {
    const agent = { command: `echo "${LIMITED}" >&2; sleep 5`, timeout: 0.3 };
    const { cli } = team({ count: 1, config: { agent } });
    expect((await cli("run --trials 1 --json")).json.counts).toMatchObject({ reject: 1, error: 0 });
    const again = await cli("run --traces .tiergate/run/traces.jsonl --out again --json");
    expect(again.json.counts).toMatchObject({ reject: 1, error: 0 });
  });

  test("is known by its words in a trace that version 1 saved, and by its mark since", () => {
    const crash = "The agent reached its cap, agent.limits.usd: 1.";
    const marks = [{ version: 1 }, { version: 2 }, { version: 2, outage: "user_failed" }];
    expect(marks.map((tiergate) => savedOutage({ crash, tiergate }))).toEqual([
      "agent_cap_reached",
      undefined,
      "user_failed",
    ]);
  });

  test("is found in the cause of what a module throws", async () => {
    const code = `const cause = Object.assign(new Error("Wrong key"), { statusCode: 401 });
      cause.stack = "AI_APICallError: Wrong key";
      export default () => { throw new Error("No answer", { cause }); }`;
    const { run } = await open({ module: "a.mjs" }, { files: { "a.mjs": code } });
    expect((await run()).crash).toContain("model provider failed");
  });

  test("in a recorded trace is an error, though in production it is a failed conversation", async () => {
    const { cli, write } = team({ count: 20 });
    await cli("pin");
    write({ "traces.jsonl": tracesOf(20, (n) => (n < 3 ? { crash: LIMITED } : {})) });
    const { json } = await cli("run --json");
    expect(json).toMatchObject({ verdict: "error", counts: { error: 3, reject: 0 } });
    expect(json.reasons[0]).toContain(`The agent's model provider failed: ${LIMITED.slice(0, -1)}`);
    expect((await cli("run --stage patrol --json")).json.counts).toMatchObject({ error: 0, reject: 3 });
  });

  test("that lasts ends the run soon, keeps the baseline, and is run again on resuming", async () => {
    const agent = { calls: 0, quota: Infinity };
    const url = await serve((_, __, response) => {
      if (agent.calls++ < agent.quota) response.end("Done");
      else response.writeHead(500).end(JSON.stringify({ log: "x".repeat(600), detail: NO_QUOTA }));
    });
    const files = { "cases.jsonl": jsonl(casesOf(40, () => ({ expect: { contains: ["Done"] } }))) };
    const { cli, read } = team({ config: { agent: { url, concurrency: 1 } }, files });
    await cli("pin --trials 2");
    const pinned = read("tiergate.baseline.jsonl");

    Object.assign(agent, { calls: 0, quota: 20 });
    expect(await cli("pin --trials 2")).toMatchObject({ code: 2, stderr: expect.stringContaining("quota") });
    expect([agent.calls, read("tiergate.baseline.jsonl")]).toEqual([28, pinned]);

    agent.calls = 0;
    expect((await cli("run --json")).json).toMatchObject({
      verdict: "error",
      counts: { error: 20, reject: 0 },
    });
    Object.assign(agent, { calls: 0, quota: Infinity });
    const { verdict, counts } = (await cli("run --resume --json")).json;
    // The 20 trials from before the outage are not paid for again.
    expect([verdict, agent.calls]).toEqual(["pass", counts.pass - 20]);
  });
});
