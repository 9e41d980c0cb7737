import type { DecidedTrace } from "../../domain/decision.js";
import type { CaseChange } from "../../domain/result.js";
import type { RunRecord } from "../../domain/run.js";
import type { Tone } from "../outline.js";
import { blamedCases, comparesCases } from "../wording/cases.js";

/** In the order in which the page lists cases, and so the reverse of that in which it leaves them out. */
export const STATUS_TONES = {
  broken: "bad",
  "not evaluated": "warn",
  rejected: "bad",
  flaky: "warn",
  failing: "warn",
  fixed: "good",
  changed: "quiet",
  new: "quiet",
  quarantined: "quiet",
  removed: "quiet",
  "not rejected": "quiet",
  passed: "good",
} as const satisfies Record<string, Tone>;

export type Status = keyof typeof STATUS_TONES;

export interface CaseRow {
  id: string;
  scenario: string | undefined;
  status: Status;
  change: CaseChange | undefined;
  traces: DecidedTrace[];
}

export function isFailed({ decision }: DecidedTrace): boolean {
  return decision === "reject" || decision === "error";
}

function statusOf(change: CaseChange | undefined, traces: DecidedTrace[], compared: boolean): Status {
  if (change?.kind !== "broken" && traces.some(({ decision }) => decision === "error"))
    return "not evaluated";
  if (change && (compared || change.kind !== "new")) return change.kind;
  if (traces.some(isFailed)) return "rejected";
  return traces.every(({ decision }) => decision === "pass") ? "passed" : "not rejected";
}

/** Every case of the run and of the baseline: those that the verdict rests on first, then by status. */
export function caseRows({ result, decisions }: RunRecord): CaseRow[] {
  const changes = new Map(result.changes.map((change) => [change.id, change]));
  const traces = new Map<string, DecidedTrace[]>([...changes.keys()].map((id) => [id, []]));
  for (const trace of decisions) {
    const trials = traces.get(trace.case_id);
    if (trials) trials.push(trace);
    else traces.set(trace.case_id, [trace]);
  }
  const compared = comparesCases(result);
  const byStatus = new Map(Object.keys(STATUS_TONES).map((status): [string, CaseRow[]] => [status, []]));
  for (const [id, trials] of traces) {
    const change = changes.get(id);
    const status = statusOf(change, trials, compared);
    byStatus
      .get(status)
      ?.push({ id, scenario: change?.scenario ?? trials[0]?.scenario, status, change, traces: trials });
  }
  const blamed = blamedCases(result);
  const rows = [...byStatus.values()].flat();
  return [...rows.filter(({ id }) => blamed.has(id)), ...rows.filter(({ id }) => !blamed.has(id))];
}
