import type { Case } from "../domain/case.js";
import { count, list } from "../text/phrases.js";
import { quarantineOf, type Setup } from "./setup.js";

function expectsNothing({ expect: { calls, contains, forbidden_text, forbidden_tools } }: Case): boolean {
  return calls === undefined && !contains?.length && !forbidden_text?.length && !forbidden_tools?.length;
}

/** With only the built-in rules, any answer at all passes a case that expects nothing. A green check must say so. */
export function uncheckedCases({ project, instruments }: Setup, cases: Case[]): string[] {
  const { custom, output_format } = project.config.checks;
  if (instruments.tiers.length > 1 || custom.length > 0 || output_format !== undefined) return [];
  const weak = cases.filter(expectsNothing);
  if (weak.length === 0) return [];
  const reference = weak.some(({ expect }) => expect.answer !== undefined)
    ? " Only L3 reads `expect.answer`."
    : "";
  return [
    `Any answer passes ${weak.length} of ${count(cases.length, "case")}: ${list(weak.map(({ id }) => id))}. Give each \`expect.contains\` or \`expect.calls\`, or add a judge.${reference}`,
  ];
}

export function endedQuarantines({ host }: Setup, cases: Case[]): string[] {
  const over = cases.filter((each) => each.quarantine && !quarantineOf(each, host.now()));
  if (over.length === 0) return [];
  return [
    `The quarantine of ${list(over.map(({ id }) => id))} has ended, so the gate counts ${over.length === 1 ? "it" : "them"} again. Remove \`quarantine\` there, or give it a later date.`,
  ];
}
