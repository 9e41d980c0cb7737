/** What L2 costs and withstands, on the 200 gpt-4o airline traces at `pr`, against a mock judge on loopback. */
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { type Project, parseConfig } from "../src/config/load.js";
import type { RunRecord } from "../src/domain/run.js";
import { createHost } from "../src/io/host.js";
import { executePin } from "../src/shell/pin.js";
import { executeRun } from "../src/shell/run.js";
import { draw } from "../src/text/fingerprint.js";
import { startJudge } from "../test/support/judge.js";
import { dataFolder, scratchFolder } from "./data.js";
import { tracesIn, writeCopies } from "./speed/workload.js";
import { holds, median } from "./targets.js";

const CONCURRENCY = 16;
const DELAY_MS = 200;
const FAULTS = [{ status: 429 }, { status: 500 }, { fault: "reset" }, { fault: "stall" }];
const FAULT_SHARE = 0.3;

const [data, dir] = [dataFolder("airline"), scratchFolder()];
const host = createHost({ cwd: dir, env: {} });
const mock = await startJudge();

function project(cache: string | false, judge: object = {}): Project {
  const config = {
    ...parse(readFileSync(join(data, "tiergate.yml"), "utf8")),
    cases: join(data, "cases.jsonl"),
    tools: join(data, "tools.json"),
    agent: { traces: [0, 1, 2, 3].map((trial) => join(data, `traces/gpt-4o.trial-${trial}.jsonl`)) },
    judge: { model: "mock", base_url: mock.url, concurrency: CONCURRENCY, ...judge },
    cache,
  };
  const file = join(dir, "tiergate.yml");
  return { file, dir, config: parseConfig(stringify(config), file) };
}

/** Scores vary with the trace, so that a reply which reached the wrong trace would change a decision. */
const scored = ({ prompt }: { prompt: string }): object => ({ scores: 1 + Math.floor(5 * draw(prompt)) });

function run(of: Project, script: typeof scored = scored): Promise<RunRecord> {
  mock.script = script;
  mock.requests.length = 0;
  return executeRun(of, { stage: "pr" }, host);
}

async function spend(): Promise<RunRecord> {
  const cold = await run(project("cache"));
  const due = cold.result.funnel.find(({ tier }) => tier === "L2")?.entered;
  const megabytes = mock.requests.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  holds(
    `requests: ${mock.requests.length} (one for each of the ${due} of ${cold.decisions.length} traces that L1 does not reject)`,
    mock.requests.length === due,
  );
  holds(`sent: ${megabytes.toFixed(2)} MB (at most 2)`, megabytes <= 2);
  await run(project("cache"));
  holds(`requests of a second run: ${mock.requests.length} (none)`, mock.requests.length === 0);
  return cold;
}

async function wallTime(): Promise<void> {
  const runs: { judging: number; whole: number }[] = [];
  for (let repeat = 0; repeat < 5; repeat++) {
    const started = performance.now();
    await run(project(`cache-${repeat}`), (request) => ({ ...scored(request), delay: DELAY_MS }));
    const ended = performance.now();
    runs.push({ judging: ended - mock.requests[0].time, whole: ended - started });
  }
  const ideal = Math.ceil(mock.requests.length / CONCURRENCY) * DELAY_MS;
  const [judging, whole] = [median(runs.map((each) => each.judging)), median(runs.map((each) => each.whole))];
  holds(
    `first request to written reports: ${(judging / ideal).toFixed(2)} times the ideal ${ideal} ms (at most 1.3)`,
    judging <= 1.3 * ideal,
  );
  console.log(
    `       with start-up ${(whole / ideal).toFixed(2)}; medians of 5, at load ${loadavg()[0]?.toFixed(1)}`,
  );
}

async function faults(clean: RunRecord, retries: number): Promise<void> {
  const total = { traces: 0, errors: 0, changed: 0, requests: 0, wrongVerdicts: 0 };
  for (let seed = 0; seed < 5; seed++) {
    const tries = new Map<string, number>();
    const { decisions, result } = await run(project(false, { retries, timeout: 1 }), (request) => {
      const attempt = (tries.get(request.prompt) ?? 0) + 1;
      tries.set(request.prompt, attempt);
      const luck = draw(seed, request.prompt, attempt);
      return FAULTS[Math.floor((FAULTS.length * luck) / FAULT_SHARE)] ?? scored(request);
    });
    const different = decisions.filter(({ decision }, at) => decision !== clean.decisions[at]?.decision);
    const errors = different.filter(({ decision }) => decision === "error").length;
    total.traces += decisions.length;
    total.errors += errors;
    total.changed += different.length - errors;
    total.requests += mock.requests.length;
    total.wrongVerdicts += Number(result.verdict !== (errors > 0 ? "error" : clean.result.verdict));
  }
  holds(
    `30% of ${total.requests} requests fail, retries: ${retries}. Of ${total.traces} decisions ${total.errors} are errors ` +
      `and ${total.changed} differ otherwise; of 5 verdicts ${total.wrongVerdicts} are wrong (none of either)`,
    total.changed + total.wrongVerdicts === 0,
  );
}

mock.script = scored;
// A trace that is identical to a pinned one is not judged again, so the pinned ones end differently.
const pinned = join(dir, "pinned.jsonl");
const goodbye = { role: "user", content: "Goodbye." };
writeCopies(pinned, 1, () =>
  tracesIn(data).map((trace) => ({ ...trace, messages: [...(trace.messages as object[]), goodbye] })),
);
await executePin(project(false), { traces: [pinned] }, host);
const clean = await spend();
await wallTime();
await faults(clean, 5);
await faults(clean, 1);
mock.close();
