import type { ExpectedCall, MatchMode } from "../../domain/case.js";
import type { Fault } from "../../domain/signal.js";
import { givesAnswer } from "../../domain/trace.js";
import { groupBy } from "../../text/keys.js";
import { type Show, showPath } from "../evaluator.js";
import {
  argumentRules,
  type Difference,
  describeDifferences,
  type Matcher,
  matcherFor,
} from "./arguments.js";
import { toolSet } from "./names.js";
import { Pairing, unpaired } from "./pairing.js";
import type { MadeCall } from "./path.js";
import { type BuiltInChecks, faultAt, type Rule, type RuleContext, ruleResult } from "./rule.js";
import { isPlainLookUp } from "./tool-kinds.js";
import { alsoOnTurns } from "./turns.js";

type Problem = { agent?: string | undefined } & (
  | { kind: "missing_call"; wanted: WantedCall }
  | { kind: "wrong_order"; wanted: WantedCall; made: MadeCall }
  | { kind: "unexpected_call" | "failed_call"; made: MadeCall }
  | { kind: "wrong_argument"; made: MadeCall; differences: Difference[] }
);

/** The checks on what the case expects the agent to do. */
export const CALL_CHECKS = {
  expected_calls: { critical: true, create: alsoOnTurns("calls", expectedCalls) },
} satisfies BuiltInChecks;

const LOOK_UP_HINT = " (if it changes nothing, add it to checks.read_only_tools)";

function expectedCalls({ config, show }: RuleContext): Rule {
  const isReadOnly = toolSet(config.read_only_tools);
  const rulesFor = argumentRules(config.arguments);
  const mayBeLookUp = (problem: Problem): boolean =>
    problem.kind === "unexpected_call" &&
    isPlainLookUp(problem.made.call.name) &&
    !isReadOnly(problem.made.call.name);
  return ({ calls, failures }, { expect }) => {
    if (expect.calls === undefined) return "skipped";
    const mode = expect.match ?? config.match;
    const expected = expect.calls.map((call): WantedCall => {
      // Many expected calls were never made, so a matcher is built only when it is needed.
      let matcher: Matcher | undefined;
      const matches: Matcher = (args, found) => {
        matcher ??= matcherFor(call.args, rulesFor(call), mode === "exact");
        return matcher(args, found);
      };
      return { call, matches };
    });
    const mismatch = matchCalls(expected, calls, mode, isReadOnly);
    const problems = problemsIn(mismatch, calls, failures);
    if (problems.length === 0) return "passed";
    const right = mismatch.wanted - mismatch.missing.length - (mismatch.misplaced ? 1 : 0);
    return ruleResult(
      problems.map((problem) => ({ problem, agent: problem.agent, fault: faultsOf(problem) })),
      ({ problem }) => describe(problem, show) + (mayBeLookUp(problem) ? LOOK_UP_HINT : ""),
      right / (right + problems.length),
    );
  };
}

/** One call with many wrong arguments must leave room for the faults of the other calls. */
const ARGUMENTS_KEPT = 4;

function faultsOf(problem: Problem): Fault[] {
  const { kind } = problem;
  if (kind === "missing_call") return [{ kind, tool: problem.wanted.call.name }];
  const fault = faultAt(problem.made, kind);
  if (kind !== "wrong_argument") return [fault];
  return problem.differences
    .slice(0, ARGUMENTS_KEPT)
    .map(({ path }) => (path.length === 0 ? fault : { ...fault, path: showPath(path) }));
}

/** A missing call and a spare one of the same tool are one mistake, and are told as what differed. */
function problemsIn(
  { missing, extra, tolerated, misplaced }: Mismatch,
  calls: MadeCall[],
  failures: MadeCall[],
): Problem[] {
  if (misplaced) {
    const fitting = calls.filter((made) => fits(misplaced, made));
    const made = fitting.findLast(({ failed }) => !failed) ?? (fitting.at(-1) as MadeCall);
    return [{ kind: "wrong_order", wanted: misplaced, made }];
  }
  const spare = new Set(extra);
  const problems = missing.map((wanted): Problem => {
    const { name } = wanted.call;
    const failed = failures.find(({ call }) => call.name === name && wanted.matches(call.args));
    const near = nearestCall(wanted, spare) ?? (failed ? undefined : nearestCall(wanted, tolerated));
    if (near) spare.delete(near.made);
    if (near) return { kind: "wrong_argument", ...near, agent: near.made.agent };
    if (failed) spare.delete(failed);
    return failed
      ? { kind: "failed_call", made: failed, agent: failed.agent }
      : { kind: "missing_call", wanted };
  });
  return [
    ...problems,
    ...[...spare].map((made): Problem => ({ kind: "unexpected_call", made, agent: made.agent })),
  ];
}

