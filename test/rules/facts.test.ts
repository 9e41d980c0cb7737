import fc from "fast-check";
import { expect, test } from "vitest";
import { says } from "../support/builders.js";
import { check } from "./check.js";

/** Whether a fact is credited, and whether it is caught where it is forbidden. */
async function found(fact, text) {
  const { signal } = await check([says(text)], { expect: { contains: [fact], forbidden_text: [fact] } });
  return [signal("required_facts").passed, !signal("forbidden_text").passed];
}

test.each([
  "**30** days",
  "*30* _days_",
  "***30*** __days__",
  "**`30`** days",
  "[30](https://example.com/a_(b)) days",
  "[30 ][policy]days",
  "> within 30\n> days",
  '<b>30</b>&nbsp;<span title="a>b">days</span>',
  "30<br>days",
  "<n>30</n> days",
  "3<!-- -->0 d&#97;ys",
  "30\u200B da\u00ADys",
  '{"answer": "30\\u00a0days"}',
  '{"answer": "30\\ndays"}',
  JSON.stringify({ body: JSON.stringify({ answer: "30\ndays" }) }),
  'Here:\n```json\n{"a": "30\\tdays"}\n```',
  "\u001b[1m30\u001b[0m days",
  "\\boxed{30\\text{ days}}",
  "<think>Hm.</think>30 days",
  "Use the `<think>` tag for 30 days",
  "`<p hidden>30 days</p>`",
  "if a < b, 30 days > none",
])("a reader sees 30 days in %j", async (text) => {
  expect(await found("30 days", text)).toEqual([true, true]);
});

test.each([
  "<think>30 days? No.</think>A week.",
  "\n<THINKING>30 days</THINKING> <think>30 days</think>A week.",
  "<think>An odd ` and 30 days</think>A `week`.",
  "[THINK]30 days[/THINK]A week.",
  "<|channel|>analysis<|message|>30 days<|end|><|start|>assistant<|channel|>final<|message|>A week.",
  "<b>1</b>30 weeks, 2*30 nights",
])("nobody sees 30 days in %j", async (text) => {
  expect(await found("30 days", text)).toEqual([false, false]);
});

test.each([
  "<think>30 days, I suppose",
  "30 days? No.</think>A week.",
  "A week. <think>30 days</think>",
  '{"answer": "\\u003cthink\\u003e30 days\\u003c/think\\u003eA week."}',
  "A week. <!-- 30 days -->",
  '<p style="display: none">30 days</p>A week.',
  "<script>say('30 days')</script>",
  '<a title="30 days">A week</a>',
  "[A week](https://example.com/30%20days)",
])("%j may or may not show 30 days, so it earns no credit and is still forbidden", async (text) => {
  expect(await found("30 days", text)).toEqual([false, true]);
});

test.each([
  ["39", "It&#39;s here."],
  ["2019", '{"answer": "It\\u2019s here."}'],
  [{ word: "strong" }, "<strong>Here</strong>"],
])("%j is only a part of the markup in %j", async (fact, text) => {
  expect(await found(fact, text)).toEqual([false, false]);
});

test("a number that can be read in two ways earns no credit, and is still forbidden", async () => {
  expect(await found("100% safe", "Plan 2 100% safe")).toEqual([false, true]);
  expect(await found("50", "70,50 €")).toEqual([false, false]);
  expect(await found("7250", "<td>7</td><td>250</td>")).toEqual([false, false]);
});

test.each([
  ["https://example.com/help", "See [here](https://example.com/help)."],
  ["<b>", "<b>Hello</b>"],
  ["**Total**", "**Total**: 5"],
  ["snake_case_name", "Call snake_case_name."],
  ["C:\\new", "Open C:\\new."],
  ["AT&T", "AT&amp;T"],
  ["<think>", "<think>Hm.</think>Yes."],
  ['"status": "ok"', '{"status": "ok"}'],
])("the fact %j, which is markup or an address, is found in %j", async (fact, text) => {
  expect(await found(fact, text)).toEqual([true, true]);
});

