import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { BUNDLED_RUBRICS } from "../../src/config/rubric.js";
import { casesOf, team, tracesOf } from "../run/team.js";
import { tiergate } from "../support/cli.js";
import { mockJudge } from "../support/judge.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const judgeAt = (url = "http://127.0.0.1:9/v1") => ({ model: "judge", base_url: url, api_key_env: false });
const TOOLS = JSON.stringify([{ name: "refund", input_schema: { type: "object" } }]);

/** What `doctor` wants fixed under one check, as "level: message fix". */
async function complaints({ cli }, check, flags = " --offline") {
  const { json } = await cli(`doctor --json${flags}`);
  const found = json.findings.filter((each) => each.check === check && "mend" in each);
  expect(found.filter(({ mend }) => mend === "")).toEqual([]);
  return found.map(({ level, message, mend }) => `${level}: ${message} ${mend}`).join("\n");
}

it("a sound set-up has nothing to fix", async () => {
  const made = team({
    config: { tools: "tools.json", verify: { outcome: true } },
    files: { "tools.json": TOOLS },
  });
  await made.cli("pin");
  const { code, stdout } = await made.cli("doctor");
  expect([code, stdout.split("\n")[0]]).toEqual([0, expect.stringContaining("Nothing to fix")]);
});

it.each([
  ["files", { files: { "cases.jsonl": "{" } }, /^error: cases\.jsonl:1:/],
  ["agent", { files: { "traces.jsonl": tracesOf(39) } }, /^error: 1 case has no trace: case-39/],
  [
    "verifier",
    {
      config: { verify: { outcome: true } },
      files: { "traces.jsonl": tracesOf(40, () => ({ outcome: undefined })) },
    },
    /^error: .*no_outcome/,
  ],
  [
    "tools",
    {
      config: { tools: "tools.json" },
      files: {
        "tools.json": TOOLS,
        "cases.jsonl": jsonl(casesOf(40, (n) => (n === 2 ? { expect: { calls: ["refnud"] } } : {}))),
      },
    },
    /^error: cases\.jsonl:3 expects a call to "refnud".*Did you mean "refund"/,
  ],
  [
    "tools",
    {
      config: { tools: "tools.json", checks: { read_only_tools: ["get_*"] } },
      files: { "tools.json": TOOLS },
    },
    /^warning: "get_\*"/,
  ],
  [
    "planted",
    {
      files: {
        "cases.jsonl": jsonl(
          casesOf(40, (n) => (n === 5 ? { expect: { calls: [{ name: "refund" }] } } : {})),
        ),
      },
    },
    /^warning: 1 case is weak \("case-05"\)/,
  ],
  [
    "critical",
    { config: { checks: { overrides: { has_output: "off", expected_calls: { critical: false } } } } },
    /^warning: No rule is critical/,
  ],
  [
    "coverage",
    { config: { judge: judgeAt(), verify: { outcome: true }, thresholds: { coverage: 0.8 } } },
    /^warning: At pr, coverage reaches 0\.67/,
  ],
  ["coverage", { config: { checks: { budgets: { tokens: 100 } } } }, /^warning: 1 rule cannot be checked/],
  ["baseline", {}, /^warning: There is no baseline yet/],
  ["labels", { config: { judge: judgeAt() } }, /^warning: The judge was never checked.*there are 0 of 0/],
  [
    "quarantine",
    {
      files: {
        "cases.jsonl": jsonl(
          casesOf(40, (n) => (n === 1 ? { quarantine: { reason: "Flaky", until: "2026-01-01" } } : {})),
        ),
      },
    },
    /^warning: The quarantine of case-01 has ended/,
  ],
])("finds a fault under %s, with its fix (%#)", async (check, setup, expected) => {
  expect(await complaints(team(setup), check)).toMatch(expected);
});

