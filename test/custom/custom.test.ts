import { expect, test } from "vitest";
import { createRules } from "../../src/tiers/rules/index.js";
import { call, calls, says, testCase, trace } from "../support/builders.js";
import { host, project, workspace } from "../support/workspace.js";

const open = (entry, files, options) =>
  createRules(project({ checks: { custom: [entry].flat() } }, workspace(files)), undefined, host(options));
const subject = () => trace([calls(call("refund", { order: 7 })), says("Done.")], { outcome: true });

async function findings(entry, files) {
  const { evaluators } = await open(entry, files);
  return Promise.all(evaluators.slice(1).map((each) => each.evaluate(subject(), testCase())));
}

const ofModule = (code, entry) =>
  findings({ module: "tone.mjs", ...entry }, { "tone.mjs": `export default ${code}` });

test("a function is a critical L1 check, named after its file", async () => {
  expect(await ofModule(`({ answer, calls }) => answer === "Done." && calls[0].args.order === 7`)).toEqual([
    {
      status: "checked",
      signals: [{ name: "tone", tier: "L1", passed: true, score: 1, critical: true, detail: "" }],
    },
  ]);
});

test("a module may export several checks, and the config outranks them", async () => {
  const code = `[
    { name: "a", tier: "L2", critical: true, run: async () => ({ pass: false, score: 0.5, detail: "Curt.", agent: "triage" }) },
    { name: "b", run: () => null },
  ]`;
  expect(await ofModule(code, { critical: false })).toMatchObject([
    {
      signals: [
        {
          name: "a",
          tier: "L2",
          critical: false,
          score: 0.5,
          agent: "triage",
          detail: "Agent triage: Curt.",
        },
      ],
    },
    { signals: [] },
  ]);
});

test.each([
  ["L1", false],
  ["L2", false],
  ["L3", true],
])("at %s, whether a check sees the outcome is %s", async (tier, passed) => {
  expect(await ofModule(`({ trace }) => "outcome" in trace`, { tier })).toMatchObject([
    { signals: [{ tier, passed }] },
  ]);
});

test.each([
  [`() => { throw new Error("no database") }`, "threw: no database"],
  ["() => {}", "returned undefined"],
  [`() => "false"`, "returned 'false'"],
  ["() => new Promise(() => {})", "timed out"],
])("the check %s is an error", async (code, words) => {
  expect(await ofModule(code, { timeout: 0.05 })).toMatchObject([
    { status: "failed", cause: "check_failed", detail: expect.stringContaining(`The check "tone" ${words}`) },
  ]);
});

test("a check cannot change the trace", async () => {
  const rules = await open(
    { module: "c.mjs" },
    { "c.mjs": "export default ({ calls }) => delete calls[0].args.order" },
  );
  const seen = subject();
  await rules.evaluators[1].evaluate(seen, testCase());
  expect(seen).toEqual(subject());
});

test("an interruption ends the wait for a check", async () => {
  const controller = new AbortController();
  const files = { "c.mjs": "export default () => new Promise(() => {})" };
  const rules = await open({ module: "c.mjs" }, files, { signal: controller.signal });
  setTimeout(() => controller.abort(new Error("stopped")));
  await expect(rules.evaluators[1].evaluate(subject(), testCase())).rejects.toThrow("stopped");
});

test("a command that passes in silence needs exit_code", async () => {
  expect(await findings({ name: "quiet", command: "true" })).toMatchObject([
    { status: "failed", detail: expect.stringContaining("`exit_code: true`") },
  ]);
  expect(await findings({ name: "quiet", command: "true", exit_code: true })).toMatchObject([
    { signals: [{ passed: true }] },
  ]);
});

test("a command in any language is a check", async () => {
  const files = { "check.sh": `grep -q '"answer":"Sorry' || { echo "No apology."; exit 1; }` };
  expect(await findings({ name: "apology", command: "sh check.sh" }, files)).toMatchObject([
    { signals: [{ name: "apology", passed: false, critical: true, detail: "No apology." }] },
  ]);
});

test.each([
  [{}, /c\.mjs: There is no such file/],
  [{ "c.mjs": "export default (" }, /cannot be loaded/],
  [{ "c.mjs": "export const check = () => true" }, /exports no check/],
  [{ "c.mjs": "export default { critcal: true, run: () => true }" }, /Did you mean "critical"/],
  [
    { "c.mjs": "export default [1, 2].map(() => ({ name: 'tone', run: () => true }))" },
    /Two checks are named "tone"/,
  ],
])("the module in %j is refused", async (files, message) => {
  await expect(open({ module: "c.mjs" }, files)).rejects.toThrow(message);
});

test.each([[{ module: "c.mjs" }], [{ name: "c", command: "node 'c.mjs'" }]])(
  "the fingerprint of %j follows its code, but not its folder, line ends or time-out",
  async (entry) => {
    const of = async (code, more) => (await open({ ...entry, ...more }, { "c.mjs": code })).fingerprint;
    const pinned = await of("export default () => true\n");
    expect(await of("export default () => true\r\n", { timeout: 5 })).toBe(pinned);
    expect(await of("export default () => false\n")).not.toBe(pinned);
  },
);
