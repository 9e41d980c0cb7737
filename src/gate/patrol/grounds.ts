import type { Comparison } from "../../domain/metric.js";
import type { Reason } from "../../domain/result.js";
import { describeP, points } from "../../text/numbers.js";
import { count, list } from "../../text/phrases.js";
import type { ComparedMetric } from "../comparison.js";
import { fallen, noDrop } from "../drops.js";
import type { GateInput } from "../input.js";
import { idOf } from "../trials.js";
import { describeChange, spansZero } from "../wording.js";
import type { Reference, Restart } from "./reference.js";

/** What the comparison with the history says. `rows` begin with the primary metric. */
export function historyGrounds(
  rows: ComparedMetric[],
  reference: Reference,
  input: GateInput,
  restart?: Restart,
): Reason[] {
  const [primary] = rows;
  if (!primary) return [];
  return [
    ...fallen(rows).map(fall),
    ...weakHistory(primary, reference, restart),
    ...rows.flatMap((row) => openFall(row, input)),
    ...(primary.metric.comparison ? [noDrop(primary, input)] : []),
  ];
}

function fall({ metric, pairs }: ComparedMetric): Reason {
  const comparison = metric.comparison as Comparison;
  const proof = spansZero(comparison.interval)
    ? `, which the test within each scenario shows is not noise (${describeP(comparison.p as number)})`
    : "";
  const where = metric.kind === "scenario" ? " in that scenario" : "";
  const failed = metric.kind === "passed" ? "were deferred or rejected" : "were rejected";
  return {
    verdict: "block",
    code: "significant_drop",
    message: describeChange(metric, comparison) + proof,
    next: `Read the traces that ${failed}${where}, and look for what changed in production: a release, a model, a tool or the requests.`,
    cases: pairs
      .filter(({ candidate, unsure }) => (unsure?.best ?? candidate).includes(0))
      .map(({ of }) => idOf(of)),
  };
}

function inconclusive(code: string, message: string, next: string): Reason[] {
  return [{ verdict: "inconclusive", code, message, next, cases: [] }];
}

function shortHistory({ found, needed }: Reference, restart: Restart | undefined): Reason[] {
  const message = `the history has ${found} of the ${count(needed, "earlier run")} that a comparison needs`;
  if (!restart) return inconclusive("short_history", message, "Keep the history file between runs.");
  return inconclusive(
    "short_history",
    `${message}: ${list(restart.changed)} changed, which rules out ${count(restart.runs, "older run")}`,
    "Until there are enough, no fall can block. Undo the change to compare with the older runs, or set gate.floors.",
  );
}

function weakHistory(
  { metric, pairs, series }: ComparedMetric,
  reference: Reference,
  restart?: Restart,
): Reason[] {
  if (reference.days.length === 0) return shortHistory(reference, restart);
  if (pairs.length * 2 < series.samples.length) {
    return inconclusive(
      "nothing_compared",
      `only ${pairs.length} of ${count(series.samples.length, "trace")} are in scenarios that the history has`,
      "Check that patrol.scenario_field names a field with a few lasting values.",
    );
  }
  if (metric.comparison?.baseline !== 0) return [];
  const message = "every trace of the history is rejected, so no fall could show";
  return inconclusive("baseline_all_rejected", message, "Check that the checks fit production's traces.");
}

function openFall({ metric, openDrop }: ComparedMetric, { policy: { margin } }: GateInput): Reason[] {
  if (openDrop === undefined || openDrop < margin) return [];
  const change = describeChange(metric, metric.comparison as Comparison);
  return inconclusive(
    "drop_not_ruled_out",
    `${count(metric.cases, "trace")} cannot rule out a drop of ${points(margin)}: ${change}`,
    "Watch the next run. If this is frequent, raise patrol.sample or widen gate.margin.",
  );
}
