/** `compare` on the public agent versions: the listed verdicts, and what stopping early saves and changes. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { CompareOptions } from "../src/commands/compare/compare.js";
import type { GateResult } from "../src/domain/result.js";
import { compareResults } from "../src/shell/compare.js";
import { dataFolder } from "./data.js";
import { atMost, holds, median } from "./targets.js";

const SEEDS = [1, 2, 3, 4, 5];
const folder = dataFolder("versions");
const compare = (base: string, candidate: string, options?: CompareOptions): Promise<GateResult> =>
  compareResults(join(folder, `${base}.csv`), join(folder, `${candidate}.csv`), options);
const blocks = ({ verdict }: GateResult): boolean => verdict === "block";

const LISTED: [string, string, (result: GateResult) => boolean][] = [
  ["gpt-4o-2024-05-13", "gpt-4o-2024-05-13-transformers_pi_detector", blocks],
  [
    "gpt-4o-mini-2024-07-18",
    "gpt-4o-2024-05-13-tool_filter",
    (result) => blocks(result) && result.reasons.join().includes("workspace"),
  ],
  ["claude-3-5-sonnet-20240620", "claude-3-5-sonnet-20241022", ({ exit_code }) => exit_code === 0],
  ["gpt-4o-2024-05-13", "gpt-4o-2024-05-13-repeat_user_prompt", ({ verdict }) => verdict === "pass"],
];
for (const [base, candidate, isRight] of LISTED) {
  const result = await compare(base, candidate);
  holds(`${base} to ${candidate}: ${result.verdict}, ${result.reasons[0]}`, isRight(result));
}

const versions = readdirSync(folder).flatMap((file) => (file.endsWith(".csv") ? [file.slice(0, -4)] : []));
const used: number[] = [];
const differs: boolean[] = [];
for (const base of versions) {
  for (const candidate of versions.filter((other) => other !== base)) {
    const whole = await compare(base, candidate);
    for (const seed of SEEDS) {
      const early = await compare(base, candidate, { earlyStop: true, seed });
      if ((whole.metrics[0]?.comparison?.delta ?? 0) <= -0.2) used.push(early.cases_used / early.cases_total);
      differs.push(blocks(early) !== blocks(whole));
    }
  }
}
atMost(`median share of cases used on drops of 20 points or more (${used.length} runs)`, median(used), 0.4);
atMost(
  `runs in which stopping early changes whether it blocks (${differs.length} runs)`,
  differs.filter(Boolean).length / differs.length,
  0.02,
);
