import type { ChecksConfig } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import type { Expectation, ExpectedCall } from "../../domain/case.js";
import type { NewCase, NotPromoted, PromoteResult, SkippedTrace } from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import type { MergedLabel } from "../../run/labels.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields } from "../../text/json.js";
import { head } from "../../text/safe.js";
import { toolSet } from "../../tiers/rules/names.js";
import { pathReader } from "../../tiers/rules/path.js";
import { type Redact, redactorFor } from "./redact.js";
import { addCases, checkedTarget, KnownCases, namedTarget, readRegressionSet } from "./regression-set.js";
import { gatherReviewed, type Reviewed, skipTrace, spokenContent } from "./reviewed.js";

export interface PromoteRequest {
  /** Runs' folders or queues. The default is the last run, and every queue that `review` opened. */
  runs?: string[];
  to?: string;
  /** Also promote the traces that were labelled as passed. */
  passed?: boolean;
  mustPass?: boolean;
  dryRun?: boolean;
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
  const options = { checks: project.config.checks, mustPass: request.mustPass === true, known };
  const added: NewCase[] = [];
  const left_out: SkippedTrace<NotPromoted>[] = [];
  for (const trace of correctedFirst(traces)) {
    if (!trace.label) continue;
    const redact = redactor(spokenContent(trace));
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

/** Among traces with the same input, the first becomes the case. So those with a reviewer's correction go first. */
function correctedFirst(traces: Reviewed[]): Reviewed[] {
  const corrected = ({ label }: Reviewed): number =>
    Number(label?.labels.some(({ expect }) => expect) ?? false);
  return traces.toSorted((a, b) => corrected(b) - corrected(a));
}

function whyNot(
  trace: Reviewed,
  known: KnownCases,
  redact: Redact,
  request: PromoteRequest,
): SkippedTrace<NotPromoted> | undefined {
  if (trace.label?.disputed) return skipTrace(trace, "disputed");
  if (trace.good && !request.passed) return skipTrace(trace, "passed");
  if (trace.input === "") return skipTrace(trace, "no_input");
  const same = known.caseFor(trace, redact);
  return same === undefined ? undefined : skipTrace(trace, "duplicate", same);
}

const LONGEST_STEM = 40;

interface CaseOptions {
  checks: ChecksConfig;
  mustPass: boolean;
  known: KnownCases;
}

function promotedCase(trace: Reviewed, label: MergedLabel, redact: Redact, options: CaseOptions): NewCase {
  const { trace_hash, decided, run, input } = trace;
  const scenario = redact(decided.scenario);
  const stem = head(snakeCase(scenario ?? ""), LONGEST_STEM).replaceAll("_", "-") || "promoted";
  let id = `${stem}-${trace_hash.slice(0, 8)}`;
  while (options.known.hasId(id)) id += "+";
  const expect = newExpectation(trace, label, redact, options.checks);
  return {
    id,
    scenario,
    input: redact(input),
    must_pass: options.mustPass || undefined,
    expect: Object.values(expect).some((each) => each !== undefined) ? expect : undefined,
    origin: {
      trace_hash,
      case_id: redact(decided.case_id),
      stage: run.stage,
      time: run.time,
      agent_version: run.agent_version,
      pass: label.pass,
      by: label.labels.map(({ by }) => by),
    },
  };
}

/**
 * What its own case expected, what the reviewers asked for and, only from a good trace, the calls that it made.
 * A phrase or an argument that redaction would change is left out, because no agent could match it.
 */
function newExpectation(
  trace: Reviewed,
  label: MergedLabel,
  redact: Redact,
  checks: ChecksConfig,
): Expectation {
  const own = trace.transcript.expect;
  const expectations = [own, ...label.labels.map(({ expect }) => expect ?? {})];
  const survives = (value: unknown): boolean => fingerprint(redact(value)) === fingerprint(value);
  const phrases = (key: "contains" | "forbidden_text"): string[] | undefined => {
    const all = [...new Set(expectations.flatMap((each) => each[key] ?? []))].filter(survives);
    return all.length > 0 ? all : undefined;
  };
  const calls = (own.calls ?? (label.pass ? changesMade(trace, checks) : undefined))?.map((call) => {
    const args = Object.entries(call.args ?? {}).filter((entry) => survives(Object.fromEntries([entry])));
    return { ...call, args: args.length > 0 ? Object.fromEntries(args) : undefined };
  });
  return {
    ...own,
    calls,
    contains: phrases("contains"),
    forbidden_text: phrases("forbidden_text"),
    answer: redact(expectations.findLast(({ answer }) => answer)?.answer),
  };
}

function changesMade({ transcript }: Reviewed, checks: ChecksConfig): ExpectedCall[] {
  const isReadOnly = toolSet(checks.read_only_tools);
  return pathReader(checks)({ ...transcript, usage: {}, metadata: {} })
    .calls.filter(({ call, failed }) => !failed && !isReadOnly(call.name))
    .map(({ call }) => ({ name: call.name, args: asFields(call.args) }));
}
