import { CRITICAL_FAILURE } from "../../cascade/ruling.js";
import type { CaseConfidence, DecidedTrace, Decision } from "../../domain/decision.js";
import type { Doubt } from "../../domain/signal.js";
import { count } from "../../text/phrases.js";
import type { Known } from "../ratings/truth.js";
import type { CalibrationSample, Verified } from "./sample.js";

const DOUBTS: readonly string[] = ["judges_disagree", "quote_not_found", "judge_unsure"] satisfies Doubt[];

/** The share of a route that its sampled traces must account for, by their own probabilities, to stand for it. */
const LEAST_ACCOUNTED = 0.5;

interface Entry {
  trace: DecidedTrace;
  known?: Known;
}

/** The traces that the tiers before L3 decided in one way. Who is verified depends on that decision. */
interface Route {
  decision: Decision;
  verified: Verified[];
  unknown: CaseConfidence[];
  /** Traces with a known truth that could not be given a weight. */
  unweighted: number;
}

export function sampleOfRun(
  name: string,
  traces: readonly DecidedTrace[],
  truthOf: (trace: DecidedTrace) => Known | undefined,
): CalibrationSample {
  const entries = traces.map((trace) => ({ trace, known: truthOf(trace) }));
  const open = entries.filter(({ trace }) => isOpen(trace));
  const routes = (["pass", "defer", "reject"] as const).map((decision) =>
    routeOf(
      decision,
      open.filter(({ trace }) => trace.early?.decision === decision),
    ),
  );
  const fault = faultOf(open, routes);
  if (fault)
    return { name, scored: [], verified: [], unknown: [], warnings: [`${name} is left out: ${fault}`] };
  const rejected = entries.flatMap(({ trace, known }) =>
    isVetoed(trace) && known?.probability ? [verifiedOf(trace, known, known.probability)] : [],
  );
  return {
    name,
    scored: open.map(({ trace }) => scoredOf(trace)),
    verified: [...routes.flatMap(({ verified }) => verified), ...rejected],
    unknown: routes.flatMap(({ unknown }) => unknown),
    warnings: routes.flatMap((route) => warningsOf(name, route)),
  };
}

function isVetoed({ early }: DecidedTrace): boolean {
  return early?.reason === CRITICAL_FAILURE;
}

/** Whether thresholds apply to the trace: L2 scored it, and no critical signal rejected it. */
function isOpen(trace: DecidedTrace): boolean {
  return trace.early?.tier === "L2" && trace.early.confidence !== null && !isVetoed(trace);
}

/**
 * A route that is verified whole needs no weights. Otherwise each sampled trace stands for 1 / its probability,
 * scaled so that together they stand for the route as it is, which also allows for a queue left half done.
 */
function routeOf(decision: Decision, entries: Entry[]): Route {
  const whole = entries.every(({ known }) => known);
  const sampled = entries.flatMap(({ trace, known }) => {
    const probability = whole ? 1 : known?.probability;
    return known && probability ? [verifiedOf(trace, known, probability)] : [];
  });
  const accounted = sampled.reduce((sum, { probability }) => sum + 1 / probability, 0);
  const found = entries.filter(({ known }) => known).length;
  if (accounted < LEAST_ACCOUNTED * entries.length) {
    return {
      decision,
      verified: [],
      unknown: entries.map(({ trace }) => scoredOf(trace)),
      unweighted: found,
    };
  }
  const scaled = (probability: number): number =>
    Math.min(1, Number(((probability * accounted) / entries.length).toPrecision(4)));
  const verified = sampled.map((trace) => ({ ...trace, probability: scaled(trace.probability) }));
  return { decision, verified, unknown: [], unweighted: found - sampled.length };
}

function faultOf(open: Entry[], routes: Route[]): string | undefined {
  if (open.length === 0) {
    return "no trace in it has a confidence from L2. Thresholds are fitted to a judge's scores, on traces that no critical signal rejected.";
  }
  const mend =
    "Use a baseline or a release run with L3, give the stage an `audit`, or raise `review.shares.random` and label the run's queue.";
  if (!open.some(({ known }) => known))
    return `thresholds apply only to traces that no critical signal rejected, and none of those has a label or a finding from L3. ${mend}`;
  const passesUnseen = routes.some(({ decision, unknown }) => decision === "pass" && unknown.length > 0);
  return passesUnseen || routes.every(({ verified }) => verified.length === 0)
    ? `its verified traces are no random sample of those that L2 let through. ${mend}`
    : undefined;
}

function warningsOf(name: string, { decision, unknown, unweighted }: Route): string[] {
  const kind = `${{ pass: "passed", defer: "deferred", reject: "rejected", error: "failed" }[decision]} trace`;
  if (unknown.length > 0) {
    return [
      `${name}: no random sample stands for ${count(unknown.length, kind)}. The bounds assume the worst of each.`,
    ];
  }
  return unweighted === 0
    ? []
    : [`${name}: the labels of ${count(unweighted, kind)} are not counted, as no random draw picked them.`];
}

function scoredOf({ case_id, early }: DecidedTrace): CaseConfidence {
  return { case_id, confidence: early?.confidence ?? 0 };
}

function verifiedOf(trace: DecidedTrace, { good, detail }: Known, probability: number): Verified {
  const doubted = DOUBTS.includes(trace.early?.reason ?? "");
  return {
    ...scoredOf(trace),
    good,
    probability,
    held: isVetoed(trace) ? "reject" : doubted ? "defer" : undefined,
    trial: trace.trial,
    unflagged: trace.signals.every(({ tier, passed }) => passed || tier === "L3"),
    detail,
  };
}
