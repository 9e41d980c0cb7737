import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { draftCases } from "../../src/commands/init/draft.js";
import { guessAgent } from "../../src/commands/init/samples.js";
import { parseConfig } from "../../src/config/load.js";
import { model } from "../replay/setup.js";
import { tracesOf } from "../run/team.js";
import { call, calls, says, trace, user } from "../support/builders.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { proxyServer } from "../support/proxy.js";
import { serve } from "../support/server.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const adder = (sign) => `
const { input } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const [a = 0, b = 0] = (input.match(/\\d+/g) ?? []).map(Number);
console.log("That makes " + (a ${sign} b) + ".");`;

const read = (dir, name) => readFileSync(join(dir, name), "utf8");

it("init, pin, a broken agent and run end in a block, with no file edited by hand", async () => {
  const cwd = workspace({ "agent.js": adder("+") });
  const { json } = await tiergate(["init", "--json", "--input", "Add 20 and 3", "Add 7 and 5"], { cwd });
  expect(json.drafted).toEqual({ cases: 2, traces: 4, left_out: [], unguarded: [] });
  expect(json.next.join()).not.toContain("unchecked");
  expect(JSON.parse(read(cwd, "tiergate.cases.jsonl").split("\n")[0])).toEqual({
    id: "add-20-and-3",
    input: "Add 20 and 3",
    expect: { contains: ["23"] },
  });
  expect((await tiergate(["pin"], { cwd })).code).toBe(0);
  writeFiles(cwd, { "agent.js": adder("-") });
  expect((await tiergate(["run"], { cwd })).code).toBe(1);
});

it("in an empty folder it writes a valid config, starter cases and the workflow", async () => {
  const cwd = workspace();
  const { json } = await tiergate(["init", "--json"], { cwd });
  expect(json.written).toEqual(["tiergate.yml", "tiergate.cases.jsonl", ".github/workflows/tiergate.yml"]);
  expect(json.next[0]).toContain("no agent was found");
  expect(json.next.join()).toMatch(/Over half of the cases are unchecked.*`pr` and `release` will fail/);
  for (const text of [json.next.join(), read(cwd, "tiergate.yml")])
    expect(text).toContain("whole conversations");
  expect((await tiergate(["doctor", "--offline", "--json"], { cwd })).json.errors).toBe(0);
});

it("every setting that the config comments out is valid once it is commented in", async () => {
  const cwd = workspace();
  await tiergate(["init"], { cwd });
  const text = read(cwd, "tiergate.yml").replace(/^( *)# ( *)(?:# )?(?=[a-z_]+:( |$))/gm, "$1$2");
  expect(parseConfig(text, "tiergate.yml")).toMatchObject({
    tools: "tools.json",
    checks: { handover_tools: ["escalate"] },
    judge: { base_url: "http://localhost:8080/v1" },
    verify: { outcome: true },
  });
});

it("it overwrites nothing", async () => {
  const files = {
    "tiergate.yml": "cases: mine.csv\nagent: {traces: t.jsonl}\n",
    "tiergate.cases.jsonl": "mine",
    ".github/workflows/tiergate.yml": "mine",
  };
  const cwd = workspace({ ...files, "t.jsonl": tracesOf(2) });
  const { json } = await tiergate(["init", "--traces", "t.jsonl", "--json"], { cwd });
  expect(json.kept).toEqual(Object.keys(files));
  for (const [name, content] of Object.entries(files)) expect(read(cwd, name)).toBe(content);
});

it("the outside hosts that the agent calls become services, and init and doctor name any other that it wrote to", async () => {
  const [local, proxy] = [await serve((_, __, response) => response.end()), await proxyServer()];
  const outside = `payments.test:${new URL(local).port}`;
  const agent = `for (const url of ["http://${outside}", "${local}"]) await fetch(url, { method: "POST" }); console.log("Paid 5.")`;
  const terminal = { cwd: workspace({ "agent.mjs": agent }), env: { HTTP_PROXY: `http://${proxy.host}` } };
  const made = await tiergate(["init", "--json", "--input", "Pay"], terminal);
  expect(parse(read(terminal.cwd, "tiergate.yml")).agent.record).toEqual({ services: [outside] });
  for (const { stderr, stdout } of [made, await tiergate(["doctor", "--json"], terminal)]) {
    expect(stderr).toContain("tools will really run");
    expect(stdout).toContain(`wrote to ${new URL(local).host},`);
  }
});

