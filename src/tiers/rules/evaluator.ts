import type { Signal, Signals, Tier } from "../../domain/signal.js";
import type { Trace } from "../../domain/trace.js";
import type { Mask } from "../../text/mask.js";
import { asDetail } from "../detail.js";
import type { Evaluator } from "../evaluator.js";
import type { BuiltInCheck } from "./catalogue.js";
import type { Path } from "./path.js";
import type { RuleFailure } from "./rule.js";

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
