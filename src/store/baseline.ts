import * as z from "zod";
import { BASELINE_VERSION, type Baseline, type BaselineHeader, type PinnedCase } from "../domain/baseline.js";
import type { Place } from "../domain/case.js";
import type { JudgeIdentity } from "../domain/run.js";
import { type Findings, type Signal, type Signals, TIERS, type Tier } from "../domain/signal.js";
import { readLines } from "../io/read.js";
import { InputError } from "../text/errors.js";
import { memoize } from "../text/keys.js";
import { faultsInDetail } from "./old-details.js";
import { type Format, parseStored } from "./stored-file.js";
import { doubt, measures, rubric, share, thresholds } from "./trace-schemas.js";

const judgeIdentity = z.object({
  model: z.string(),
  rubric,
  fingerprint: z.string(),
});

const headerSchema = z.object({
  version: z.literal([1, BASELINE_VERSION]),
  rules: z.int().min(1).optional(),

  agent_version: z.string().nullable(),
  agent_models: z.array(z.string()),
  tiers: z.array(z.enum(TIERS)).min(1),
  checks: z.string(),
  judge: judgeIdentity.nullable(),
  verify: z.object({ fingerprint: z.string(), judge: judgeIdentity.nullable() }).nullable(),
  recorded: z.object({ keys: z.array(z.string()).optional(), tools: z.string().optional() }).optional(),
  files: z.object({ agent: z.array(z.string()), traces: z.string().optional() }).optional(),
  user: z.object({ model: z.string(), settings: z.string() }).optional(),
  policy: z.string(),
  thresholds,
});

const storedSignal = z.object({
  name: z.string(),
  passed: z.boolean(),
  score: share,
  critical: z.boolean(),
  weight: z.number().min(0).optional(),
  yields_to_l3: z.boolean().optional(),
  agent: z.string().optional(),
  detail: z.string().optional(),
  faults: z.array(z.object({ kind: z.string(), tool: z.string(), path: z.string() }).partial()).optional(),
  rating: z.number().optional(),
  quote_found: z.boolean().optional(),
  votes: z.array(z.number()).optional(),
});

const storedFinding = z.object({
  /** Signals that passed with a full score and no weight, by name: nothing else about them bears on a decision. */
  passed: z.array(z.string()).optional(),
  signals: z.array(storedSignal).optional(),
  unchecked: z.int().min(0).optional(),
  doubt: doubt.optional(),
  judge_confidence: share.optional(),
  verified: z.boolean().optional(),
});

/** Every line after the first: one trial. Lines are sorted by case and trial, so a diff shows just what moved. */
const trialSchema = z.object({
  case_id: z.string(),
  trial: z.int().min(0),
  scenario: z.string().optional(),
  L1: storedFinding,
  L2: storedFinding.optional(),
  L3: storedFinding.optional(),
  /** Only where L3's finding does not hold it. */
  outcome: z.boolean().optional(),
  measures,
  tools: z.array(z.string()),
  handed_over: z.boolean().optional(),
  changes: z.array(z.object({ name: z.string(), args: z.unknown() })).optional(),
  case_hash: z.string(),
  fields_hash: z.string().optional(),
  earlier: z.array(z.tuple([z.int().min(1), z.literal([0, 1, null])])).optional(),
  trace_hash: z.string().optional(),
  recording: z.string().optional(),
});

/** Compiled, a schema checks each of many lines several times faster. */
const compiledTrial = z.compile(trialSchema);

export type StoredSignal = z.output<typeof storedSignal>;
export type StoredFinding = z.output<typeof storedFinding>;
export type StoredTrial = z.output<typeof trialSchema>;

const FORMAT: Format = {
  name: "baseline",
  version: BASELINE_VERSION,
  fix: "Restore the baseline from git, or write it again with `tiergate pin`.",
};

/** The same few signals pass in every trial, so each is one object. */
const plainPass = (tier: Tier): ((name: string) => Signal) =>
  memoize((name) => ({ name, tier, passed: true, score: 1, critical: false, detail: "" }));
const PLAIN_PASSES = { L1: plainPass("L1"), L2: plainPass("L2"), L3: plainPass("L3") };

