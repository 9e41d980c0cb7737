// Policies say when a tool may be called. An attempt counts even if the tool refused it, since the agent did not
// know that it would. Calls of one step are parallel, so none of them comes after another.

import stringify from "safe-stable-stringify";
import type { PolicyConfig } from "../../config/policies.js";
import type { Config } from "../../config/schema.js";
import type { Case } from "../../domain/case.js";
import type { Notice } from "../../domain/notice.js";
import { warning } from "../../domain/notice.js";
import type { Call } from "../../domain/trace.js";
import { InputError } from "../../text/errors.js";
import { unpacked } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { exactly, exactValue } from "../../text/long-integers.js";
import { compilePattern } from "../../text/pattern.js";
import { count, list, nearest, quoted } from "../../text/phrases.js";
import type { Show } from "../evaluator.js";
import { matcherFor } from "./arguments.js";
import { answersNo } from "./failure.js";
import { toolSet } from "./names.js";
import type { MadeCall, Path } from "./path.js";
import { faultAt, type Rule, type RuleContext, ruleResult } from "./rule.js";

/** A call that breaks a policy. `why` goes on from "was called", and is only worked out for those that are shown. */
interface Breach {
  made: MadeCall;
  why: () => string;
}

/** `guarded` are the calls that the policy is about. */
type Condition = (guarded: MadeCall[], path: Path, testCase: Case) => Breach[];

/** A trace without such a call keeps the policy, so every trace has the signal. */
export function policyRule(policy: PolicyConfig, context: RuleContext): Rule {
  refuseUnknownTools(policy, context);
  const { when, after_call, after_user, at_most } = policy;
  const { show } = context;
  const isGuarded = toolSet(when);
  const conditions = [
    ...(after_call === undefined ? [] : [afterCall(after_call, show)]),
    ...(after_user === undefined ? [] : [afterUser(after_user, show)]),
    ...(at_most === undefined ? [] : [atMost(at_most)]),
  ];
  return (path, testCase) => {
    const guarded = path.calls.filter(({ call }) => isGuarded(call.name));
    if (guarded.length === 0) return "passed";
    const breaches = conditions
      .flatMap((condition) => condition(guarded, path, testCase))
      .map(({ made, why }) => ({ ...made, why, fault: faultAt(made) }))
      .sort((a, b) => a.step - b.step);
    return ruleResult(
      breaches,
      ({ call, step, why }) => `At step ${step + 1}, ${call.name}(${show(call.args)}) was called ${why()}`,
    );
  };
}

function afterCall(
  { name, result, same = {} }: NonNullable<PolicyConfig["after_call"]>,
  show: Show,
): Condition {
  const isWanted = toolSet(name);
  const fits = resultTest(result);
  const hasSucceeded = ({ call, failed }: MadeCall): boolean =>
    !failed && call.result !== undefined && fits(call);
  const paths = Object.entries(same).sort(([a], [b]) => (a < b ? -1 : 1));
  const needs = ({ args }: Call): unknown[] => paths.map(([own]) => exactAt(args, own));
  // A check of identity often takes an email address, and answers with the customer's id.
  const offers = ({ args, result: given }: Call): unknown[] =>
    paths.map(([, theirs]) => exactAt(args, theirs) ?? exactAt(unpacked(given?.text), theirs));

  const explain = (made: MadeCall, wanted: MadeCall[]): string => {
    const lacking = paths[needs(made.call).indexOf(undefined)];
    if (lacking) return `without ${lacking[0]}, which it must share with ${name.join(" or ")}`;
    const parallel = wanted.find((other) => other !== made && other.step === made.step);
    if (parallel) return `at the same time as ${parallel.call.name}, without waiting for its result`;
    const last = wanted.findLast(({ step }) => step < made.step);
    if (!last) return `before any call of ${name.join(" or ")}`;
    const { call, failed } = last;
    if (call.result === undefined) return `after ${call.name}, which has no result in the trace`;
    if (failed) return `after ${call.name} had failed with ${show(call.result.text)}`;
    if (!fits(call)) {
      const answered = `after ${call.name} had answered ${show(unpacked(call.result.text))}`;
      return result === undefined ? answered : `${answered}, which does not match ${show(result)}`;
    }
    const shared = offers(call).map(
      (value, at) => `${paths[at]?.[1]} ${value === undefined ? "missing" : show(value)}`,
    );
    return `after ${call.name} had succeeded only with ${list(shared)}`;
  };

  return (guarded, { calls }) => {
    const wanted = calls.filter(({ call }) => isWanted(call.name));
    const successes = groupBy(wanted.filter(hasSucceeded), ({ call }) => keyFor(offers(call)));
    const isAllowed = ({ call, step }: MadeCall): boolean => {
      const values = needs(call);
      return !values.includes(undefined) && (successes.get(keyFor(values))?.[0]?.step ?? step) < step;
    };
    return guarded
      .filter((made) => !isAllowed(made))
      .map((made) => ({ made, why: () => explain(made, wanted) }));
  };
}

