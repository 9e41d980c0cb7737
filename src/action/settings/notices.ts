import type { Config } from "../../config/schema.js";
import type { Baseline } from "../../domain/baseline.js";
import { fingerprint } from "../../text/fingerprint.js";
import { count } from "../../text/phrases.js";
import type { Bar } from "./bar.js";
import { namedCases, rejections } from "./baseline.js";
import { isFree } from "./directions.js";
import { describeEdit } from "./values.js";

/** These cannot put another agent in the place of the one that was pinned. */
const INCIDENTAL = ["version", "concurrency", "timeout", "retries"];

/** What needs no approval, and still changes what a green check means. */
export function barNotices(before: Bar, after: Bar): string[] {
  return [...agentNotices(before.config, after.config), ...pinNotices(before.baseline, after.baseline)];
}

function agentNotices({ agent: before }: Config, { agent: after }: Config): string[] {
  const keys = Object.keys({ ...before, ...after }) as (keyof Config["agent"])[];
  const edits = keys
    .filter((key) => !INCIDENTAL.includes(key) && fingerprint(before[key]) !== fingerprint(after[key]))
    .filter((key) => isFree(["agent", key], before[key], after[key]))
    .map((key) => `\`agent.${key}\` ${describeEdit(before[key], after[key])}`);
  return edits.length > 0 ? [`This pull request changes how the agent is run: ${edits.join("; ")}.`] : [];
}

function pinNotices(before: Bar["baseline"], after: Bar["baseline"]): string[] {
  if (typeof after === "string" || before === "unreadable") return [];
  if (before !== "missing") return failingPins(before, after);
  return [
    "The base has no baseline, so this pull request's own first one is used: the agent is compared with itself.",
  ];
}

function failingPins(before: Baseline, { header, cases }: Baseline): string[] {
  const added = new Map([...cases].filter(([id]) => !before.cases.has(id)));
  const failing = [...rejections({ header, cases: added })]
    .filter(([, trials]) => trials.every(Boolean))
    .map(([id]) => id);
  if (failing.length === 0) return [];
  const pinned = count(failing.length, "new case that fails", "new cases that fail");
  return [`This pull request pins ${pinned} every trial, and so cannot show a drop: ${namedCases(failing)}.`];
}
