import fc from "fast-check";
import { expect, test } from "vitest";
import { parseConfig } from "../../src/config/load.js";
import { InputError } from "../../src/text/errors.js";

const LEAST = "cases: cases.jsonl\nagent:\n  traces: runs/*.jsonl\n";
const parse = (text) => parseConfig(text, "tiergate.yml");

test("only cases and agent are required, and the rest has its defaults", () => {
  expect(parse(LEAST)).toMatchObject({
    rubric: "agent-quality",
    baseline: "tiergate.baseline.jsonl",
    cache: ".tiergate/cache",
    thresholds: { accept: 0.8, reject: 0.4, coverage: 0.6, band: 0.02 },
    gate: { alpha: 0.05, margin: 0.1, min_drop: 0, max_errors: 0 },
    stages: {
      push: { max_tier: "L1", trials: 1, on_inconclusive: "warn" },
      pr: { max_tier: "L2", trials: 1, on_inconclusive: "warn" },
      release: { max_tier: "L3", mode: "full", trials: 4, on_inconclusive: "fail" },
    },
  });
});

test("one key of a stage leaves that stage's other defaults", () => {
  expect(parse(`${LEAST}stages: { release: { trials: 2 } }`).stages.release).toMatchObject({
    trials: 2,
    max_tier: "L3",
  });
});

test("a byte order mark, CRLF, letter case in a fixed word and an emptied section change nothing", () => {
  const typed = `\uFEFF${LEAST}judge:\n#  model: m\nstages:\n  pr: { max_tier: l2, on_inconclusive: WARN }\n`;
  expect(parse(typed.replaceAll("\n", "\r\n"))).toEqual(parse(LEAST));
});

test.each([
  [`${LEAST}treshold: {}`, 'tiergate.yml:4: Unknown key "treshold".\nDid you mean "thresholds"?'],
  [
    `${LEAST}stages:\n  pr:\n    maxTier: L1`,
    'tiergate.yml:6: Unknown key "stages.pr.maxTier".\nDid you mean "max_tier"?',
  ],
  ["case: a\nagent: { traces: b }", 'tiergate.yml:1: Unknown key "case".\nDid you mean "cases"?'],
  ["cases: a", '"agent" is missing'],
  ["", '"cases" is missing'],
  [`${LEAST}  command: run`, 'tiergate.yml:2: "agent" is not valid: it needs exactly one source'],
  [`${LEAST}stages: { pr: { trials: 0 } }`, 'tiergate.yml:4: "stages.pr.trials" is not valid'],
  [`${LEAST}thresholds: { accept: 0.3 }`, "reject is not under accept"],
  [
    `${LEAST}stages: { release: { early_stop: block } }`,
    "Remove it: a run always stops once a drop is certain",
  ],
  [`${LEAST}stages: { pr: { confirm: false } }`, "set max_extra_runs: 0"],
  [`${LEAST}stages: { pr: { further_batch: true } }`, "this key was removed"],
  [`${LEAST}cases: again`, "tiergate.yml:4: This is not valid YAML"],
  ["cases: *.jsonl", "Quote a value that starts with *"],
])("%j is refused with the place and the fix", (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test("any value at any key gives a config or a named error", () => {
  const full = JSON.parse(JSON.stringify(parse(`${LEAST}judge: { model: m }\nverify: { outcome: true }`)));
  const pathsOf = (value, path) =>
    value && typeof value === "object"
      ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsOf(value[key], [...path, key])])
      : [];
  const holds = fc.property(
    fc.constantFrom(...pathsOf(full, [])),
    fc.jsonValue({ maxDepth: 2 }),
    (path, value) => {
      const config = structuredClone(full);
      path.slice(0, -1).reduce((inner, key) => inner[key], config)[path.at(-1)] = value;
      try {
        expect(parse(JSON.stringify(config)).cases).not.toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    },
  );
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test("quoted numbers, yes and no, and old line ends mean what they say", () => {
  const lines = [
    "cases: c",
    "agent: {traces: t, retries: '3'}",
    'gate: {alpha: "0.1"}',
    "verify: {outcome: yes}",
    "cache: off",
  ];
  expect(parseConfig(lines.join("\r"), "tiergate.yml")).toMatchObject({
    agent: { retries: 3 },
    gate: { alpha: 0.1 },
    verify: { outcome: true },
    cache: false,
  });
});

test("a template without quotes is refused with its line, and not read as a map", () => {
  expect(() => parseConfig("cases: c\nagent:\n  command: {{run}}\n", "tiergate.yml")).toThrow(
    /tiergate.yml:3: .*\nPut quotes/,
  );
});
