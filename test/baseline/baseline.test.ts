import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decide } from "../../src/cascade/cascade.js";
import { baselineTraces, differences } from "../../src/run/pinned.js";
import { parseBaseline, readBaseline } from "../../src/store/baseline.js";
import { writeBaseline } from "../../src/store/baseline-write.js";
import { InputError } from "../../src/text/errors.js";
import { fingerprint } from "../../src/text/fingerprint.js";
import { ROOT } from "../support/bundle.js";
import {
  CLEAN,
  evidence,
  judged,
  NO_OUTPUT,
  policy,
  THRESHOLDS,
  TOOL_ERROR,
  verified,
} from "../support/evidence.js";
import { workspace } from "../support/workspace.js";

const SAMPLE = join(ROOT, "test/fixtures/formats/baseline-1.jsonl");
const JUDGE = {
  model: "judge-1",
  rubric: { name: "agent-quality", version: "1", hash: "r1" },
  fingerprint: "j1",
};
const HEADER = {
  rules: 1,
  agent_version: "v1",
  agent_models: [],
  tiers: ["L1", "L2", "L3"],
  checks: "c1",
  judge: JUDGE,
  verify: { fingerprint: "v1", judge: null },
  policy: "p1",
  thresholds: THRESHOLDS,
};
const FINDINGS = [
  { L1: NO_OUTPUT },
  { L1: TOOL_ERROR, L2: judged([1, 4, 5, 5]), L3: verified(true) },
  { L1: CLEAN, L2: judged([5, 5, 5, 5], { doubt: "judge_unsure" }), L3: verified(false) },
];

function baseline(ids) {
  const trials = (case_id) =>
    FINDINGS.map((findings, trial) => evidence(findings, { case_id, trial, outcome: findings.L3?.verified }));
  return { header: HEADER, cases: new Map(ids.map((id) => [id, { fingerprint: "f1", trials: trials(id) }])) };
}

async function written(content) {
  const file = join(workspace(), "baseline.jsonl");
  await writeBaseline(file, content);
  return file;
}

describe("the baseline's file", () => {
  test("replays to the same decisions under every stage", async () => {
    const read = await readBaseline(await written(baseline(["__proto__"])));
    const essence = (trial, settings) => {
      const { signals: _, ...rest } = decide(trial, policy(settings));
      return rest;
    };
    for (const settings of [{ maxTier: "L1" }, {}, { maxTier: "L3" }, { maxTier: "L3", mode: "full" }]) {
      const before = baseline(["__proto__"]).cases.get("__proto__").trials;
      const after = read.cases.get("__proto__").trials;
      expect(after.map((trial) => essence(trial, settings))).toEqual(
        before.map((trial) => essence(trial, settings)),
      );
    }
  });

  test("gains only a new case's lines when one is added, whatever the order of the cases", async () => {
    const lines = async (ids) => readFileSync(await written(baseline(ids)), "utf8").split("\n");
    const after = await lines(["c", "b", "a"]);
    expect(
      after.filter((line) => !line.includes('"case_id":"b"') && !line.includes(fingerprint("b"))),
    ).toEqual(await lines(["a", "c"]));
  });

  test.each([
    ["keeps times that differ by noise", [2.9, 1.3], undefined, [2, 2]],
    ["takes the times of a slower agent", [3, 3], undefined, [3, 3]],
    ["takes a small slowdown that a limit would notice", [2.2, 2.2], 0.05, [2.2, 2.2]],
  ])("pinned again, %s", async (_, again, maxRise, expected) => {
    const timed = (times) => {
      const made = baseline(["a", "b"]);
      for (const [at, { trials }] of [...made.cases.values()].entries()) {
        for (const each of trials)
          each.facts = { ...each.facts, measures: { ...each.facts.measures, seconds: times[at] } };
      }
      return made;
    };
    const file = await written(timed([2, 2]));
    await writeBaseline(file, timed(again), { max_rise: maxRise });
    expect(readFileSync(file, "utf8")).toBe(readFileSync(await written(timed(expected)), "utf8"));
  });

  test("of version 1 opens whole", async () => {
    const traces = baselineTraces(await readBaseline(SAMPLE));
    expect(traces.map(({ case_id, decision, reason }) => [case_id, decision, reason])).toEqual([
      ["refund-1", "reject", "critical_signal_failed"],
      ["refund-1", "pass", "verified"],
      ["refund-1", "reject", "verification_failed"],
    ]);
    expect(traces[1].dimensions).toMatchObject({ need_satisfaction: 1, path_efficiency: 4 });
  });

  const [header, first] = readFileSync(SAMPLE, "utf8").split("\n");

  test("reads the same with a byte order mark and CRLF", () => {
    const clean = parseBaseline(`${header}\n${first}\n`, "b");
    expect(parseBaseline(`\uFEFF${header}\r\n\r\n${first}\r\n`, "b")).toEqual(clean);
  });

  test.each([
    ["is empty", [], /b: The baseline holds no trial/],
    ["is from a later release", ['{"version":4}'], /b:1: .*format version 4.*\nUpgrade/],
    ["has a merge conflict", [header, "<<<<<<< HEAD"], /b:2: .*merge conflict.*\n.*tiergate pin/],
    ["is cut short", [header, first.slice(0, 40)], /b:2: The baseline is damaged/],
    ["has a trial twice", [header, first, first], /b:3: .*"refund-1" twice/],
  ])("is refused when it %s", (_, lines, message) => {
    expect(() => parseBaseline(lines.join("\n"), "b")).toThrow(message);
  });

  test("gives a result or a named error however it is damaged", () => {
    const text = readFileSync(SAMPLE, "utf8");
    const scrap = fc.oneof(
      fc.string({ maxLength: 4 }),
      fc.constantFrom("null", "[]", "{}", "-1", '""', "\n"),
    );
    const holds = fc.property(fc.nat(text.length), fc.nat(12), scrap, (at, length, insert) => {
      try {
        expect(
          baselineTraces(parseBaseline(text.slice(0, at) + insert + text.slice(at + length), "b")),
        ).not.toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    });
    fc.assert(holds, { seed: 1, numRuns: 1000 });
  });
});

describe("what makes a baseline incomparable", () => {
  const judge = (more, rubric) => ({
    judge: { ...JUDGE, fingerprint: "j2", ...more, rubric: { ...JUDGE.rubric, ...rubric } },
  });

  test.each([
    [{ checks: "c2" }, "the checks have changed"],
    [judge({ model: "judge-2" }), "it was judged by judge-1, not judge-2"],
    [judge({}, { hash: "r2" }), "the rubric agent-quality version 1 was edited without a new version"],
    [
      judge({}, { hash: "r2", version: "2" }),
      "it was scored with the rubric agent-quality version 1, not agent-quality version 2",
    ],
    [{ verify: { fingerprint: "v2", judge: null } }, "the verify section has changed"],
  ])("%j", (change, expected) => {
    expect(differences(HEADER, { ...HEADER, ...change }, HEADER.tiers)).toEqual([expected]);
  });

  test("another judge does not matter at a stage that uses none", () => {
    expect(differences(HEADER, { ...HEADER, ...judge({ model: "judge-2" }) }, ["L1"])).toEqual([]);
  });

  test("a tier added since the pin matters where it is used", () => {
    expect(differences({ ...HEADER, tiers: ["L1"], judge: null }, HEADER, ["L1", "L2"])).toEqual([
      "it was pinned without the judge",
    ]);
  });
});
