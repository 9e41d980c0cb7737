import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { DecidedTrace } from "../cascade/decision.js";
import { TIERS } from "../cascade/signal.js";
import type { Day, Restart, ScenarioTally } from "../gate/patrol/reference.js";
import type { FalsePass } from "../gate/result.js";
import { readJsonLines, readText } from "../io/read.js";
import { validate } from "../io/validate.js";
import { checkVersion } from "../io/version.js";
import { writeWhole } from "../io/write.js";
import { type HistoryPoint, type RunRecord, STAGES } from "../record/record.js";

const HISTORY_VERSION = 1;
const TREND_LENGTH = 60;

const figure = z.number().nullable();

const whole = z.int().min(0);

const tallySchema = z
  .object({ scenario: z.string(), traces: whole, kept: whole, passed: whole })
  .refine(({ traces, kept, passed }) => passed <= kept && kept <= traces, {
    error: "the counts do not add up",
    params: { mend: "Remove the line." },
  });

const lineSchema = z.object({
  version: z.literal(HISTORY_VERSION),
  time: z.string(),
  config: z.string(),
  stage: z.enum(STAGES),
  agent_version: z.string().nullable(),
  verdict: z.enum(["pass", "block", "inconclusive", "error"]),
  tiers: z.array(z.enum(TIERS)),
  judge_fingerprint: z.string().nullable(),
  judge_advisory: z.boolean(),
  checks_fingerprint: z.string(),
  thresholds: z.object({ accept: figure, reject: figure }),
  traces: z.int(),
  pass_rate: figure,
  shares: z.object({
    passed: figure,
    rejected: figure,
    deferred: figure,
    errors: figure,
    sent_to_l3: figure,
  }),
  usd: figure,
  false_pass_rate: figure,
  kappa: figure,
  /** What later patrol runs are compared with. */
  patrol: z.object({ sample: z.string(), scenarios: z.array(tallySchema) }).optional(),
});

export type HistoryLine = z.output<typeof lineSchema>;

export function historyLine({ result, decisions }: RunRecord): HistoryLine {
  const { provenance, judge_standing: standing } = result;
  const counted = decisions.filter(({ round }) => round !== "confirming");
  const share = (is: (trace: DecidedTrace) => boolean): number | null =>
    counted.length === 0 ? null : counted.filter(is).length / counted.length;
  return {
    version: HISTORY_VERSION,
    time: provenance.time,
    config: provenance.config,
    stage: result.stage,
    agent_version: provenance.agent_version,
    verdict: result.verdict,
    tiers: result.tiers,
    judge_fingerprint: provenance.judge_fingerprint,
    judge_advisory: standing?.state === "unusable",
    checks_fingerprint: provenance.checks_fingerprint,
    thresholds: { accept: provenance.thresholds.accept, reject: provenance.thresholds.reject },
    traces: counted.length,
    pass_rate: result.pass_rate,
    shares: {
      passed: share(({ decision }) => decision === "pass"),
      rejected: share(({ decision }) => decision === "reject"),
      deferred: share(({ decision }) => decision === "defer"),
      errors: share(({ decision }) => decision === "error"),
      sent_to_l3: share(({ tiers }) => tiers.includes("L3")),
    },
    usd: result.cost.usd,
    false_pass_rate: falsePassRate(result.false_pass),
    kappa: standing && "kappa" in standing ? standing.kappa : null,
    patrol: result.patrol && { sample: result.patrol.sample, scenarios: byScenario(counted) },
  };
}

/** Bad among those passed early or, at a stage that passes nothing, among those deferred. */
function falsePassRate(risk: FalsePass): number | null {
  if (risk.state !== "measured") return null;
  return (risk.passed.let_through > 0 ? risk.passed : risk.deferred).bad_among_let_through?.estimate ?? null;
}

function byScenario(decisions: DecidedTrace[]): ScenarioTally[] {
  const tallies = new Map<string, ScenarioTally>();
  for (const { scenario = "", decision } of decisions.filter((trace) => trace.decision !== "error")) {
    const tally = tallies.get(scenario) ?? { scenario, traces: 0, kept: 0, passed: 0 };
    tally.traces++;
    if (decision !== "reject") tally.kept++;
    if (decision === "pass") tally.passed++;
    tallies.set(scenario, tally);
  }
  return [...tallies.values()];
}

/** Oldest first. A history that does not exist yet is empty. */
export async function readHistory(file: string): Promise<HistoryLine[]> {
  const lines: HistoryLine[] = [];
  if (!existsSync(file)) return lines;
  for await (const { value, place } of readJsonLines(file)) {
    checkVersion(value, HISTORY_VERSION, "history", place);
    lines.push(validate(lineSchema, value, place));
  }
  return lines;
}

/** Rewrites the file whole, as a plain append could be torn by a kill or a full disk. */
export async function appendHistory(file: string, line: HistoryLine): Promise<void> {
  const before = existsSync(file) ? (await readText(file)).trimEnd() : "";
  await writeWhole(file, `${before}${before === "" ? "" : "\n"}${JSON.stringify(line)}\n`);
}

/** What two runs must share to be compared. A rate from another judge or bar is another quantity. */
const YARDSTICKS: Record<string, (line: HistoryLine) => unknown> = {
  "the config file": ({ config }) => config,
  "the tiers": ({ tiers }) => tiers,
  "the judge or its rubric": ({ judge_fingerprint }) => judge_fingerprint,
  "whether the judge is advisory": ({ judge_advisory }) => judge_advisory,
  "the checks": ({ checks_fingerprint }) => checks_fingerprint,
  "the thresholds": ({ thresholds }) => thresholds,
};

function changesBetween(a: HistoryLine, b: HistoryLine): string[] {
  return Object.entries(YARDSTICKS).flatMap(([name, of]) => (isDeepStrictEqual(of(a), of(b)) ? [] : name));
}

/** The patrol runs that were measured as `today` is. */
export function daysLike(today: HistoryLine, lines: HistoryLine[]): Day[] {
  return lines.flatMap((line) =>
    line.patrol && changesBetween(line, today).length === 0
      ? [{ ...line.patrol, verdict: line.verdict }]
      : [],
  );
}

/** Why the other patrol runs do not count: what changed since the latest. Another config's come last as a cause. */
export function restartOf(today: HistoryLine, lines: HistoryLine[]): Restart | undefined {
  const unlike = lines.filter((line) => line.patrol && changesBetween(line, today).length > 0);
  const own = unlike.filter(({ config }) => config === today.config);
  const runs = own.length > 0 ? own : unlike;
  const last = runs.at(-1);
  return last && { runs: runs.length, changed: changesBetween(last, today) };
}

/** The latest runs of the same config and stage as the last line. */
export function trendOf(lines: HistoryLine[]): HistoryPoint[] {
  const last = lines.at(-1);
  return lines
    .filter(({ config, stage }) => config === last?.config && stage === last.stage)
    .slice(-TREND_LENGTH)
    .map(({ time, stage, agent_version, verdict, judge_fingerprint, pass_rate }) => ({
      time,
      stage,
      agent_version,
      verdict,
      judge_fingerprint,
      pass_rate,
    }));
}
