import { describe, expect, test } from "vitest";
import { z } from "zod";
import { approvalSubject, configChanges, settingsChanges } from "../../src/action/settings/changes.js";
import { DIRECTIONS } from "../../src/action/settings/directions.js";
import { configSchema } from "../../src/config/schema.js";
import { testCase } from "../support/builders.js";
import { project } from "../support/workspace.js";

const settings = ({ config, ...more } = {}) => ({
  path: "tiergate.yml",
  config: project(config).config,
  files: [],
  cases: [],
  tools: [],
  baseline: "missing",
  ...more,
});
const sentences = (before, after) =>
  settingsChanges(settings(before), settings(after)).map(({ sentence }) => sentence);
const ofConfig = (before, after) => sentences({ config: before }, { config: after });

describe("the config", () => {
  const live = { command: "node agent.js" };
  test.each([
    ["gate.margin", { gate: { margin: 0.05 } }, { gate: { margin: 0.3 } }],
    ["github.comment", {}, { github: { comment: "never" } }],
    ["gate.min_drop", {}, { gate: { min_drop: 0.5 } }],
    ["gate.max_errors", {}, { gate: { max_errors: 9 } }],
    ["gate.floors", { gate: { floors: { pass_rate: 0.8 } } }, {}],
    ["gate.floors.scenarios.a", ...[0.9, 0.1].map((a) => ({ gate: { floors: { scenarios: { a } } } }))],
    ["gate.limits", { gate: { limits: { turns: { max: 5 } } } }, {}],
    ["thresholds.accept", {}, { thresholds: { accept: 0.5 } }],
    ["thresholds.reject", {}, { thresholds: { reject: 0 } }],
    ["stages.pr.max_tier", {}, { stages: { pr: { max_tier: "L1" } } }],
    ["stages.pr.max_trials", {}, { stages: { pr: { max_trials: 2 } } }],
    ["stages.pr.max_extra_runs", {}, { stages: { pr: { max_extra_runs: 0 } } }],
    ["stages.release.on_inconclusive", {}, { stages: { release: { on_inconclusive: "warn" } } }],
    ["checks.read_only_tools", {}, { checks: { read_only_tools: ["*"] } }],
    [
      "checks.forbidden_text",
      { checks: { forbidden_text: ["a", "b"] } },
      { checks: { forbidden_text: ["a"] } },
    ],
    ["checks.budgets.turns", { checks: { budgets: { turns: 9 } } }, {}],
    ["checks.budgets.tool_errors", {}, { checks: { budgets: { tool_errors: 3 } } }],
    ["tools", { tools: "tools.json" }, {}],
    ["paths", {}, { paths: ["nothing/**"] }],
    ["paths", { paths: ["src/**", "lib/**"] }, { paths: ["src/**"] }],
    ["paths", { paths: ["src/**"] }, { paths: ["src/**", "!src/agent/**"] }],
    ["github.forks", {}, { github: { forks: "rules" } }],
    ["github.report_only", {}, { github: { report_only: true } }],
  ])("loosening %s needs approval, and the way back is free", (key, strict, loose) => {
    expect(ofConfig(strict, loose)).toEqual([expect.stringContaining(`\`${key}\``)]);
    expect(ofConfig(loose, strict)).toEqual([]);
  });

  test.each([
    ["baseline", {}, { baseline: "other.jsonl" }],
    ["calibration", {}, { calibration: "other.json" }],
    ["rubric", {}, { rubric: "mine.yml" }],
    ["gate.alpha", {}, { gate: { alpha: 0.0001 } }],
    ["gate.alpha", {}, { gate: { alpha: 0.5 } }],
    ["thresholds.band", {}, { thresholds: { band: 0.5 } }],
    ["thresholds.coverage", {}, { thresholds: { coverage: 1 } }],
    ["cache", {}, { cache: "committed/earlier" }],
    ["history", {}, { history: "empty.jsonl" }],
    ["seed", {}, { seed: 2 }],
    ["judge", { judge: { model: "a" } }, {}],
    ["judge.model", { judge: { model: "a" } }, { judge: { model: "b" } }],
    ["verify", { verify: { outcome: true } }, {}],
    ["checks.overrides.expected_calls", {}, { checks: { overrides: { expected_calls: "off" } } }],
    ["github.approval_label", {}, { github: { approval_label: "bug" } }],
    ["github.release_tags", {}, { github: { release_tags: ["never"] } }],
    ["agent.traces", { agent: live }, {}],
  ])("%s has no safe direction", (key, before, after) => {
    expect(ofConfig(before, after)).toEqual([expect.stringContaining(`\`${key}\``)]);
  });

  test("a key that the table does not know needs approval", () => {
    const { config } = project();
    const changes = configChanges(config, { ...config, gate: { ...config.gate, novel: 1 } });
    expect(changes.map(({ sentence }) => sentence)).toEqual(["`gate.novel` is set to `1`."]);
  });

  test("spelling out a default, changing the agent or the review queue, and dropping the cache are free", () => {
    const agent = { command: "python agent.py", concurrency: 9 };
    const after = { gate: { alpha: 0.05 }, agent, review: { max_traces: 9 }, cache: false };
    expect(ofConfig({ agent: live }, after)).toEqual([]);
  });

  test("protected_paths cannot grow by a pattern that takes files out", () => {
    expect(() => project({ github: { protected_paths: ["lib", "!lib/a.js"] } })).toThrow(
      "cannot take files out",
    );
  });

  test("a sentence gives both values, or the items that differ", () => {
    const checks = (...words) => ({ forbidden_text: words });
    expect(
      ofConfig({ checks: checks("a", "b") }, { checks: checks("b", "c"), gate: { margin: 0.2 } }),
    ).toEqual([
      '`checks.forbidden_text` loses `["a"]` and gains `["c"]`.',
      "`gate.margin` goes from `0.1` to `0.2`.",
    ]);
  });

  test("every key in the table of directions is a key of the config", () => {
    const has = (schema, [key, ...rest]) => {
      if (key === undefined) return true;
      if (schema.anyOf) return schema.anyOf.some((option) => has(option, [key, ...rest]));
      const named = key === "*" ? Object.values(schema.properties ?? {}) : [schema.properties?.[key]];
      return [...named, key === "*" && schema.additionalProperties].some(
        (inner) => inner && has(inner, rest),
      );
    };
    const schema = z.toJSONSchema(configSchema, { io: "input", unrepresentable: "any" });
    expect(Object.keys(DIRECTIONS).filter((path) => !has(schema, path.split(".")))).toEqual([]);
  });
});

