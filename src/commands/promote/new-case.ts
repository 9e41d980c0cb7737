import type { ChecksConfig } from "../../config/checks.js";
import type { Expectation, ExpectedCall } from "../../domain/case.js";
import type { Stage } from "../../domain/run.js";
import { snakeCase } from "../../io/table-cells.js";
import type { MergedLabel } from "../../run/labels.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields } from "../../text/json.js";
import { head } from "../../text/safe.js";
import { toolSet } from "../../tiers/rules/names.js";
import { pathReader } from "../../tiers/rules/path.js";
import type { Redact } from "./redact.js";
import type { Reviewed } from "./reviewed.js";

const LONGEST_STEM = 40;

/** A line of a file of cases. */
export interface NewCase {
  id: string;
  scenario?: string;
  input: unknown;
  must_pass?: true;
  expect?: Expectation;
  /** It has no note: the agent is handed a case's own fields, and a note may give the answer away. */
  origin: {
    trace_hash: string;
    case_id: string;
    stage: Stage;
    time: string;
    agent_version: string | null;
    pass: boolean;
    by: string[];
  };
}

export interface CaseOptions {
  checks: ChecksConfig;
  mustPass: boolean;
  isTaken: (id: string) => boolean;
}

export function promotedCase(
  trace: Reviewed,
  label: MergedLabel,
  redact: Redact,
  options: CaseOptions,
): NewCase {
  const { trace_hash, decided, run, input } = trace;
  const scenario = redact(decided.scenario);
  const stem = head(snakeCase(scenario ?? ""), LONGEST_STEM).replaceAll("_", "-") || "promoted";
  let id = `${stem}-${trace_hash.slice(0, 8)}`;
  while (options.isTaken(id)) id += "+";
  const expect = expectationOf(trace, label, redact, options.checks);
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
 * A phrase or an argument that redaction would change is left out, since no agent could be held to it.
 */
function expectationOf(
  trace: Reviewed,
  label: MergedLabel,
  redact: Redact,
  checks: ChecksConfig,
): Expectation {
  const own = trace.transcript.expect;
  const wishes = [own, ...label.labels.map(({ expect }) => expect ?? {})];
  const survives = (value: unknown): boolean => fingerprint(redact(value)) === fingerprint(value);
  const phrases = (key: "contains" | "forbidden_text"): string[] | undefined => {
    const all = [...new Set(wishes.flatMap((each) => each[key] ?? []))].filter(survives);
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
    answer: redact(wishes.findLast(({ answer }) => answer)?.answer),
  };
}

function changesMade({ transcript }: Reviewed, checks: ChecksConfig): ExpectedCall[] {
  const isReadOnly = toolSet(checks.read_only_tools);
  return pathReader(checks)({ ...transcript, usage: {}, metadata: {} })
    .calls.filter(({ call, failed }) => !failed && !isReadOnly(call.name))
    .map(({ call }) => ({ name: call.name, args: asFields(call.args) }));
}
