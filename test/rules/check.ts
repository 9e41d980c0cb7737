import { createRules } from "../../src/tiers/rules/index.js";
import { testCase, trace } from "../support/builders.js";
import { host, project } from "../support/workspace.js";

/** Runs L1 on steps. `signal` finds one by name. */
export async function check(steps, { checks = {}, expect = {}, tools, env, more, dir, input } = {}) {
  const rules = await createRules(project({ checks }, dir), tools, host({ env }));
  const subject = trace(steps, more);
  const finding = rules.evaluators[0].evaluate(subject, testCase({ expect, ...(input && { input }) }));
  const signal = (name) => finding.signals.find((each) => each.name === name);
  return { ...finding, signal, facts: rules.facts(subject), rules };
}