it("the workflow passes on each key that the agent sent, and its model's address", async () => {
  const [gateway, payments] = [
    await model(() => ({ text: "Paid 5." })),
    await serve((_, __, response) => response.end()),
  ];
  const agent = `const { GATEWAY_URL, GATEWAY_KEY, PAY_KEY } = process.env;
    const chat = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Pay" }] });
    for (const [url, key, body] of [[GATEWAY_URL + "/chat/completions", GATEWAY_KEY, chat], ["${payments}", PAY_KEY]])
      await (await fetch(url, { method: "POST", body, headers: { authorization: "Bearer " + key } })).text();
    console.log("Paid 5.");`;
  const env = {
    GATEWAY_URL: gateway.origin,
    SIGNED_URL: `${gateway.origin}/?signature=made-up`,
    GATEWAY_KEY: "made-up-for-the-model",
    PAY_KEY: "made-up-for-payments",
    UNUSED_KEY: "made-up-and-not-sent",
    UNUSED_URL: payments,
  };
  const cwd = workspace({ "agent.mjs": agent });
  await tiergate(["init", "--input", "Pay"], { cwd, env });
  const { steps } = parse(read(cwd, ".github/workflows/tiergate.yml")).jobs["tiergate-release"];
  const passed = Object.entries(steps.find((step) => step.env).env).filter(([name]) => name in env);
  const secrets = ["GATEWAY_KEY", "PAY_KEY", "SIGNED_URL"].map((name) => [name, `\${{ secrets.${name} }}`]);
  expect(passed).toEqual([...secrets, ["GATEWAY_URL", gateway.origin]]);
});

it("a command with quotes, a colon and a hash stays one text", async () => {
  const cwd = workspace();
  const command = `python3 "my agent.py" --tag 'a: b' # no comment`;
  await tiergate(["init", "--command", command], { cwd });
  expect(parse(read(cwd, "tiergate.yml")).agent).toEqual({ command, record: true });
});

it("a config in a subfolder gets its paths from there, and the workflow at the top names it", async () => {
  const cwd = workspace({ ".git/HEAD": "", "logs/t.jsonl": tracesOf(20, (n) => ({ good: n !== 4 })) });
  const config = ["--config", "my evals/tiergate.yml"];
  const { json } = await tiergate(["init", ...config, "--traces", "logs/*.jsonl", "--json"], { cwd });
  expect(json.drafted).toMatchObject({ cases: 19, left_out: ["case-04"] });
  const steps = Object.values(parse(read(cwd, ".github/workflows/tiergate.yml")).jobs).flatMap(
    ({ steps }) => steps,
  );
  const gates = steps.filter(({ uses }) => uses?.includes("tiergate@"));
  expect(gates.map((step) => step.with.config)).toEqual(Array(3).fill("my evals/tiergate.yml"));
  expect((await tiergate(["pin", ...config, "--json"], { cwd })).json).toMatchObject({
    tiers: ["L1", "L3"],
    counts: { pass: 19 },
  });
});

it("an agent that always crashes leaves nothing written", async () => {
  const cwd = workspace({ "agent.js": 'throw new Error("no model")' });
  const { code, stderr } = await tiergate(["init", "--input", "Hello"], { cwd });
  expect([code, existsSync(join(cwd, "tiergate.yml"))]).toEqual([2, false]);
  expect(stderr).toContain("no model");
});

it("a draft expects the commonest changes, with their steady arguments and the facts that every answer gives", () => {
  const run = (key, more = [], fields = {}) =>
    trace(
      [
        user("Refund order 7."),
        calls(call("get_order", { id: 7 }), call("refund", { id: 7 }, "Error: busy")),
        calls(call("refund", { id: 7, key }, "1250"), ...more),
        says(`Order 7: I refunded $1,250 on 2026-01-05, ticket ${key}.`),
      ],
      fields,
    );
  const traces = [
    run(41, [call("send_coupon")]),
    run(42),
    run(43),
    ...[1, 2, 3].map((key) => run(key, [call("cancel")], { outcome: false })),
  ];
  expect(draftCases(traces).cases[0].expect).toEqual({
    calls: [{ name: "refund", args: { id: 7 } }],
    contains: ["1,250"],
  });
});

