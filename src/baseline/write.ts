import type { Evidence } from "../cascade/evidence.js";
import type { Finding, Signal } from "../cascade/signal.js";
import { jsonLines, writeWhole } from "../io/write.js";
import { cut } from "../text/cut.js";
import type { Baseline } from "./baseline.js";
import type { StoredFinding, StoredSignal, StoredTrial } from "./format.js";

const DETAIL_LENGTH = 200;

export function writeBaseline(file: string, baseline: Baseline): Promise<void> {
  return writeWhole(file, jsonLines(linesOf(baseline)));
}

function* linesOf({ header, cases }: Baseline): Generator<unknown> {
  yield header;
  for (const [, { fingerprint, trials }] of [...cases].sort(([a], [b]) => (a < b ? -1 : 1))) {
    for (const evidence of trials.toSorted((a, b) => a.trial - b.trial))
      yield storedTrial(evidence, fingerprint);
  }
}

function storedTrial(evidence: Evidence, caseHash: string): StoredTrial {
  const { case_id, trial, scenario, findings, facts, trace_hash } = evidence;
  return {
    case_id,
    trial,
    scenario,
    L1: storedFinding(findings.L1) ?? {},
    L2: storedFinding(findings.L2),
    L3: storedFinding(findings.L3),
    ...facts,
    case_hash: caseHash,
    trace_hash,
  };
}

function storedFinding(finding: Finding | undefined): StoredFinding | undefined {
  if (!finding) return undefined;
  if (finding.status === "failed") throw new Error("A trace that could not be evaluated cannot be pinned.");
  const isPlain = ({ passed, score, weight, judgement }: Signal): boolean =>
    passed && score === 1 && weight === undefined && !judgement;
  const passed = finding.signals.filter(isPlain).map(({ name }) => name);
  const signals = finding.signals.filter((signal) => !isPlain(signal)).map(storedSignal);
  return {
    passed: passed.length > 0 ? passed : undefined,
    signals: signals.length > 0 ? signals : undefined,
    unchecked: finding.unchecked || undefined,
    doubt: finding.doubt,
    judge_confidence: finding.judge?.confidence,
    verified: finding.verified,
  };
}

/** A judge's prose differs on every run and would bury a diff, so only a failure keeps its detail. */
function storedSignal(signal: Signal): StoredSignal {
  const { name, passed, score, critical, weight, yields_to_l3, agent, detail, judgement } = signal;
  return {
    name,
    passed,
    score,
    critical,
    weight,
    yields_to_l3,
    agent,
    detail: passed ? undefined : cut(detail, DETAIL_LENGTH),
    rating: judgement?.rating,
    quote_found: judgement?.quote_found,
    votes: judgement?.votes,
  };
}