it("finds vague anchors, and none in the bundled rubrics", async () => {
  const anchors = { 3: "Several calls are somewhat wasteful." };
  const rubric = stringify({
    version: 1,
    extends: "agent-quality",
    dimensions: { path_efficiency: { anchors } },
  });
  const made = team({ config: { judge: judgeAt(), rubric: "mine.yml" }, files: { "mine.yml": rubric } });
  expect(await complaints(made, "anchors")).toContain('"several" at 3 and "somewhat" at 3');
  for (const name of BUNDLED_RUBRICS) {
    made.configure({ rubric: name });
    expect(await complaints(made, "anchors")).toBe("");
  }
});

it("finds a stale baseline, cases that it lacks, and too few trials", async () => {
  const made = team({ count: 6, files: { "traces.jsonl": tracesOf(7, (n) => ({ good: n % 2 === 0 })) } });
  await made.cli("pin");
  expect(await complaints(made, "trials")).toMatch(/would fail an unchanged agent/);
  made.write({ "cases.jsonl": jsonl(casesOf(7)) });
  expect(await complaints(made, "baseline")).toMatch(/^warning: .*case-06.*pin --new-cases/);
  made.configure({ checks: { forbidden_text: ["sorry"] } });
  expect(await complaints(made, "baseline")).toMatch(
    /^error: The baseline is stale: the checks have changed/,
  );
});

it("finds a stale calibration", async () => {
  const judge = await mockJudge();
  const files = { "traces.jsonl": tracesOf(40, (n) => ({ outcome: n % 2 === 0 })) };
  const made = team({ config: { judge: judgeAt(judge.url), verify: { outcome: true } }, files });
  await made.cli("pin");
  await made.cli("calibrate --false-pass 0.3");
  made.configure({ rubric: "tool-use" });
  expect(await complaints(made, "calibration")).toMatch(
    /^warning: The calibration is stale: the rubric changed/,
  );
});

it("asks the agent and the judge once each, reports both, and writes nothing", async () => {
  const judge = await mockJudge(() => ({ status: 401 }));
  const made = team({
    config: { agent: { command: "echo no model >&2; exit 1" }, judge: judgeAt(judge.url) },
  });
  expect((await made.cli("doctor --offline")).code).toBe(0);
  expect(judge.requests).toHaveLength(0);
  const { code, json } = await made.cli("doctor --json");
  const errors = json.findings.filter(({ level }) => level === "error");
  expect(errors).toMatchObject([
    { check: "agent", message: expect.stringContaining("no model") },
    { check: "judge", mend: expect.stringContaining("401") },
  ]);
  expect([code, judge.requests.length]).toEqual([2, 1]);

  judge.script = () => ({});
  made.configure({ agent: { command: "echo The refund is on its way." } });
  expect((await made.cli("doctor")).code).toBe(0);
  expect(existsSync(join(made.dir, ".tiergate"))).toBe(false);
});

it("a case's trace does not show the tools of the agents that other cases reach", async () => {
  const agent = `export default ({ input }) => {
    const name = input.startsWith("Refund") ? "refund" : "book_seat";
    const tools = [name, "get_" + name].map((name) => ({ name, input_schema: { type: "object" } }));
    return { output: "Done.", tools, tool_calls: [{ name, args: {}, result: "ok" }] };
  };`;
  const cwd = workspace({ "agent.mjs": agent });
  await tiergate(["init", "--input", "Refund 7", "Book a seat"], { cwd });
  const aboutTools = async () =>
    (await tiergate(["doctor", "--json"], { cwd })).json.findings.filter(({ check }) => check === "tools");
  expect(await aboutTools()).toMatchObject([{ level: "skipped" }]);

  const turns = [{ say: "Refund 7", expect: { calls: ["refnud"] } }];
  writeFiles(cwd, { "tiergate.cases.jsonl": jsonl([{ id: "typo", turns }]) });
  expect(await aboutTools()).toMatchObject([{ level: "warning", mend: 'Did you mean "refund"?' }]);
});