describe("the cases", () => {
  const ofCase = (before, after, config) =>
    sentences({ config, cases: [testCase(before)] }, { config, cases: [testCase(after)] });
  const until = (date) => ({ quarantine: { reason: "flaky", until: date } });

  test.each([
    [{ expect: { contains: ["7"] } }, {}, 'is edited: `expect.contains` is removed; it was `["7"]`'],
    [
      { input: "Add." },
      { input: "Say `hi`.", scenario: "easy" },
      'is edited: `input` goes from `"Add."` to `"Say \\u0060hi\\u0060."`; `scenario` is set to `"easy"`',
    ],
    [{ must_pass: true }, {}, "is no longer `must_pass`"],
    [{}, until("2026-02-01"), "is quarantined until 2026-02-01"],
    [until("2026-02-01"), until("2030-01-01"), "is quarantined until 2030-01-01"],
  ])("a change from %j to %j is named", (before, after, said) => {
    expect(ofCase(before, after)).toEqual([`Case \`case-1\` ${said}.`]);
  });

  test("a long value is cut short around what differs", () => {
    const input = (word) => ({ input: `${"Well. ".repeat(500)}Refund ${word}.${" Thanks.".repeat(500)}` });
    const [sentence] = ofCase(input("all"), input("none"));
    expect(sentence).toMatch(/from `….*Refund all\..*…` to `….*Refund none\..*…`/);
    expect(sentence.length).toBeLessThan(320);
  });

  test("a new must_pass, the end of a quarantine and a move to another file are free", () => {
    expect(ofCase(until("2026-02-01"), { must_pass: true, place: { file: "b.yml", line: 9 } })).toEqual([]);
  });

  test("adding a case is free, and removing one is not", () => {
    const [a, b] = [{ cases: [testCase({ id: "a" })] }, { cases: [testCase({ id: "__proto__" })] }];
    expect(sentences({}, a)).toEqual([]);
    expect(sentences(b, a)).toEqual(["Case `__proto__` is removed."]);
  });

  test("metadata counts, since the agent and the checks can read it", () => {
    const [before, after] = [{ metadata: { total: 1 } }, { metadata: { total: 2 } }];
    expect(ofCase(before, after)).toHaveLength(1);
    expect(ofCase(before, after, { verify: { command: "verify" } })).toHaveLength(1);
  });

  test("files that cannot be read are compared by their content", () => {
    const side = (digest) => ({ cases: "unreadable", files: [{ role: "cases", path: "c.csv", digest }] });
    expect(sentences(side("1"), side("1"))).toEqual([]);
    expect(sentences(side("1"), side("2"))).toEqual(["The cases file `c.csv` is edited."]);
  });
});

test("an approval's subject follows the new content, even where the sentence is the same", () => {
  const rubric = (digest) => settings({ files: [{ role: "rubric", path: "rubric.yml", digest }] });
  const subject = (before, after) => approvalSubject(settingsChanges(rubric(before), rubric(after)));
  expect(subject("1", "2")).not.toBe(subject("1", "3"));
  expect(subject("1", "2")).toBe(subject("0", "2"));
});

describe("the tools", () => {
  const tool = (properties, more) => ({
    name: "refund",
    parameters: { type: "object", properties, ...more },
  });
  const ofTools = (before, after) => sentences({ tools: before }, { tools: after });
  const order = { order: { type: "integer" } };

  test.each([
    [tool(order, { required: ["order"] }), tool(order)],
    [tool({ description: { type: "string" } }), tool({ description: {} })],
    [tool(order), { name: "refund" }],
  ])("a change from %j to %j is named", (before, after) => {
    expect(ofTools([before], [after])).toEqual([expect.stringContaining("`refund`")]);
  });

  test("new wording, a new tool and one tool fewer are free", () => {
    const reworded = {
      ...tool({ order: { type: "integer", description: "Its id." } }),
      description: "Pays.",
    };
    expect(ofTools([tool(order), { name: "old" }], [{ name: "new" }, reworded])).toEqual([]);
  });
});