it("of an agent that only looks things up, the look-ups are expected", () => {
  const [drafted] = draftCases([
    trace([user("Weather?"), calls(call("get_weather", { city: "Oslo" })), says("Snow.")]),
  ]).cases;
  expect(drafted.expect).toEqual({ calls: [{ name: "get_weather", args: { city: "Oslo" } }] });
});

it("an agent that answers in sentences gets telling words, so that an apology is blocked", async () => {
  const saying = (text) => ({ "agent.mjs": `export default () => ${JSON.stringify(text)};` });
  const cwd = workspace({
    ...saying("The capital of France is Paris, a wonderful city."),
    "node_modules/x": "",
  });
  await tiergate(["init", "--input", "What is the capital of France?"], { cwd });
  expect(JSON.parse(read(cwd, "tiergate.cases.jsonl")).expect).toEqual({ contains: ["Paris"] });
  expect([parse(read(cwd, "tiergate.yml")).agent, read(cwd, ".gitignore")]).toEqual([
    { module: "agent.mjs", record: true },
    "node_modules/\n",
  ]);
  await tiergate(["pin"], { cwd });
  writeFiles(cwd, saying("Sorry, I cannot help."));
  expect((await tiergate(["run"], { cwd })).code).toBe(1);
});

it("a time that came from the agent's clock is not expected, and one that the user gave is", () => {
  const args = {
    due: "2026-03-01",
    created_at: "2026-01-15T12:00",
    meta: { at: 1768478400 },
    title: "Printer",
  };
  const made = trace([
    user("Open a ticket, due 2026-03-01."),
    calls(call("create_ticket", args)),
    says("Opened."),
  ]);
  expect(draftCases([made, made]).cases[0].expect.calls[0].args).toEqual({
    due: "2026-03-01",
    title: "Printer",
  });
});

const ORDER = JSON.stringify({ id: 1012, total: 84.5, carrier: "Nordpost", eta: "2026-03-04", user: "Mia" });
const lookUp = calls(call("get_order", { id: 1012 }, ORDER));
const opened = calls(call("create_ticket", {}, '{"ticket": "T-88", "at": "2026-01-15"}'));

it.each([
  ["only pleasantries", [], ["Happy to help!"], undefined],
  ["a greeting and a footer", [], ["Hi, I'm Max from Acme. Glad to help. We are open 24/7."], undefined],
  ["the request's id", [], ["Happy to help! Order 1012 is cancelled."], ["1012"]],
  ["an id that one sample lacks", [], ["Order 1012 is cancelled.", "It is cancelled."], undefined],
  ["a label", [], ["Cancellation", "cancellation."], [{ word: "cancellation" }]],
  [
    "what a tool returned",
    [lookUp],
    ["Thanks Mia! 1. Order 1012 (**$84.50**) comes with Nordpost on 2026-03-04. Allow 5 days."],
    ["84.50", "2026-03-04", "Nordpost"],
  ],
  ["a date that the tool wrote otherwise", [lookUp], ["It comes on March 04, 2026."], undefined],
  [
    "a number from a failed call",
    [calls(call("get_order", {}, "Error: code 503"))],
    ["Sorry, 503."],
    undefined,
  ],
  ["a fact in its reasoning", [lookUp], ["<think>It cost $84.50.</think>It is on its way."], undefined],
  ["a steady id and today's date", [opened], ["I opened T-88 on 2026-01-15."], ["T-88"]],
])(
  "of answers with %s, the drafted facts are those that a right one must hold",
  (_, steps, [a, b = a], facts) => {
    const traces = [a, b].map((answer) => trace([user("Cancel order 1012"), ...steps, says(answer)]));
    expect(draftCases(traces).cases[0].expect.contains).toEqual(facts);
  },
);

