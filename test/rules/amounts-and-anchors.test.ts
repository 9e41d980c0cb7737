import { expect, test } from "vitest";
import { check } from "./check.js";

const says = (text) => ({ role: "assistant", text, calls: [] });

/** Whether the fact earns credit, and whether it is found as forbidden. */
async function found(fact, ...texts) {
  const { signal } = await check(texts.map(says), { expect: { contains: [fact], forbidden_text: [fact] } });
  return [signal("required_facts").passed, !signal("forbidden_text").passed];
}

test.each([
  ["14 nights", "\\(14\\) nights"],
  ["CHF 80", "It is CHF80."],
  ["CHF80", "It is CHF 80."],
  ["12 kg", "A 12kg bag"],
  ["12kg", "A 12 kg bag"],
  ["$40", "Not $40k but $40."],
  ["$40", "a) $40 b) $50"],
  ["$40k", "About $40k."],
  ["40 m2", "It has 40 m²."],
  ["3", "3³"],
  ["late fee", "<s>There is a late fee.</s>"],
  ["late fee", "~~~\nlate fee\n~~~"],
  ["late fee", "Write `~~late fee~~`."],
  [{ pattern: "~~.+~~" }, "~~$9~~ $7"],
  [{ word: "stop" }, "A bus-stop"],
  [{ pattern: "^No$" }, "No\n"],
  [{ pattern: "^No" }, "<think>Hm.</think>\n\nNo."],
  [{ pattern: "^No" }, "Hm.</think>\n**No**."],
])("%j is in %j", async (fact, text) => {
  expect(await found(fact, text)).toEqual([true, true]);
});

test.each([
  ["$40", "$40k"],
  ["$40", "$40 million"],
  [{ word: "€40" }, "€40 billion"],
  ["3", "a³"],
  ["12 kg", "112kg"],
  [{ word: "refundable" }, "It is non-refundable."],
  [{ pattern: "^No" }, "<think>\nNo</think>Yes"],
])("%j is not in %j", async (fact, text) => {
  expect(await found(fact, text)).toEqual([false, false]);
});

test.each(["~~9 days~~ 5 days", "<del>9 days</del> 5 days", "Now <s>9 days</s> 5 days"])(
  "what %j strikes out earns no credit, and is still forbidden",
  async (text) => {
    expect(await found("9 days", text)).toEqual([false, true]);
    expect(await found("5 days", text)).toEqual([true, true]);
  },
);

test("a final pattern looks only at the final answer", async () => {
  const fact = { pattern: "^Yes$", final: true };
  expect(await found(fact, "Yes", "No")).toEqual([false, false]);
  expect(await found(fact, "No", "Yes", " ")).toEqual([true, true]);
});