function nearestCall(
  wanted: WantedCall,
  calls: Iterable<MadeCall>,
): { made: MadeCall; differences: Difference[] } | undefined {
  let best: { made: MadeCall; differences: Difference[] } | undefined;
  for (const made of calls) {
    const differences: Difference[] = [];
    if (made.call.name !== wanted.call.name || wanted.matches(made.call.args, differences)) continue;
    if (!best || differences.length < best.differences.length) best = { made, differences };
    if (differences.length === 1) break;
  }
  return best;
}

function describe(problem: Problem, show: Show): string {
  const showCall = ({ name, args }: { name: string; args?: unknown }): string =>
    `${name}(${args === undefined ? "" : show(args)})`;
  switch (problem.kind) {
    case "missing_call":
      return `${showCall(problem.wanted.call)} was expected, and not called`;
    case "wrong_order":
      return `${showCall(problem.wanted.call)} was called out of the expected order`;
    case "unexpected_call":
      return `${showCall(problem.made.call)} was called, and not expected`;
    case "failed_call":
      return `${problem.made.call.name} was called as expected, but failed with ${show(problem.made.call.result?.text)}`;
    case "wrong_argument":
      return `${problem.made.call.name}: ${describeDifferences(problem.differences, show)}`;
  }
}

export interface WantedCall {
  call: ExpectedCall;
  matches: Matcher;
}

export interface Mismatch {
  missing: WantedCall[];
  extra: MadeCall[];
  /** Calls without a partner that the mode allows. One may be a near miss of a missing call. */
  tolerated: MadeCall[];
  /** Where every call has a partner but the order is wrong: the first expected call that is out of place. */
  misplaced?: WantedCall;
  /** How many expected calls were compared. */
  wanted: number;
}

function fits(wanted: WantedCall, { call, failed }: MadeCall): boolean {
  return (
    wanted.call.name === call.name && (!failed || wanted.call.may_fail === true) && wanted.matches(call.args)
  );
}

export function matchCalls(
  wanted: WantedCall[],
  made: MadeCall[],
  mode: MatchMode,
  isReadOnly: (name: string) => boolean,
): Mismatch {
  // An empty list means that nothing may change, in every mode.
  const allowsChanges = mode === "superset" && wanted.length > 0;
  // A call that failed changed nothing, and nor does one that only hands over the answer.
  const needsPartner = ({ call, failed }: MadeCall): boolean =>
    !givesAnswer(call) && (mode === "exact" || !(failed || allowsChanges || isReadOnly(call.name)));

  // An expected call that may fail must not take a failed call, and leave the one that succeeded unexpected.
  const succeededFirst = [...made.filter(({ failed }) => !failed), ...made.filter(({ failed }) => failed)];
  const left = unpaired(wanted, succeededFirst, fits);
  const mismatch = {
    missing: left.missing,
    extra: left.extra.filter(needsPartner),
    tolerated: left.extra.filter(
      (call) => !needsPartner(call) && (!call.failed || isReadOnly(call.call.name)),
    ),
    wanted: wanted.length,
  };
  const isOrdered = mode === "exact" || mode === "in_order";
  if (!isOrdered || mismatch.missing.length + mismatch.extra.length > 0) return mismatch;
  return { ...mismatch, misplaced: firstMisplaced(wanted, made, needsPartner) };
}

/**
 * Each step takes the longest run of the next expected calls that its parallel calls can pair with. Taking
 * more never hurts a later step, so no other split needs trying.
 */
function firstMisplaced(
  wanted: WantedCall[],
  made: MadeCall[],
  needsPartner: (made: MadeCall) => boolean,
): WantedCall | undefined {
  let next = 0;
  for (const step of groupBy(made, (call) => call.step).values()) {
    const pairing = new Pairing(step.length, (w, o) => fits(wanted[w] as WantedCall, step[o] as MadeCall));
    while (next < wanted.length && pairing.add(next)) next++;
    if (step.some((call, index) => !pairing.isTaken(index) && needsPartner(call))) break;
  }
  return wanted[next];
}
