import fc from "fast-check";
import { expect, test } from "vitest";
import { matchCalls } from "../../src/tiers/rules/expected-calls.js";
import { unpaired } from "../../src/tiers/rules/pairing.js";

function largest([row, ...rest], used = []) {
  if (!row) return 0;
  const taking = row.map((fits, o) => (fits && !used.includes(o) ? 1 + largest(rest, [...used, o]) : 0));
  return Math.max(largest(rest, used), ...taking);
}

test("the pairing is as large as an exhaustive search finds", () => {
  const table = fc.array(fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }), { maxLength: 6 });
  fc.assert(
    fc.property(table, (rows) => {
      const { missing, extra } = unpaired(rows, [0, 1, 2, 3, 4], (row, o) => row[o]);
      expect([rows.length - missing.length, 5 - extra.length]).toEqual([largest(rows), largest(rows)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a pairing that every new item upsets still takes a quadratic number of comparisons", () => {
  const items = [...Array(500).keys()];
  let comparisons = 0;
  const { missing } = unpaired(items, items, (wanted, offered) => ++comparisons && offered < 500 - wanted);
  expect(missing).toEqual([]);
  expect(comparisons).toBeLessThanOrEqual(2 * 500 * 500);
});

function inOrder([wanted, ...rest], made, from = 0) {
  if (!wanted) return made.every(({ call }) => call.name === "read");
  return made.some(
    (each) =>
      each.step >= from &&
      each.call.name === wanted.call.name &&
      wanted.matches(each.call.args) &&
      inOrder(
        rest,
        made.filter((other) => other !== each),
        each.step,
      ),
  );
}

test("in_order agrees with an exhaustive search", () => {
  const name = fc.constantFrom("read", "write");
  const wanted = fc.tuple(name, fc.constantFrom(0, 1, "any")).map(([name, value]) => ({
    call: { name },
    matches: (args) => value === "any" || args === value,
  }));
  const step = fc.array(fc.record({ name, args: fc.nat(1) }), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(fc.array(wanted, { maxLength: 4 }), fc.array(step, { maxLength: 3 }), (expected, steps) => {
      const made = steps.flatMap((calls, step) => calls.map((call) => ({ call, step, failed: false })));
      const { missing, extra, misplaced } = matchCalls(expected, made, "in_order", (tool) => tool === "read");
      expect(missing.length + extra.length === 0 && !misplaced).toBe(inOrder(expected, made));
    }),
    { seed: 1, numRuns: 5000 },
  );
});
