import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

const upTo = (n) => [...Array(n).keys()];
const POLITE = { type: "llm-rubric", value: "Is polite" };
const SHORT = { type: "word-count", value: 9 };

const results = (change = () => ({}), assert = [POLITE, SHORT]) =>
  jsonl(
    upTo(30).map((n) => ({
      provider: "p",
      prompt: { raw: "Hello" },
      vars: { n },
      testCase: { vars: { n }, assert },
      success: true,
      ...change(n),
    })),
  );

async function against(candidate, ...flags) {
  const cwd = workspace({ "a.jsonl": results(), "b.jsonl": candidate });
  return (await tiergate(["compare", "a.jsonl", "b.jsonl", "--json", ...flags], { cwd })).json;
}

test("a grader that failed is an error, unless another assertion fails the test anyway", async () => {
  const broken = (pass) => () => ({
    success: false,
    gradingResult: { componentResults: [{ pass: false, metadata: { graderError: true } }, { pass }] },
  });
  expect(await against(results(broken(true)))).toMatchObject({ verdict: "error", counts: { error: 30 } });
  expect(await against(results(broken(false)))).toMatchObject({ verdict: "block", counts: { reject: 30 } });
});

test("an assertion that the candidate lost is an error, and one that it gained is noted", async () => {
  const withOnly = (...assert) => results(undefined, assert);
  const noted = ({ verdict, notes }) => [verdict, /different assertions in 30 tests/.test(notes.join())];
  expect((await against(withOnly(SHORT))).grounds).toMatchObject([{ code: "missing_assertion" }]);
  expect(noted(await against(withOnly(SHORT), "--allow-missing"))).toEqual(["pass", true]);
  expect(noted(await against(withOnly(SHORT, POLITE, { type: "is-json" })))).toEqual(["pass", true]);
  expect(noted(await against(withOnly(SHORT, POLITE)))).toEqual(["pass", false]);
});

test("a check that was corrected between two runs is named", async () => {
  const cwd = workspace({
    "c.jsonl": jsonl(upTo(20).map((n) => ({ id: `c${n}`, input: "Hi", expect: { contains: ["4"] } }))),
    "tiergate.yml": "cases: c.jsonl\nagent: {traces: t.jsonl}",
  });
  for (const [out, output] of Object.entries({ old: "4", new: "-4" })) {
    writeFiles(cwd, { "t.jsonl": jsonl(upTo(20).map((n) => ({ case_id: `c${n}`, output }))) });
    await tiergate(["run", "--stage", "push", "--out", out], { cwd });
  }
  const compared = async () =>
    (await tiergate(["compare", "old", "new"], { cwd })).stdout.replace(/\s+/g, " ");
  expect(await compared()).not.toContain("has corrected");
  const file = join(cwd, "old/result.json");
  writeFileSync(file, readFileSync(file, "utf8").replace(/"rules_version": ?\d+,/, ""));
  expect(await compared()).toMatch(
    /Error: "required_facts" fails more often.*has corrected that check since the base was run/,
  );
});
