import { resolve } from "node:path";
import type { ChecksConfig } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import type { Expectation, ExpectedCall } from "../../domain/case.js";
import type { NewCase, NotPromoted, PromoteResult, SkippedTrace } from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import type { MergedLabel } from "../../run/labels.js";
import { commandsOf } from "../../run/setup.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { asFields } from "../../text/json.js";
import { keepDigits } from "../../text/long-integers.js";
import { head } from "../../text/safe.js";
import { toolSet } from "../../tiers/rules/names.js";
import { pathReader } from "../../tiers/rules/path.js";
import { survives, unapplied, withCorrections } from "./corrections.js";
import { addCases, KnownCases, readWithTarget } from "./regression-set.js";
import { gatherReviewed, type Reviewed, skipTrace } from "./reviewed.js";

export interface PromoteRequest {
  /** Runs' folders or queues. The default is the last run, and every queue that `review` opened. */
  runs?: string[];
  to?: string;
  /** Also promote the traces that were labelled as passed. */
  passed?: boolean;
  mustPass?: boolean;
  dryRun?: boolean;
}

type Labelled = Reviewed & { label: MergedLabel };

/** Adds labelled traces to the regression set. Doing it twice adds nothing more. */
export async function promote(project: Project, request: PromoteRequest, host: Host): Promise<PromoteResult> {
  const to = request.to === undefined ? undefined : resolve(host.cwd, request.to);
  const { file, cases } = await readWithTarget(project, to);
  const { traces, traceless } = await gatherReviewed(request.runs ?? [], project, host.cwd);
  const labelled = traces.filter((trace): trace is Labelled => trace.label !== undefined);
  if (traceless.length === 0 && labelled.length === 0) {
    throw new InputError(
      "There are no labels to promote.",
      `Give some with \`${commandsOf({ project, host }).of("review")}\`.`,
    );
  }
  const known = new KnownCases(cases);
  const added: NewCase[] = [];
  const left_out: SkippedTrace<NotPromoted>[] = [];
  // Among traces with the same input, the first corrected one becomes the case, and the others add their corrections.
  for (const trace of labelled.sort((a, b) => Number(isCorrected(b)) - Number(isCorrected(a)))) {
    const left = whyNot(trace, known, request.passed);
    if (left) {
      left_out.push(left);
      const twin = added.find(({ id }) => id === left.detail);
      if (twin) twin.expect = withCorrections(twin.expect, trace, project.config);
      continue;
    }
    const made = promotedCase(trace, known, project.config, request.mustPass);
    added.push(made);
    known.add({ ...made, metadata: { origin: made.origin } });
  }
  const written = added.length > 0 && !request.dryRun;
  if (written) await addCases(file, added);
  const lost = traceless.filter(
    ({ pass, case_id, trace_hash }) =>
      (!pass || request.passed) && !known.ids.has(case_id) && !known.byOrigin.has(trace_hash),
  );
  const not_applied = labelled.flatMap((trace) => {
    const id = known.caseFor(trace);
    const target = cases.find((each) => each.id === id) ?? added.find((each) => each.id === id);
    return unapplied(trace, target, project.config, host.cwd);
  });
  const shown = placeFrom(host.cwd, { file }).file;
  return { file: shown, written, added, left_out, without_trace: lost.length, not_applied };
}

function isCorrected({ label }: Labelled): boolean {
  return label.labels.some(({ expect }) => expect);
}

function whyNot(trace: Labelled, known: KnownCases, passed?: boolean): SkippedTrace<NotPromoted> | undefined {
  if (trace.label.disputed) return skipTrace(trace, "disputed");
  if (trace.good && !passed) return skipTrace(trace, "passed");
  if (trace.input === "") return skipTrace(trace, "no_input");
  const same = known.caseFor(trace);
  return same === undefined ? undefined : skipTrace(trace, "duplicate", same);
}

const LONGEST_STEM = 40;

function promotedCase(trace: Labelled, known: KnownCases, config: Config, mustPass?: boolean): NewCase {
  const { trace_hash, decided, run, input, label, redact } = trace;
  const scenario = redact(decided.scenario);
  const stem = head(snakeCase(scenario ?? ""), LONGEST_STEM).replaceAll("_", "-") || "promoted";
  let id = `${stem}-${trace_hash.slice(0, 8)}`;
  while (known.ids.has(id)) id += "+";
  return {
    id,
    scenario,
    input: redact(input),
    must_pass: mustPass || undefined,
    expect: withCorrections(ownExpectation(trace, config.checks), trace, config),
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

/** What the trace's own case expected and, only from a good trace, the calls that it made. */
function ownExpectation(trace: Labelled, checks: ChecksConfig): Expectation {
  const own = trace.transcript.expect;
  const calls = (own.calls ?? (trace.label.pass ? changesMade(trace, checks) : undefined))?.map((call) => {
    const args = Object.entries(call.args ?? {}).filter((entry) =>
      survives(Object.fromEntries([entry]), trace),
    );
    return {
      ...call,
      args: args.length > 0 ? keepDigits(Object.fromEntries(args), call.args ?? {}) : undefined,
    };
  });
  return { ...own, calls, answer: trace.redact(own.answer) };
}

function changesMade({ transcript }: Reviewed, checks: ChecksConfig): ExpectedCall[] {
  const isReadOnly = toolSet(checks.read_only_tools);
  return pathReader(checks)({ ...transcript, usage: {}, metadata: {} })
    .calls.filter(({ call, failed }) => !failed && !isReadOnly(call.name))
    .map(({ call }) => ({ name: call.name, args: asFields(call.args) }));
}
