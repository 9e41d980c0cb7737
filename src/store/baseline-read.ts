import type * as z from "zod";
import { BASELINE_VERSION, type Baseline, type BaselineHeader } from "../domain/baseline.js";
import type { Place } from "../domain/case.js";
import type { JudgeIdentity } from "../domain/run.js";
import type { Findings, Signal, Signals, Tier } from "../domain/signal.js";
import { parseJson, readLines } from "../io/read.js";
import { validate } from "../io/validate.js";
import { InputError } from "../text/errors.js";
import { memoize } from "../text/keys.js";
import {
  headerSchema,
  type StoredFinding,
  type StoredSignal,
  type StoredTrial,
  trialSchema,
} from "./baseline-format.js";
import { checkVersion } from "./stored-file.js";

const MEND = "Restore the baseline from git, or write it again with `tiergate pin`.";

/** The same few signals pass in every trial, so each is one object. */
const plainPass = (tier: Tier): ((name: string) => Signal) =>
  memoize((name) => ({ name, tier, passed: true, score: 1, critical: false, detail: "" }));
const PLAIN_PASSES = { L1: plainPass("L1"), L2: plainPass("L2"), L3: plainPass("L3") };

export async function readBaseline(file: string): Promise<Baseline> {
  let baseline: Baseline | undefined;
  for await (const { text, place } of readLines(file)) baseline = withLine(baseline, text, place);
  return whole(baseline, file);
}

export function parseBaseline(text: string, file: string): Baseline {
  let baseline: Baseline | undefined;
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() !== "") baseline = withLine(baseline, line.trim(), { file, line: at + 1 });
  }
  return whole(baseline, file);
}

function whole(baseline: Baseline | undefined, file: string): Baseline {
  if (!baseline?.cases.size) throw new InputError("The baseline holds no trial.", MEND, { file });
  return baseline;
}

function parseLine<T extends z.ZodType>(schema: T, text: string, place: Place): z.output<T> {
  try {
    return validate(schema, parseJson(text, place), place);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problem = /^[<=>]{7}/.test(text) ? "It holds a merge conflict." : error.problem;
    throw new InputError(`The baseline is damaged. ${problem}`, MEND, place);
  }
}

function withLine(baseline: Baseline | undefined, text: string, place: Place): Baseline {
  if (!baseline) {
    checkVersion(parseLine(headerSchema.pick({}).loose(), text, place), BASELINE_VERSION, "baseline", place);
    return { header: parseLine(headerSchema, text, place), cases: new Map() };
  }
  const stored = parseLine(trialSchema, text, place);
  const { case_id, trial, scenario, measures, tools, handed_over, case_hash, trace_hash } = stored;
  const pinned = baseline.cases.get(case_id) ?? { fingerprint: case_hash, trials: [] };
  if (pinned.fingerprint !== case_hash || pinned.trials.some((other) => other.trial === trial)) {
    throw new InputError(`The baseline is damaged. It holds case "${case_id}" twice.`, MEND, place);
  }
  const findings = findingsOf(stored, baseline.header);
  const facts = { measures, tools, handed_over };
  pinned.trials.push({ case_id, trial, round: "first", scenario, findings, facts, trace_hash });
  baseline.cases.set(case_id, pinned);
  return baseline;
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
    rating,
    quote_found = false,
    votes,
  } = stored;
  // Spread objects get a shape of their own, which slows every later look at them.
  const signal: Signal = { name, tier, passed, score, critical, detail };
  if (weight !== undefined) signal.weight = weight;
  if (yields_to_l3 !== undefined) signal.yields_to_l3 = yields_to_l3;
  if (agent !== undefined) signal.agent = agent;
  if (rating === undefined || !judge) return signal;
  const source = { rubric_version: judge.rubric.version, rubric_hash: judge.rubric.hash, model: judge.model };
  return { ...signal, judgement: { rating, quote: "", quote_found, votes, ...source } };
}
