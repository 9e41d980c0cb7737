import type { Project } from "../../config/load.js";
import type { Host } from "../../io/host.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { addCases, checkedTarget, namedTarget, readRegressionSet } from "./case-file.js";
import { KnownCases } from "./known.js";
import { type NewCase, promotedCase } from "./new-case.js";
import { type Redact, redactorFor } from "./redact.js";
import { contentOf, gatherReviewed, type Left, type Reviewed, skippedTraces } from "./reviewed.js";

export interface PromoteRequest {
  /** Runs' folders or queues. The default is the last run, and every queue that `review` opened. */
  runs?: string[];
  to?: string;
  /** Also promote the traces that were labelled as passed. */
  passed?: boolean;
  mustPass?: boolean;
  dryRun?: boolean;
}

export type NotPromoted = "passed" | "disputed" | "no_input" | "duplicate";

export interface PromoteResult {
  /** From the working directory. */
  file: string;
  written: boolean;
  added: NewCase[];
  left_out: Left<NotPromoted>[];
  /** Labels that call for a case and have none, whose traces are in none of the queues. */
  without_trace: number;
}

/** Adds labelled traces to the regression set. Doing it twice adds nothing more. */
export async function promote(project: Project, request: PromoteRequest, host: Host): Promise<PromoteResult> {
  const named = namedTarget(request.to, project, host.cwd);
  const set = await readRegressionSet(project, named);
  const file = checkedTarget(named, set, project);
  const { traces, traceless } = await gatherReviewed(request.runs ?? [], project, host.cwd);
  if (traceless.length === 0 && !traces.some(({ label }) => label)) {
    throw new InputError("There are no labels to promote.", "Give some with `tiergate review`.");
  }
  const known = new KnownCases(set.cases);
  const redactor = redactorFor(project.config.promote.redact);
  const options = {
    checks: project.config.checks,
    mustPass: request.mustPass === true,
    isTaken: (id: string) => known.hasId(id),
  };
  const added: NewCase[] = [];
  const left_out: Left<NotPromoted>[] = [];
  for (const trace of inOrderOfWorth(traces)) {
    if (!trace.label) continue;
    const redact = redactor(contentOf(trace));
    const left = whyNot(trace, known, redact, request);
    if (left) {
      left_out.push(left);
      continue;
    }
    const made = promotedCase(trace, trace.label, redact, options);
    added.push(made);
    known.add({ ...made, metadata: { origin: made.origin } });
  }
  const written = added.length > 0 && !request.dryRun;
  if (written) await addCases(file, added);
  const lost = traceless.filter(
    ({ pass, case_id, trace_hash }) =>
      (!pass || request.passed) && !known.hasId(case_id) && !known.hasOrigin(trace_hash),
  );
  return { file: placeFrom(host.cwd, { file }).file, written, added, left_out, without_trace: lost.length };
}

/** Of traces that ask the same, the first becomes the case: one that says what was expected, if there is one. */
function inOrderOfWorth(traces: Reviewed[]): Reviewed[] {
  const corrected = ({ label }: Reviewed): number =>
    Number(label?.labels.some(({ expect }) => expect) ?? false);
  return traces.toSorted((a, b) => corrected(b) - corrected(a));
}

function whyNot(
  trace: Reviewed,
  known: KnownCases,
  redact: Redact,
  request: PromoteRequest,
): Left<NotPromoted> | undefined {
  if (trace.label?.disputed) return skippedTraces(trace, "disputed");
  if (trace.good && !request.passed) return skippedTraces(trace, "passed");
  if (trace.input === "") return skippedTraces(trace, "no_input");
  const twin = known.caseFor(trace, redact);
  return twin === undefined ? undefined : skippedTraces(trace, "duplicate", twin);
}
