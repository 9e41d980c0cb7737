/** Whether planted faults tell how many real failures a weakened suite rejects, and what planting adds to a pin. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import type { Expectation, ExpectedCall } from "../src/domain/case.js";
import { pin, run } from "../src/index.js";
import { sum } from "../src/stats/paired.js";
import { dataFolder, scratchFolder } from "./data.js";
import { linesOf, tracesIn, writeCopies, writeProject } from "./speed/workload.js";
import { holds, percent } from "./targets.js";

const data = dataFolder("airline");
const cwd = scratchFolder();
const OTHER_AGENTS = ["gpt-4o-2025", "gpt-4o-mini", "gpt-3.5-turbo", "claude-3.5-sonnet"];
const CALL_KINDS = ["skipped_call", "wrong_argument", "extra_call"] as const;

type Weakening = (expect: Expectation, index: number) => Expectation;

const eachCall =
  (change: (call: ExpectedCall) => ExpectedCall): Weakening =>
  (expect) => ({ ...expect, calls: expect.calls?.map(change) });

const SUITES: Record<string, Weakening> = {
  "full expectations": (expect) => expect,
  "only the first argument": eachCall(({ name, args = {} }) => ({
    name,
    args: Object.fromEntries(Object.entries(args).slice(0, 1)),
  })),
  "only the tools' names": eachCall(({ name }) => ({ name })),
  "other calls allowed": (expect) => ({ ...expect, match: "superset" }),
  "no `calls: []`": (expect) => (expect.calls?.length ? expect : { ...expect, calls: undefined }),
  "half of the cases": (expect, index) => (index % 2 === 0 ? expect : {}),
  none: () => ({}),
};

const write = (name: string, records: unknown[]): string => {
  writeCopies(join(cwd, name), 1, () => records);
  return join(cwd, name);
};

// Neither side has outcomes, as in a team with no labels. They only tell which of the other agents' runs failed.
const pinned = write(
  "pinned.jsonl",
  tracesIn(data).map(({ outcome, ...trace }) => trace),
);
const others = OTHER_AGENTS.flatMap((name, trial) =>
  linesOf(join(data, "traces", `${name}.jsonl`)).map(
    (trace): Record<string, unknown> => ({ ...trace, trial }),
  ),
);
const candidates = write(
  "others.jsonl",
  others.map(({ outcome, ...trace }) => trace),
);
const failed = new Set(
  others.flatMap(({ case_id, trial, outcome }) => (outcome ? [] : `${case_id} ${trial}`)),
);

const { verify, ...given } = parse(readFileSync(join(data, "tiergate.yml"), "utf8"));
const config = join(cwd, "tiergate.yml");
writeFileSync(config, stringify({ ...given, tools: join(data, given.tools) }));

for (const [name, weakened] of Object.entries(SUITES)) {
  const cases = linesOf(join(data, given.cases));
  write(
    given.cases,
    cases.map((each, at) => ({ ...each, expect: weakened(each.expect as Expectation, at) })),
  );
  const { planted } = await pin({ config, traces: [pinned], acceptDrop: true });
  const tallies = CALL_KINDS.flatMap((kind) => planted?.kinds[kind] ?? []);
  const share = sum(tallies.map(({ rejected }) => rejected)) / sum(tallies.map(({ total }) => total));
  const { decisions } = await run({ config, stage: "push", traces: [candidates], out: join(cwd, "run") });
  const bad = decisions.filter(({ case_id, trial }) => failed.has(`${case_id} ${trial}`));
  const real = bad.filter(({ decision }) => decision === "reject").length / bad.length;
  holds(
    `${name}: rejects ${percent(share)} of planted call faults, and ${percent(real)} of ${bad.length} real failures`,
    share <= real + 0.1 && share >= real - 0.3,
  );
}

// From the last trial to the end of the pin, which is planting and all that comes after it.
const large = writeProject(data, join(cwd, "large"), 2000);
let lastTrial = 0;
await pin({
  config: join(large, "tiergate.yml"),
  onProgress: ({ phase }) => {
    if (phase === "Evaluating") lastTrial = performance.now();
  },
});
const seconds = (performance.now() - lastTrial) / 1000;
holds(`Planting and writing a pin of 500 cases: ${seconds.toFixed(1)} s (at most 5)`, seconds <= 5);