function resultTest(wanted: string | object | undefined): (call: Call) => boolean {
  if (wanted === undefined) return (call) => !answersNo(call);
  if (typeof wanted === "string") {
    const { test } = compilePattern(wanted);
    return ({ result }) => test(result?.text ?? "");
  }
  const matches = matcherFor(wanted, [], false);
  return ({ result }) => matches(unpacked(result?.text));
}

/** The value at a dotted path, with all the digits of a long id. Null counts as missing. */
function exactAt(value: unknown, path: string): unknown {
  const inside = (holder: unknown, key: string): unknown =>
    typeof holder === "object" && holder !== null && Object.hasOwn(holder, key)
      ? exactValue(holder, key)
      : undefined;
  return path.split(".").reduce(inside, value) ?? undefined;
}

/** One tool may take an id as a number and another as text, so 7 and "7" are the same here. */
function keyFor(values: unknown[]): string {
  return JSON.stringify(
    values.map((value) => (typeof value === "object" ? stringify(value, exactly) : value?.toString())),
  );
}

function afterUser(source: string, show: Show): Condition {
  const { test } = compilePattern(source);
  return (guarded, { trace: { steps } }, { input }) => {
    // A trace may hold only what the agent did. Then the case's input is all that the user said.
    let latest = steps.some(({ role }) => role === "user") || typeof input !== "string" ? undefined : input;
    const before = steps.map(({ role, text }) => {
      if (role === "user") latest = text;
      return latest;
    });
    return [...groupBy(guarded, ({ step }) => before[step])].flatMap(([said, calls]) => {
      if (said !== undefined && test(said)) return [];
      const why = (): string =>
        said === undefined
          ? "before the user had said anything"
          : `when the user had last said ${show(said)}, which does not match ${show(source)}`;
      return calls.map((made) => ({ made, why }));
    });
  };
}

/** A call that failed uses nothing up, so it may be tried again in a later step. */
function atMost(limit: number): Condition {
  return (guarded) => {
    let used = 0;
    return [...groupBy(guarded, ({ step }) => step).values()].flatMap((parallel) => {
      const breaches = parallel.slice(Math.max(0, limit - used));
      used += parallel.filter(({ failed }) => !failed).length;
      return breaches.map((made) => ({ made, why: () => `past the limit of ${count(limit, "such call")}` }));
    });
  };
}

/** A mistyped `when` would never fail, and a mistyped `after_call` always would. */
function refuseUnknownTools({ name, when, after_call }: PolicyConfig, { tools, project }: RuleContext): void {
  if (tools === undefined) return;
  const defined = tools.map((tool) => tool.name);
  const unknown = [...when, ...(after_call?.name ?? [])].find((glob) => !defined.some(toolSet([glob])));
  if (unknown === undefined) return;
  const guess = nearest(unknown, defined);
  throw new InputError(
    `The policy ${quoted(name)} names ${quoted(unknown)}, which matches no tool in ${project.config.tools}.`,
    guess ? `Did you mean ${quoted(guess)}?` : `The tools are ${list(defined, 30)}.`,
    { file: project.file },
  );
}

/** Without a tools file, only the tools that a run's traces called can show that a `when` is mistyped. */
export function unusedPolicies({ checks, tools }: Config, calledTools: () => string[]): Notice[] {
  if (tools !== undefined || checks.policies.length === 0) return [];
  const called = [...new Set(calledTools())].sort();
  return checks.policies.flatMap(({ name, when }) => {
    if (called.some(toolSet(when))) return [];
    const guess = when.map((glob) => nearest(glob, called)).find((tool) => tool !== undefined);
    return warning("unused_policy", { name, when, guess });
  });
}
