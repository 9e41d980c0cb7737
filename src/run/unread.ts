// What was not read never counts as fine, nor as the agent's fault: a check that needs it gives an error.

import type { CheckName, ChecksConfig } from "../config/checks.js";
import { type Case, everyExpectation } from "../domain/case.js";
import type { Finding, Signal } from "../domain/signal.js";
import { callsOf, type ToolDefinition, type Trace, type Unread } from "../domain/trace.js";
import { asFields } from "../text/json.js";
import { notRead } from "../text/unread.js";
import { toolSet } from "../tiers/rules/names.js";
import { namesWritten } from "../traces/text-calls.js";

/** `names` is which tools were called, and `details` the calls' arguments and results. */
type TracePart = "names" | "details" | "answer";

const CALLS: TracePart[] = ["names", "details"];
const ALL: TracePart[] = [...CALLS, "answer"];

/** What each kind of unread thing could hold. */
const HOLDS: Record<Unread["kind"], TracePart[]> = {
  calls: CALLS,
  text_calls: CALLS,
  result: CALLS,
  mention: CALLS,
  span: CALLS,
  children: CALLS,
  call_part: ["details"],
  arguments: ["details"],
  positions: ["details"],
  answer: ["answer"],
  cut: ALL,
  // Any call or text inside it is reported as that.
  content: [],
};

const NEEDS: Record<CheckName, TracePart[]> = {
  has_output: [],
  max_turns: [],
  output_format: ["answer"],
  forbidden_text: ["answer"],
  required_facts: ["answer"],
  length: ["answer"],
  known_tools: ["names"],
  forbidden_tools: ["names"],
  allowed_tools: ["names"],
  call_budget: ["names"],
  valid_arguments: ["details"],
  expected_calls: ["details"],
  repeated_calls: ["details"],
  tool_errors: ["details"],
  expected_state: [],
  turn_budget: [],
  token_budget: [],
  cost_budget: [],
  time_budget: [],
};

/** These fail on something that was seen, which nothing unread can undo. */
const FAILURE_STANDS = new Set(["forbidden_tools", "forbidden_text", "allowed_tools"]);

export interface Checked {
  checks: ChecksConfig;
  /** Those of the tools file. */
  tools: ToolDefinition[] | undefined;
}

/** A tier's finding, as an error if one of its deciding checks needs a part of the trace that was not read. */
export function withUnread(finding: Finding, trace: Trace, testCase: Case, checked: Checked): Finding {
  if (finding.status === "failed") return finding;
  const unread = unreadThatMatters(trace, testCase, checked);
  if (unread.length === 0) return finding;
  const lacks = (signal: Signal, { kind }: Unread): boolean =>
    needsOf(signal, trace, checked).some((part) => HOLDS[kind].includes(part));
  const blind = finding.signals.filter((signal) => unread.some((each) => lacks(signal, each)));
  if (!blind.some(({ critical, tier }) => critical || tier !== "L1")) return finding;
  const causes = unread.filter((each) => blind.some((signal) => lacks(signal, each)));
  return {
    status: "failed",
    cause: "trace_not_read",
    detail: notRead(
      causes,
      blind.map(({ name }) => name),
    ),
    signals: finding.signals.filter((signal) => !blind.includes(signal)),
  };
}

/** The judge and users' own checks may look at anything. A verifier looks at the world, or is a person. */
function needsOf({ name, passed, tier, judgement }: Signal, trace: Trace, { checks }: Checked): TracePart[] {
  if (judgement) return ALL;
  if (!passed && FAILURE_STANDS.has(name)) return [];
  if (name === "has_output" && !passed && trace.crash === undefined) return ALL;
  if (Object.hasOwn(NEEDS, name)) return NEEDS[name as CheckName];
  if (checks.policies.some((policy) => policy.name === name)) return CALLS;
  return tier === "L3" ? [] : ALL;
}

/** What a reader could not judge by itself is judged here, by the tools that the project knows of. */
function unreadThatMatters(trace: Trace, testCase: Case, { checks, tools = trace.tools }: Checked): Unread[] {
  const names = [...(trace.mentions ?? []), ...namesWritten(trace.steps)];
  if (names.length === 0 && trace.unread === undefined) return [];
  const called = new Set(callsOf(trace).map(({ name }) => name));
  const expectations = everyExpectation(testCase);
  const expected = expectations.flatMap(({ calls = [] }) => calls);
  const forbidden = expectations.flatMap(({ forbidden_tools = [] }) => forbidden_tools);
  const guarded = checks.policies.flatMap(({ when }) => when);
  const listed = [...(tools ?? []), ...expected].map(({ name }) => name);
  const matches = toolSet([...checks.forbidden_tools, ...forbidden, ...guarded]);
  // A glob such as `*` fits any word, and so tells no tool from other names.
  const isTool = (name: string): boolean => listed.includes(name) || (matches(name) && !matches("\0"));

  const matters = ({ kind, name = "" }: Unread): boolean => {
    // A plain function may be a tool only where nothing shows what the agent's tools are like.
    if (kind === "span")
      return matches(name) || (!tools && called.size === 0 && expectations.some(({ calls }) => calls));
    if (kind !== "arguments" && kind !== "positions") return true;
    // A tool that takes no arguments has none to record, and a case may list them as they were read.
    const wanted = [
      ...(tools ?? []).filter((tool) => tool.name === name).map(({ parameters }) => parameters?.properties),
      ...expected.filter((call) => call.name === name).map(({ args }) => args),
    ].flatMap((each) => Object.keys(asFields(each)));
    const read = callsOf(trace).flatMap((call) =>
      call.name === name ? Object.keys(asFields(call.args)) : [],
    );
    return wanted.some((key) => !read.includes(key));
  };
  const mentioned = [...new Set(names)].filter((name) => !called.has(name) && isTool(name));
  return [
    ...(trace.unread ?? []).filter(matters),
    ...mentioned.map((name): Unread => ({ kind: "mention", name })),
  ];
}