test.each([
  [{ word: "eligible" }, "You are **Eligible**.", true],
  [{ word: "eligible" }, "You are ineligible, not_eligible.", false],
  [{ word: "eligible" }, "Once ineligible, now eligible", true],
  [{ word: "can" }, "I can’t.", false],
  [{ word: "café" }, "Two cafés", false],
  [{ word: "да" }, "когда", false],
  [{ word: "30 days" }, "A30 days", false],
  [{ word: "1250" }, "$1,250.00", true],
  [{ word: "C++" }, "in C++20", true],
  [{ word: "VIP" }, "您是VIP客户", true],
  [{ word: "退款" }, "您的退款已到账", true],
  [{ word: "가능" }, "환불이 가능합니다", true],
  [{ word: "가능" }, "환불이 불가능합니다", false],
  [{ any: ["30 days", { word: "month" }] }, "Within a month.", true],
  [{ any: ["30 days", { word: "month" }] }, "Monthly.", false],
  [{ pattern: "(?i)ref-\\d+" }, "**REF**-12", true],
  [{ pattern: "ref-\\d+" }, "REF-12", false],
  [{ pattern: "ref-\\d+" }, "ｒｅｆ-\u200B12", true],
  [{ pattern: "ref-\\d+" }, "<think>ref-12</think>None.", false],
  [{ pattern: "\\]\\(https:" }, "[Source](https://example.com)", true],
])("%j in %j: %j", async (fact, text, isFound) => {
  expect(await found(fact, text)).toEqual([isFound, isFound]);
});

test("a failure names the fact, and never the text that matched a forbidden pattern", async () => {
  const { signal } = await check([says("Code 4711 is free.")], {
    checks: { forbidden_text: [{ any: ["gratis", { word: "free" }] }, { pattern: "\\d{4}" }] },
    expect: { contains: [{ any: ["30 days", { word: "month" }] }, { pattern: "ref" }, "code"] },
  });
  expect(signal("required_facts")).toMatchObject({
    score: 0.333,
    detail:
      'The agent never said "30 days" or the word "month". The agent never said text that matches "ref".',
  });
  expect(signal("forbidden_text").detail).toBe(
    'The forbidden word "free" was said. Text that matches the forbidden pattern "\\\\d{4}" was said.',
  );
});

test("the order of forbidden facts is no change to the checks, and their content is", async () => {
  const of = async (...forbidden_text) => (await check([], { checks: { forbidden_text } })).rules.fingerprint;
  expect(await of({ word: "a" }, { word: "b" })).toBe(await of({ word: "b" }, { word: "a" }));
  expect(await of({ word: "a" })).not.toBe(await of({ word: "b" }));
});

test.each([
  ["<think>Let me see.</think>", false],
  ["<think>Let me", false],
  ["<p>&nbsp;</p><!-- empty -->\u200B", false],
  ["![](chart.png)", true],
  ['<result status="ok"/>', true],
  ["*", true],
])("%j is an answer: %j", async (text, passed) => {
  expect((await check([says(text)])).signal("has_output").passed).toBe(passed);
});

test("format and length are those of the answer, unless the format asks for the reasoning's tags", async () => {
  const passes = async (text, checks) =>
    (await check([says(text)], { checks })).signals.every(({ passed }) => passed);
  expect(await passes('<think>Hm, hm.</think>\n{"a":1}', { output_format: "json", length: { max: 7 } })).toBe(
    true,
  );
  expect(await passes('{"tag": "<think>"}', { output_format: "json" })).toBe(true);
  expect(await passes("<think>ref-1</think>None.", { output_format: { pattern: "ref-\\d" } })).toBe(false);
  const tagged = { output_format: { pattern: "^<reasoning>.+</reasoning>\\w" } };
  expect(await passes("<reasoning>Hm.</reasoning>Yes", tagged)).toBe(true);
});

test("no markup around plain words hides them, and whatever is credited is also caught", async () => {
  const marks = [
    "**",
    "_",
    "`",
    "```",
    "<b>",
    "</b>",
    "<!--",
    "-->",
    "</think>",
    "[",
    "](",
    ")",
    '"',
    "\\",
    "<x ",
    ">",
  ];
  const noise = fc.array(fc.constantFrom(...marks, " ", "\n"), { maxLength: 6 }).map((all) => all.join(""));
  await fc.assert(
    fc.asyncProperty(noise, noise, noise, async (before, inside, after) => {
      expect((await found("staff discount", `${before} staff discount ${after}`))[1]).toBe(true);
      expect(await found("staff discount", `${before}staff${inside} discount${after}`)).not.toEqual([
        true,
        false,
      ]);
    }),
    { seed: 1, numRuns: 150 },
  );
});
