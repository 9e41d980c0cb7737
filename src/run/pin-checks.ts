import { InputError } from "../errors.js";
import { count, list } from "../text/phrases.js";
import type { Ledger } from "./ledger.js";
import { causeOf } from "./pin-summary.js";

const KEPT = "The baseline was not written.";

/** Throws unless the evaluated traces make a baseline that later runs can rest on. */
export function refuseUnfit(ledger: Ledger, isWholeSet: boolean): void {
  const entries = [...ledger.entries.values()];
  const missing = entries.filter(({ evidence, gateCase }) => evidence.length === 0 && !gateCase.quarantine);
  if (missing[0]) {
    const ids = list(missing.map(({ testCase }) => `"${testCase.id}"`));
    const problem = `There is no trace of ${missing.length === 1 ? "case" : "cases"} ${ids}. ${KEPT}`;
    throw new InputError(
      problem,
      "Record a trace whose case_id is that id, or remove the case.",
      missing[0].testCase.place,
    );
  }
  const traces = entries.flatMap(({ evidence }) => evidence);
  const failures = traces.flatMap(({ case_id, findings }) =>
    Object.values(findings).flatMap((finding) =>
      finding.status === "failed" ? [{ case_id, ...finding }] : [],
    ),
  );
  if (failures[0]) {
    const problem = `${failures.length} of ${count(traces.length, "trace")} could not be evaluated. ${KEPT}`;
    throw new InputError(problem, `Case "${failures[0].case_id}": ${failures[0].detail}`);
  }
  const decisions = ledger.decisions();
  if (isWholeSet && decisions[0] && decisions.every(({ decision }) => decision === "reject")) {
    const problem = `Every trace is rejected, so no later run could be worse. ${KEPT}`;
    const example = `Case "${decisions[0].case_id}" fails with ${causeOf(decisions[0])}`;
    throw new InputError(problem, `Mend the agent, the cases or the judge, then pin again. ${example}`);
  }
}
