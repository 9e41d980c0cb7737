import type { Observation } from "../domain/decision.js";
import type { GateInput } from "./input.js";

const CAUSE =
  "The judge quoted what is not in the trace, twice, so its scores prove nothing. Use a stronger judge, or add `verify`.";

const isMisquoted = ({ doubt }: Observation): boolean => doubt === "quote_not_found";

/**
 * The same run, with the traces that a misquoting judge left unsettled as errors, or undefined if there are none.
 * They were deferred or rejected through the judge's fault, which must not pose as the agent's.
 */
export function withMisquotesAsErrors(input: GateInput): GateInput | undefined {
  if (!input.cases.some(({ candidate }) => candidate.some(isMisquoted))) return undefined;
  const asError = (trace: Observation): Observation =>
    isMisquoted(trace) ? { ...trace, decision: "error", error: CAUSE } : trace;
  return {
    ...input,
    cases: input.cases.map((each) => ({ ...each, candidate: each.candidate.map(asError) })),
  };
}
