import fc from "fast-check";
import { expect, it } from "vitest";
import { alignSteps, firstDifference, shortDiff } from "../../src/report/alignment.js";
import { parseExact } from "../../src/text/json.js";

const user = (text) => ({ role: "user", text, calls: [] });
const agent = (text, ...calls) => ({ role: "assistant", text, calls });
const call = (name, args, text = "ok") => ({ name, args, result: { text, is_error: false } });
const rows = (a, b) => alignSteps(a, b).map(({ before, after, differs }) => [before, after, differs]);
const diff = (a, b, isTwin = true) => shortDiff(firstDifference(alignSteps(a, b), isTwin), a, b);

it("the order of keys, and of calls made together, is no difference", () => {
  const a = [agent("", call("find", { x: 1, y: 2 }, '{"a":1,"b":2}'), call("list", {}))];
  const b = [agent("", call("list", {}), call("find", { y: 2, x: 1 }, '{"b": 2, "a": 1}'))];
  expect(rows(a, b)).toEqual([[0, 0, false]]);
  expect(firstDifference(alignSteps(a, b), true)).toBeUndefined();
});

it("a step that was dropped stands alone, and those after it stay paired", () => {
  const [ask, refund] = [user("Refund 7"), agent("", call("refund", { id: 7 }))];
  const a = [ask, agent("", call("verify", { id: 7 })), refund, agent("Done.")];
  const b = [ask, refund, agent("All done.")];
  expect(rows(a, b)).toEqual([
    [0, 0, false],
    [1, undefined, "calls"],
    [2, 1, false],
    [3, 2, "wording"],
  ]);
  expect(diff(a, b)).toEqual({ removed: ['calls verify: {"id":7}'], added: [] });
});

it("separate runs part at their first different call, and twins at any difference", () => {
  const a = [user("Hi"), agent("Hello"), user("7"), agent("", call("refund", { id: 7 }))];
  const b = [user("Hey"), agent("", call("refund", { id: 8 }))];
  expect(diff(a, b, false)).toEqual({
    removed: ['calls refund: {"id":7}'],
    added: ['calls refund: {"id":8}'],
  });
  expect(diff(a, b, true)).toEqual({ removed: ["user: Hi"], added: ["user: Hey"] });
});

it("separate runs part at a changed system prompt, which is never chance", () => {
  const steps = (text, id) => [{ role: "system", text, calls: [] }, agent("", call("refund", { id }))];
  expect(diff(steps("Be kind.", 7), steps("Be quick.", 8), false).added).toEqual(["system: Be quick."]);
});

it("a difference late in a long result is in the short diff", () => {
  const steps = (end) => [agent("", call("find", {}, `${"word ".repeat(500)}${end}`))];
  const { removed, added } = diff(steps("shipped"), steps("lost\nfor good"));
  expect(removed).toEqual(["find returns: …word word shipped"]);
  expect(added).toEqual([expect.stringMatching(/lost for good$/)]);
});

it("ids that differ only past 2^53 differ", () => {
  const steps = (id) => [agent("", call("find", parseExact(`{"id":${id}}`)))];
  expect(diff(steps("9007199254740993001"), steps("9007199254740993002")).added).toEqual([
    'calls find: {"id":9007199254740993002}',
  ]);
});

it("huge conversations that share only their start are paired by order", () => {
  const steps = (word) => Array.from({ length: 20_000 }, (_, at) => user(at < 5 ? `${at}` : `${word} ${at}`));
  const pairs = alignSteps(steps("a"), steps("b"));
  expect(pairs).toHaveLength(20_000);
  expect(firstDifference(pairs, true)).toEqual({ before: 5, after: 5, differs: "wording" });
});

it("every step appears once and in order, and a difference always has a line", () => {
  const word = fc.constantFrom("a", "b", "c");
  const calls = fc.array(fc.tuple(word, word, word), { maxLength: 2 });
  const step = fc.oneof(
    word.map(user),
    fc.tuple(word, calls).map(([text, made]) => agent(text, ...made.map((each) => call(...each)))),
  );
  const property = fc.property(fc.array(step), fc.array(step), (a, b) => {
    const pairs = alignSteps(a, b);
    expect(pairs.flatMap(({ before }) => before ?? [])).toEqual([...a.keys()]);
    expect(pairs.flatMap(({ after }) => after ?? [])).toEqual([...b.keys()]);
    for (const pair of pairs.filter(({ differs }) => differs))
      expect(Object.values(shortDiff(pair, a, b)).flat()).not.toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

it("a difference at the end of a short answer is near the start of its line, where a phone shows it", () => {
  const booked = "I booked Haircut for Tuesday at 15:00.";
  expect(diff([agent(booked)], [agent(`${booked} The fee is $25.`)])).toEqual({
    removed: ["agent: …Tuesday at 15:00."],
    added: ["agent: …Tuesday at 15:00. The fee is $25."],
  });
});
