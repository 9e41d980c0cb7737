import { expect, it } from "vitest";
import { createRules } from "../../src/tiers/rules/index.js";
import { createVerifier } from "../../src/tiers/verify.js";
import { says, testCase, trace } from "../support/builders.js";
import { host, project, workspace } from "../support/workspace.js";
import { ANSWER, refund, setup } from "./setup.js";

const THOUGHT = "<think>It will arrive in 30 days.</think>\n";

it("the judge gets the same prompt with reasoning before the answer as without, so it cannot quote it", async () => {
  const { evaluate, requests } = await setup(() => ({ evidence: "It will arrive in 30 days." }));
  const finding = await evaluate(refund(THOUGHT + ANSWER));
  await evaluate(refund());
  expect(finding.doubt).toBe("quote_not_found");
  expect(requests[0].prompt).toBe(requests[2].prompt);
});

it.each([
  [`It will arrive in 30 days.</think>${ANSWER}`, true],
  [`${ANSWER}<think>It will arrive in 30 days.`, true],
  ["Write `<think>` before it.", false],
  ['{"tag": "<think>"}', false],
])("the judge sees %j whole, and is told whether it may hold reasoning", async (answer, isTold) => {
  const { evaluate, requests } = await setup();
  await evaluate(refund(answer));
  expect(requests[0].prompt).toContain(answer);
  expect(requests[0].prompt.includes("marks of reasoning")).toBe(isTold);
});

const answerGiven = async (code, ...texts) => {
  const dir = workspace({
    "echo.mjs": `${code}\nexport default ({ answer }) => ({ pass: true, detail: answer });`,
  });
  const rules = await createRules(
    project({ checks: { custom: [{ module: "echo.mjs" }] } }, dir),
    undefined,
    host(),
  );
  return (await rules.evaluators[1].evaluate(trace(texts.map(says)), testCase())).signals[0].detail;
};

it("a custom check's answer is without reasoning, unless its code names the tag", async () => {
  expect(await answerGiven("", `${THOUGHT}No.`)).toBe("No.");
  expect(await answerGiven("", "No.", THOUGHT)).toBe("No.");
  expect(await answerGiven("", '{"tag": "<think>"}')).toBe('{"tag": "<think>"}');
  expect(await answerGiven('const END = "</think>";', `${THOUGHT}No.`)).toContain("30 days");
});

it("a verifier gives no credit for reasoning", async () => {
  const dir = workspace({
    "verify.cjs": 'console.log(JSON.parse(require("fs").readFileSync(0)).answer.includes("30 days"))',
  });
  const verifier = createVerifier(
    project({ verify: { command: [process.execPath, "verify.cjs"] } }, dir),
    host(),
    {},
  );
  const verified = async (text) => (await verifier.evaluate(trace([says(text)]), testCase())).verified;
  expect([await verified(`${THOUGHT}No.`), await verified("In 30 days.")]).toEqual([false, true]);
});
