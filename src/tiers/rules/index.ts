import { isDeepStrictEqual } from "node:util";
import { CHECK_NAMES, type CheckName, type ChecksConfig, checksSchema } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import { correctedSince } from "../../domain/baseline.js";
import type { Case } from "../../domain/case.js";
import type { PathFacts } from "../../domain/metric.js";
import {
  BEHAVIOUR_CHECKS,
  type Fault,
  type Signal,
  type Signals,
  TIERS,
  type Tier,
} from "../../domain/signal.js";
import type { ToolDefinition, Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { fingerprint } from "../../text/fingerprint.js";
import { groupBy } from "../../text/keys.js";
import type { Mask } from "../../text/mask.js";
import { loadCustomChecks } from "../custom/index.js";
import { asDetail, createShow, type Evaluator, maskFault } from "../evaluator.js";
import { actionReader, changingCalls } from "./actions.js";
import { CALL_CHECKS } from "./expected-calls.js";
import { type MadeCall, type Path, pathReader } from "./path.js";
import { PATH_CHECKS } from "./path-rules.js";
import { policyRule } from "./policies.js";
import type { BuiltInCheck, OutputFormat, Rule, RuleContext, RuleFailure } from "./rule.js";
import { STATE_CHECKS } from "./state.js";
import { loadOutputFormat, TEXT_CHECKS } from "./text-rules.js";
import { readOnlyTest } from "./tool-kinds.js";
import { TOOL_CHECKS } from "./tool-rules.js";
import { unsourcedFacts } from "./unsourced.js";

export interface Rules {
  /**
   * L1, and every check that was moved to or added at another tier. The built-in ones are synchronous, and throw
   * an InputError when a call first needs a tool's schema that cannot be compiled.
   */
  evaluators: Evaluator[];
  /** Of the checks that are on, users' own too. */
  names: string[];
  /** Of users' own checks alone. */
  ownNames: string[];
  /** The checks that may give another result today than under this version of the rules. */
  correctedSince: (version: number) => string[];
  /** With its case, they include what `usual_actions` and `unsourced_facts` compare. */
  facts: (trace: Trace, testCase?: Case) => PathFacts;
  /** The successful calls that change something. */
  actions: (trace: Trace) => MadeCall[];
  fingerprint: string;
  /** Drops runs of users' checks that have not started. */
  close: () => Promise<void>;
}

export async function createRules(
  project: Project,
  tools: ToolDefinition[] | undefined,
  host: Host,
): Promise<Rules> {
  const config = project.config.checks;
  const format = await loadOutputFormat(project);
  const context = { project, config, tools, format, show: createShow(host.mask) };
  const custom = await loadCustomChecks(project, host);
  // A user's own check replaces the built-in one of its name, so a release can add checks without breaking any.
  const builtIn = [...activeChecks(context), ...policyChecks(context)].filter(
    ({ name }) => !custom.names.includes(name),
  );
  const readPath = keepingLast(pathReader(config));
  const evaluators = TIERS.flatMap((tier) => {
    const checks = builtIn.filter((check) => check.tier === tier);
    return tier === "L1" || checks.length > 0 ? [rulesEvaluator(tier, checks, readPath, host.mask)] : [];
  });
  const names = [...builtIn.map(({ name }) => name), ...custom.names];
  const compared = BEHAVIOUR_CHECKS.filter(
    (name) => config.overrides[name] !== "off" && !names.includes(name),
  );
  const isReadOnly = readOnlyTest(config, tools);
  const actions = (trace: Trace): MadeCall[] => changingCalls(readPath(trace), isReadOnly);
  const readActions = actionReader(config, host, tools);
  const facts = (trace: Trace, testCase?: Case): PathFacts => {
    const found = readPath(trace).facts;
    if (!testCase) return found;
    const { calls, state } = testCase.expect;
    if (compared.includes("usual_actions") && !calls && !state)
      found.actions = readActions(actions(trace), trace);
    if (compared.includes("unsourced_facts")) found.unsourced = unsourcedFacts(trace, testCase, tools, host);
    return found;
  };
  return {
    actions,
    evaluators: [...evaluators, ...custom.evaluators],
    names: [...names, ...compared],
    ownNames: custom.names,
    correctedSince: (version) =>
      correctedSince(version, [...config.policies.map(({ name }) => name), ...custom.names]),
    facts,
    fingerprint: checksFingerprint(config, format, custom.fingerprints),
    close: async () => custom.close(),
  };
}

/** A trace's facts and its signals are asked for one after the other, and need the same path. */
function keepingLast(read: (trace: Trace) => Path): (trace: Trace) => Path {
  let last: Path | undefined;
  return (trace) => {
    if (last?.trace !== trace) last = read(trace);
    return last;
  };
}

interface ActiveCheck {
  name: string;
  tier: Tier;
  critical: boolean;
  rule: Rule;
}

/** The type makes sure that every name in config/checks.ts has its check. */
const CHECKS: Record<CheckName, BuiltInCheck> = {
  ...TEXT_CHECKS,
  ...TOOL_CHECKS,
  ...CALL_CHECKS,
  ...STATE_CHECKS,
  ...PATH_CHECKS,
};

/** The built-in checks that a config turns on, with its overrides applied. */
function activeChecks(context: RuleContext): ActiveCheck[] {
  return CHECK_NAMES.flatMap((name) => {
    const { create, critical } = CHECKS[name];
    const rule = create(context);
    const override = context.config.overrides[name];
    if (rule === undefined || override === "off") return [];
    return [{ name, rule, tier: override?.tier ?? "L1", critical: override?.critical ?? critical }];
  });
}

function policyChecks(context: RuleContext): ActiveCheck[] {
  return context.config.policies.map((policy) => ({
    name: policy.name,
    tier: "L1",
    critical: true,
    rule: policyRule(policy, context),
  }));
}

/** Runs built-in checks of one tier. A run keeps every signal, so all passes of a check are one frozen object. */
function rulesEvaluator(
  tier: Tier,
  checks: ActiveCheck[],
  readPath: (trace: Trace) => Path,
  mask: Mask,
): Evaluator {
  const prepared = checks.map(({ name, critical, rule }) => ({
    rule,
    passed: Object.freeze({ name, tier, passed: true, score: 1, critical, detail: "" }),
  }));
  return {
    tier,
    evaluate: (trace, testCase) => {
      const path = readPath(trace);
      const finding: Signals = { status: "checked", signals: [] };
      for (const { rule, passed } of prepared) {
        const result = rule(path, testCase);
        if (result === "passed") finding.signals.push(passed);
        else if (result === "unchecked") finding.unchecked = (finding.unchecked ?? 0) + 1;
        else if (result !== "skipped") finding.signals.push(failed(passed, result, mask));
      }
      return finding;
    },
  };
}

const MOST_FAULTS = 30;

/** A fault that recurs makes way for the others, since the gate watches each forbidden item by itself. */
function firstFaults(faults: Fault[]): Fault[] {
  if (faults.length <= MOST_FAULTS) return faults;
  const alike = groupBy(faults, ({ kind, tool, path }) => JSON.stringify([kind, tool, path]));
  const firsts = [...alike.values()].flatMap((each) => each.slice(0, 1));
  const kept = new Set([...new Set([...firsts, ...faults])].slice(0, MOST_FAULTS));
  return faults.filter((fault) => kept.has(fault));
}

function failed(
  { name, tier, critical }: Signal,
  { detail, score = 0, agent, faults = [] }: RuleFailure,
  mask: Mask,
): Signal {
  const rounded = Math.floor(score * 1000) / 1000;
  const signal: Signal = {
    name,
    tier,
    passed: false,
    score: rounded,
    critical,
    detail: asDetail(detail, mask),
  };
  if (agent !== undefined) signal.agent = mask(agent);
  if (faults.length > 0) signal.faults = firstFaults(faults).map((fault) => maskFault(fault, mask));
  return signal;
}

/**
 * Identifies all that shapes a signal. Keys at their default do not count, so that a release which adds a key
 * leaves users' baselines comparable. The order of a list does not count either.
 */
function checksFingerprint(config: ChecksConfig, format: OutputFormat | undefined, custom: string[]): string {
  const defaults: Record<string, unknown> = checksSchema.parse({});
  // No pinned signal depends on these two, so turning one off needs no new pin.
  const { usual_actions, unsourced_facts, ...overrides } = config.overrides;
  const changed = Object.entries({ ...config, overrides, output_format: format, custom })
    .filter(([key, value]) => !isDeepStrictEqual(value, defaults[key]))
    .map(([key, value]) => [key, Array.isArray(value) ? [...new Set(value.map(sortable))].sort() : value]);
  return fingerprint(Object.fromEntries(changed));
}

function sortable(item: unknown): string {
  return typeof item === "string" ? item : fingerprint(item);
}