export async function readBaseline(file: string): Promise<Baseline> {
  let baseline: Baseline | undefined;
  for await (const { text, place } of readLines(file)) baseline = withLine(baseline, text, place);
  return notEmpty(baseline, file);
}

export function parseBaseline(text: string, file: string): Baseline {
  let baseline: Baseline | undefined;
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() !== "") baseline = withLine(baseline, line.trim(), { file, line: at + 1 });
  }
  return notEmpty(baseline, file);
}

function notEmpty(baseline: Baseline | undefined, file: string): Baseline {
  if (!baseline?.cases.size) throw new InputError("The baseline holds no trial.", FORMAT.fix, { file });
  return baseline;
}

function withLine(baseline: Baseline | undefined, text: string, place: Place): Baseline {
  if (!baseline) return { header: parseStored(headerSchema, text, FORMAT, place), cases: new Map() };
  const stored = parseStored(compiledTrial, text, FORMAT, place);
  const { case_id, trial, scenario, measures, tools, handed_over, case_hash, trace_hash, recording } = stored;
  const pinned: PinnedCase = baseline.cases.get(case_id) ?? {
    fingerprint: case_hash,
    fields: stored.fields_hash,
    trials: [],
  };
  if (pinned.fingerprint !== case_hash || pinned.trials.some((other) => other.trial === trial)) {
    throw new InputError(`The baseline is damaged. It holds case "${case_id}" twice.`, FORMAT.fix, place);
  }
  const findings = findingsOf(stored, baseline.header);
  const facts = { measures, tools, handed_over };
  const { changes } = stored;
  pinned.trials.push({
    case_id,
    trial,
    round: "first",
    scenario,
    findings,
    facts,
    changes,
    outcome: stored.outcome ?? verifiedOutcome(findings),
    trace_hash,
    recording,
  });
  if (stored.earlier) pinned.earlier = { ...pinned.earlier, [trial]: stored.earlier };
  baseline.cases.set(case_id, pinned);
  return baseline;
}

export function verifiedOutcome({ L3 }: Findings): boolean | undefined {
  return L3?.signals?.find(({ name }) => name === "outcome")?.passed;
}

function findingsOf({ L1, L2, L3 }: StoredTrial, header: BaselineHeader): Findings {
  return {
    L1: findingOf(L1, "L1", null),
    L2: L2 && findingOf(L2, "L2", header.judge),
    L3: L3 && findingOf(L3, "L3", header.verify?.judge ?? null),
  };
}

function findingOf(stored: StoredFinding, tier: Tier, judge: JudgeIdentity | null): Signals {
  const { passed = [], signals = [], unchecked, doubt, judge_confidence: confidence, verified } = stored;
  return {
    status: "checked",
    signals: passed.map(PLAIN_PASSES[tier]).concat(signals.map((signal) => signalOf(signal, tier, judge))),
    unchecked,
    doubt,
    judge: confidence === undefined ? undefined : { request: "", confidence },
    verified,
  };
}

function signalOf(stored: StoredSignal, tier: Tier, judge: JudgeIdentity | null): Signal {
  const {
    name,
    passed,
    score,
    critical,
    detail = "",
    weight,
    yields_to_l3,
    agent,
    faults,
    rating,
    quote_found = false,
    votes,
  } = stored;
  // Spread objects get a shape of their own, which slows every later look at them.
  const signal: Signal = { name, tier, passed, score, critical, detail };
  if (weight !== undefined) signal.weight = weight;
  if (yields_to_l3 !== undefined) signal.yields_to_l3 = yields_to_l3;
  if (agent !== undefined) signal.agent = agent;
  if (faults !== undefined) signal.faults = faults;
  // Format version 1 has no faults, and the gate watches each forbidden item by itself.
  if (!passed && !faults && name.startsWith("forbidden_")) {
    const old = faultsInDetail(signal);
    if (old.isWhole) signal.faults = old.faults;
  }
  if (rating === undefined || !judge) return signal;
  const source = { rubric_version: judge.rubric.version, rubric_hash: judge.rubric.hash, model: judge.model };
  return { ...signal, judgement: { rating, quote: "", quote_found, votes, ...source } };
}
