import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CHECK_NAMES, type CheckName, type ChecksConfig, checksSchema } from "../../config/checks.js";
import type { Project } from "../../config/load.js";
import type { PathFacts } from "../../domain/metric.js";
import { type Signal, type Signals, TIERS, type Tier } from "../../domain/signal.js";
import type { ToolDefinition, Trace } from "../../domain/trace.js";
import type { Host } from "../../io/host.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Mask } from "../../text/mask.js";
import { loadCustomChecks } from "../custom/index.js";
import { asDetail, createShow, type Evaluator, type Show } from "../evaluator.js";
import { expectedCalls } from "./expected-calls.js";
import { type Path, pathReader } from "./path.js";
import { budget, repeatedCalls, toolErrors } from "./path-rules.js";
import type { Rule, RuleFailure } from "./rule.js";
import {
  answerLength,
  forbiddenText,
  hasOutput,
  loadOutputFormat,
  type OutputFormat,
  outputFormat,
  requiredFacts,
} from "./text-rules.js";
import { allowedTools, forbiddenTools, knownTools, toolboxes, validArguments } from "./tool-rules.js";

export interface Rules {
  /**
   * L1, and every check that was moved to or added at another tier. The built-in ones are synchronous, and throw
   * an InputError when a call first needs a tool's schema that cannot be compiled.
   */
  evaluators: Evaluator[];
  facts: (trace: Trace) => PathFacts;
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
  const builtIn = builtInChecks(project, { tools, format }, createShow(host.mask));
  const custom = await loadCustomChecks(project, host);
  const pathOf = keepingLast(pathReader(config));
  const evaluators = TIERS.flatMap((tier) => {
    const checks = builtIn.filter((check) => check.tier === tier);
    return tier === "L1" || checks.length > 0 ? [rulesEvaluator(tier, checks, pathOf, host.mask)] : [];
  });
  return {
    evaluators: [...evaluators, ...custom.evaluators],
    facts: (trace) => pathOf(trace).facts,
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

export interface BuiltInCheck {
  name: CheckName;
  tier: Tier;
  critical: boolean;
  rule: Rule;
}

export interface Declared {
  tools: ToolDefinition[] | undefined;
  format: OutputFormat | undefined;
}

/** The built-in checks that a config turns on, with its overrides applied. */
export function builtInChecks(project: Project, declared: Declared, show: Show): BuiltInCheck[] {
  const defaults = catalogue(project, declared, show);
  return CHECK_NAMES.flatMap((name) => {
    const { rule, critical } = defaults[name];
    const override = project.config.checks.overrides[name];
    if (rule === undefined || override === "off") return [];
    return [{ name, rule, tier: override?.tier ?? "L1", critical: override?.critical ?? critical }];
  });
}

function catalogue(
  project: Project,
  { tools, format }: Declared,
  show: Show,
): Record<CheckName, { critical: boolean; rule: Rule | undefined }> {
  const { checks, tools: toolsFile } = project.config;
  const toolboxOf = toolboxes(tools, toolsFile ? { file: resolve(project.dir, toolsFile) } : undefined);
  return {
    has_output: { critical: true, rule: hasOutput },
    output_format: { critical: true, rule: format && outputFormat(format, project, show) },
    known_tools: { critical: true, rule: knownTools(toolboxOf, show) },
    valid_arguments: { critical: true, rule: validArguments(toolboxOf, show) },
    forbidden_tools: { critical: true, rule: forbiddenTools(checks, show) },
    forbidden_text: { critical: true, rule: forbiddenText(checks, show) },
    allowed_tools: { critical: true, rule: allowedTools(checks) },
    expected_calls: { critical: true, rule: expectedCalls(checks, show) },
    required_facts: { critical: true, rule: requiredFacts(show) },
    length: { critical: false, rule: answerLength(checks) },
    repeated_calls: { critical: false, rule: repeatedCalls(checks, show) },
    tool_errors: { critical: false, rule: toolErrors(checks, show) },
    turn_budget: { critical: false, rule: budget("turns", checks) },
    call_budget: { critical: false, rule: budget("tool_calls", checks) },
    token_budget: { critical: false, rule: budget("tokens", checks) },
    cost_budget: { critical: false, rule: budget("cost", checks) },
    time_budget: { critical: false, rule: budget("seconds", checks) },
  };
}

/** Runs built-in checks of one tier. A run keeps every signal, so all passes of a check are one frozen object. */
export function rulesEvaluator(
  tier: Tier,
  checks: BuiltInCheck[],
  pathOf: (trace: Trace) => Path,
  mask: Mask,
): Evaluator {
  const prepared = checks.map(({ name, critical, rule }) => ({
    rule,
    passed: Object.freeze({ name, tier, passed: true, score: 1, critical, detail: "" }),
  }));
  return {
    tier,
    evaluate: (trace, testCase) => {
      const path = pathOf(trace);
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

function failed(
  { name, tier, critical }: Signal,
  { detail, score = 0, agent }: RuleFailure,
  mask: Mask,
): Signal {
  const rounded = Math.floor(score * 1000) / 1000;
  const signal = { name, tier, passed: false, score: rounded, critical, detail: asDetail(detail, mask) };
  return agent === undefined ? signal : { ...signal, agent: mask(agent) };
}

/**
 * Identifies all that shapes a signal. Keys at their default do not count, so that a release which adds a key
 * leaves users' baselines comparable. Nor does the order of a list: each is a set.
 */
export function checksFingerprint(
  config: ChecksConfig,
  format: OutputFormat | undefined,
  custom: string[],
): string {
  const defaults: Record<string, unknown> = checksSchema.parse({});
  const changed = Object.entries({ ...config, output_format: format, custom })
    .filter(([key, value]) => !isDeepStrictEqual(value, defaults[key]))
    .map(([key, value]) => [key, Array.isArray(value) ? [...new Set(value)].sort() : value]);
  return fingerprint(Object.fromEntries(changed));
}