it("one sample cannot show that a new id stays the same", () => {
  const only = trace([user("Open a ticket."), opened, says("I opened T-88.")]);
  expect(draftCases([only]).cases[0].expect.contains).toBeUndefined();
});

const PRIVATE = ["ann.lee77@shop.test", "4242 4242 4242 4242", "+44 161 496 0958"];
const logged = (case_id) => ({
  case_id,
  input: `I am ${PRIVATE[0]}. Refund order 7 to ${PRIVATE[1]}.`,
  tool_calls: [
    { name: "get_customer", args: {}, result: `${PRIVATE.join(", ")}, owed $12.50` },
    { name: "refund", args: { order: 7, card: PRIVATE[1], notify: { phone: PRIVATE[2] } }, result: "ok" },
  ],
  output: `I sent $12.50 to ${PRIVATE[1]}, and told ${PRIVATE[0]} and ${PRIVATE[2]}.`,
});

it("personal data in production logs is in no file to commit, and the logs still pass their cases", async () => {
  const cwd = workspace({ "logs/a.jsonl": jsonl([logged("refund"), { ...logged("refund"), trial: 1 }]) });
  await tiergate(["init", "--traces", "logs/*.jsonl"], { cwd });
  expect(JSON.parse(read(cwd, "tiergate.cases.jsonl"))).toEqual({
    id: "refund",
    input: expect.stringMatching(/^I am person1@example\.com\. Refund order 7 to 4000 /),
    expect: { calls: [{ name: "refund", args: { order: 7 } }], contains: ["12.50"] },
  });
  expect((await tiergate(["pin", "--json"], { cwd })).json.counts).toMatchObject({ pass: 2, reject: 0 });
  const committed = readdirSync(cwd).filter((name) => name.startsWith("tiergate"));
  expect(committed).toEqual(["tiergate.baseline.jsonl", "tiergate.cases.jsonl", "tiergate.yml"]);
  expect(committed.map((name) => read(cwd, name)).join()).not.toMatch(/lee77|4242 |496 0958/);

  const stray = {
    case_id: "refund",
    output: "Done.",
    tool_calls: [{ name: "refund", args: { order: "bob@corp.test" } }],
  };
  writeFiles(cwd, { "logs/b.jsonl": jsonl([stray]) });
  expect((await tiergate(["pin", "--json"], { cwd })).json.counts).toMatchObject({ pass: 2, reject: 1 });
  expect(read(cwd, "tiergate.baseline.jsonl")).not.toContain("bob");
});

it.each([PRIVATE[0], PRIVATE[2]])("%s is refused as a case's id, and is not printed", async (id) => {
  const cwd = workspace({ "a.jsonl": jsonl([logged(id)]) });
  const { code, stderr } = await tiergate(["init", "--traces", "a.jsonl"], { cwd });
  expect([code, readdirSync(cwd), stderr.includes(id)]).toEqual([2, ["a.jsonl"], false]);
  expect(stderr).toContain("--case-id");
});

it("a default export in TypeScript is run as a module, with the project's own tsx", async () => {
  const cwd = workspace({
    "agent.ts": 'import { Sum } from "./sum";\nexport default (): string => "It is " + Sum.Total;',
    "sum.ts": "export enum Sum { Total = 23 }",
  });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
  await tiergate(["init", "--input", "Add 20 and 3"], { cwd });
  expect(parse(read(cwd, "tiergate.yml")).agent.module).toBe("agent.ts");
  expect(JSON.parse(read(cwd, "tiergate.cases.jsonl")).expect).toEqual({ contains: ["23"] });
});

it.each([
  ["agent.mts", "const run = () => 1;\nexport { run as default };", { module: "agent.mts" }],
  ["agent.js", "module.exports = async (testCase) => 1;", { module: "agent.js" }],
  ["agent.js", "module.exports = { run };\nrun();", { command: "node agent.js" }],
  ["agent.ts", 'export { default as x } from "./x";', { command: "npx tsx agent.ts" }],
])("%s with %j is the agent %j", async (name, code, agent) => {
  expect(await guessAgent(workspace({ [name]: code }))).toEqual(agent);
});
