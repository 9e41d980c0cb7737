/**
 * Runs the cascade on the airline traces that have recorded GPT-4o scores, before and after calibration. L1 is the
 * real rules, L2 is the recorded scores, and L3 is each trace's outcome. Each agent's traces are decided under
 * thresholds that were fitted on the other three agents'.
 */
import { join, resolve } from "node:path";
import { recordedTraces } from "../src/agent/recorded.js";
import { combine, decide } from "../src/cascade/cascade.js";
import { readCases } from "../src/cases/read.js";
import { readTools } from "../src/cases/tools.js";
import { fit, pool } from "../src/commands/calibrate/fit.js";
import { sampleFromRun } from "../src/commands/calibrate/from-run.js";
import { loadProject, type Project } from "../src/config/load.js";
import type { Case } from "../src/domain/case.js";
import type { DecidedTrace, Evidence, Thresholds } from "../src/domain/decision.js";
import { type Finding, TIERS } from "../src/domain/signal.js";
import { createHost } from "../src/io/host.js";
import { readJsonLines } from "../src/io/read.js";
import { columns } from "../src/report/terminal.js";
import { pinPolicy } from "../src/run/pinned.js";
import { createRules } from "../src/tiers/rules/index.js";
import { createVerifier } from "../src/tiers/verify.js";
import { dataFolder } from "./data.js";

interface Recorded {
  traces: string;
  case_id: string;
  turn_scores: Record<string, number>[];
}

type Run = Evidence & { agent: string; good: boolean };

/** A dimension's rating is its mean over the agent's turns. The dimensions weigh alike, and none is a veto. */
function judged(turns: Record<string, number>[] = []): Finding {
  const signals = Object.keys(turns[0] ?? {}).map((name) => {
    const rating = turns.reduce((sum, turn) => sum + (turn[name] as number), 0) / turns.length;
    return {
      name,
      tier: "L2" as const,
      passed: rating >= 3,
      score: (rating - 1) / 4,
      critical: false,
      detail: "",
    };
  });
  return { status: "checked", signals };
}

async function evaluate(project: Project, withExpectations: boolean): Promise<Run[]> {
  const { dir, config } = project;
  const host = createHost({ cwd: dir });
  const cases = await readCases(config.cases, dir);
  const rules = await createRules(project, await readTools(resolve(dir, config.tools as string)), host);
  const verifier = createVerifier(project, host, {});
  const recorded: Recorded[] = [];
  for await (const { value } of readJsonLines(join(dir, "gpt-4o-judge-scores.jsonl")))
    recorded.push(value as Recorded);
  const runs: Run[] = [];
  for (const [trial, agent] of [...new Set(recorded.map(({ traces }) => traces))].entries()) {
    for await (const trace of recordedTraces([join(dir, "traces", `${agent}.jsonl`)], config.agent)) {
      const { case_id } = trace;
      const written = cases.find(({ id }) => id === case_id) as Case;
      const testCase = withExpectations ? written : { ...written, expect: {} };
      const findings = {
        L1: combine(await Promise.all(rules.evaluators.map((rule) => rule.evaluate(trace, testCase)))),
        L2: judged(recorded.find((row) => row.traces === agent && row.case_id === case_id)?.turn_scores),
        L3: await verifier.evaluate(trace, testCase),
      };
      runs.push({
        agent,
        good: trace.outcome === true,
        case_id,
        trial,
        round: "first",
        findings,
        facts: rules.facts(trace),
      });
    }
  }
  await rules.close();
  return runs;
}

function calibrated(runs: Run[], configured: Thresholds, target: number): Thresholds {
  const pinned = runs.map((run) => decide(run, pinPolicy({ tiers: [...TIERS], thresholds: configured })));
  const sample = sampleFromRun("airline", pinned, ({ truth }) => truth);
  const { accept, reject } = fit(pool([sample]), { false_pass: target, false_reject: target });
  return { ...configured, accept: accept.threshold, reject: reject.threshold };
}

function row(name: string, runs: Run[], thresholdsFor: (others: Run[]) => Thresholds): string[] {
  const agents = [...new Set(runs.map(({ agent }) => agent))];
  const fits = new Map(
    agents.map((agent) => [agent, thresholdsFor(runs.filter((run) => run.agent !== agent))]),
  );
  const decided = runs.map((run): DecidedTrace & { good: boolean } => {
    const policy = pinPolicy({ tiers: [...TIERS], thresholds: fits.get(run.agent) as Thresholds });
    return { ...decide(run, { ...policy, mode: "cascade" }), good: run.good };
  });
  const among = (part: typeof decided, test: (trace: DecidedTrace) => boolean): string => {
    const found = part.filter(test).length;
    return `${found} of ${part.length} (${((100 * found) / part.length).toFixed(1)}%)`;
  };
  return [
    name,
    [...new Set([...fits.values()].map(({ accept }) => accept ?? "none"))].join(", "),
    among(
      decided.filter(({ good }) => !good),
      ({ decision }) => decision === "pass",
    ),
    among(
      decided.filter(({ good }) => good),
      ({ decision }) => decision === "reject",
    ),
    among(decided, ({ tiers }) => tiers.includes("L3")),
  ];
}

async function measure(data: string): Promise<void> {
  const project = await loadProject(undefined, data);
  const configured = project.config.thresholds;
  for (const withExpectations of [true, false]) {
    const runs = await evaluate(project, withExpectations);
    const rows = [
      ["thresholds", "accept", "bad passed", "good rejected", "reach L3"],
      row("default", runs, () => configured),
      ...[0.1, 0.2].map((target) =>
        row(`--false-pass ${target}`, runs, (others) => calibrated(others, configured, target)),
      ),
    ];
    console.log(
      `L1 ${withExpectations ? "with" : "without"} the cases' expectations\n${columns(rows, "llrrr").join("\n")}\n`,
    );
  }
}

await measure(dataFolder("airline"));
