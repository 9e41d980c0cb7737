import { readFileSync } from "node:fs";
import fc from "fast-check";
import { it } from "vitest";
import { parse, stringify } from "yaml";
import { parseConfig } from "../../src/config/load.js";
import { parseRubric } from "../../src/config/rubric.js";
import { packagePath } from "../../src/io/host.js";
import { fuzz, mutatedTexts, mutatedValues } from "../support/fuzz.js";

const CONFIG = `cases: [cases.jsonl]
agent: { command: node agent.js, timeout: 5 }
checks:
  read_only_tools: ["get_*"]
  forbidden_patterns: ["a+"]
  arguments: { refund: { note: ignore, amount: { tolerance: 1 } } }
  overrides: { length: { critical: true } }
  custom: [{ name: tone, command: ./tone }]
judge: &judge
  model: m
  prices: { input: 1, output: 2 }
  limits: { usd: 1 }
verify: { outcome: true, judge: *judge }
thresholds: { accept: 0.9 }
gate: { floors: { pass_rate: 0.5 } }
stages: { pr: { max_trials: 6 } }
`;

const mutated = (text) =>
  fc.oneof(
    mutatedTexts([text]),
    mutatedValues([parse(text)]).map((value) => stringify(value)),
  );

it("any config is read, or refused by name", () =>
  fuzz("configs", mutated(CONFIG), (text) => parseConfig(text, "tiergate.yml")));

it("any rubric is read, or refused by name", () => {
  const rubric = readFileSync(packagePath("rubrics", "agent-quality.yml"), "utf8");
  return fuzz("rubrics", mutated(rubric), (text) => parseRubric(text, "rubric.yml"));
});
