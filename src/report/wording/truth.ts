// What a run says of labels and outcomes that it could not use.

import type { Reason } from "../../domain/result.js";
import { count, named } from "../../text/phrases.js";

/** Traces that their label or outcome fails, in cases whose other trials have none. Patrol has no `pin` to advise. */
export interface KnownBad {
  bad: number;
  traces: number;
  cases: string[];
  pin: string | undefined;
}

function failed({ bad, traces }: KnownBad): string {
  return `a label or an outcome fails ${bad} of ${count(traces, "conversation")}`;
}

const UNCOMPARED = "which could not be compared, since the baseline lacks that truth";

function toCompare({ pin }: KnownBad): string {
  return pin ? ` To compare them, run \`${pin}\` on a version that you trust.` : "";
}

export function knownBadRun(found: KnownBad): Reason {
  const next = "Read why they failed. An agent that is known to fail this often passes against no baseline.";
  return { verdict: "block", code: "known_bad", message: failed(found), next, cases: found.cases };
}

export function knownBadUncompared(found: KnownBad): Reason {
  return {
    verdict: "inconclusive",
    code: "known_bad_uncompared",
    message: `${failed(found)}, ${UNCOMPARED}`,
    next: `Read why they failed.${toCompare(found)}`,
    cases: found.cases,
  };
}

export function knownBadWarning(found: KnownBad): string {
  return `In ${named(found.cases)}, ${failed(found)}, ${UNCOMPARED}.${toCompare(found)}`;
}

/** `cases` has the case of each label. */
function matchNothing(cases: string[]): string {
  const labels = count(cases.length, "label matches", "labels match");
  return `${labels} no conversation of this run, in ${named([...new Set(cases)])}`;
}

export function lostLabels(cases: string[], reattach: string): string[] {
  if (cases.length === 0) return [];
  return [
    `${matchNothing(cases)}. If those traces were not recorded again, Tiergate now reads them differently: attach the labels again with \`${reattach}\`. Otherwise label the new ones, or delete the old lines.`,
  ];
}

export function unmatchedLabels(cases: string[]): string[] {
  return cases.length === 0
    ? []
    : [`${matchNothing(cases)}. A label counts only for the very same conversation.`];
}
