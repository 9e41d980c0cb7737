import type { GateResult, Reason, Verdict } from "../../domain/result.js";
import type { BarChange, RunResult } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import {
  type Block,
  bullets,
  joined,
  type Line,
  paragraph,
  type Section,
  type Tone,
  verbatim,
} from "../outline.js";
import { leftOut } from "./figures.js";

type Patrol = NonNullable<GateResult["patrol"]>;

export const VERDICT_WORDS: Record<Verdict, string> = {
  pass: "Passed",
  block: "Blocked",
  inconclusive: "Inconclusive",
  error: "Error",
};

export function verdictTone({ verdict, exit_code }: GateResult): Tone {
  if (exit_code !== 0) return "bad";
  return verdict === "pass" ? "good" : "warn";
}

/** The verdict and its first ground, as plain text that may hold users' names. */
export function headline({ verdict, grounds, overridden_by }: GateResult): string {
  const word = VERDICT_WORDS[verdict] + (overridden_by === undefined ? "" : ", but overridden");
  return grounds[0] ? `${word}: ${grounds[0].message}` : word;
}

export function casesRun({ cases_used, cases_total, stopped_early }: GateResult): string {
  if (!stopped_early) return count(cases_total, "case");
  return `Stopped early after ${fixed(cases_used)} of ${count(cases_total, "case")}`;
}

/** A full commit hash is shortened as git does it. */
export function shortVersion(version: string): string {
  return version.replace(/^([0-9a-f]{7})[0-9a-f]{33}\b/, "$1");
}

function sides({ provenance: { agent_version, baseline } }: RunResult): Line {
  const agent = agent_version === null ? "this run" : verbatim(shortVersion(agent_version));
  if (baseline === null) return agent_version === null ? ["no baseline"] : [agent, " with no baseline"];
  const pinned = baseline.agent_version;
  const name = pinned === null ? ["the baseline"] : ["baseline ", verbatim(shortVersion(pinned))];
  return [agent, " against ", ...name, ` (${count(baseline.trials, "trial")})`];
}

function sampled({ cases_total }: GateResult, { population }: Patrol): string {
  return `${fixed(cases_total)} of ${count(population, "production trace")}`;
}

function history({ runs }: Patrol): string {
  return runs === 0 ? "no history to compare" : `against ${count(runs, "earlier run")}`;
}

/** What was run, and against what. */
export function comparisonLine(result: RunResult): Line {
  const { patrol, shard, stage, tiers, trials } = result;
  const size = patrol ? sampled(result, patrol) : `${casesRun(result)} × ${count(trials, "trial")}`;
  const part = shard ? [[`shard ${shard.index} of ${shard.count}`]] : [];
  const against = patrol ? [history(patrol)] : sides(result);
  return joined([[size], [`${tiers.join(" + ")} at `, verbatim(stage)], against, ...part], " · ");
}

/** A message or a note as a sentence. A first word that is not all letters is a name, and keeps its case. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.!?。]$/u, "$&.");
}

function groundList(grounds: Reason[], most: number): Block[] {
  const lines = grounds.slice(0, most).map((ground) => [sentence(ground.message)]);
  return [...bullets(lines), ...leftOut(grounds.length, most, "reason")];
}

/** One fault often shows as a drop in several metrics, and the first one's advice covers the rest. */
function advice(grounds: Reason[], most: number): Block[] {
  const firstDrop = grounds.find(isDrop);
  const distinct = grounds.filter(
    (ground) => ground.verdict !== "pass" && (!isDrop(ground) || ground === firstDrop),
  );
  const steps = [...new Set(distinct.map(({ next }) => next))].filter(Boolean).slice(0, Math.max(1, most));
  return steps.length === 1 ? [paragraph(...steps)] : bullets(steps.map((step) => [step]));
}

export function isDrop({ code }: Reason): boolean {
  return code === "significant_drop";
}

/** The grounds that the headline had no room for, and what to do. Drops are folded: the tables show them. */
export function nextSteps({ verdict, grounds }: GateResult, most: number): Section[] {
  const others = grounds.slice(1);
  const drops = others.filter(isDrop);
  return [
    {
      title: "Other reasons",
      blocks: groundList(
        others.filter((ground) => !isDrop(ground)),
        most,
      ),
    },
    { title: verdict === "pass" ? "Worth a look" : "What to do next", blocks: advice(grounds, most) },
    { title: count(drops.length, "more significant drop"), folded: true, blocks: groundList(drops, most) },
  ];
}

export function warnings(sentences: string[], most: number): Section {
  const shown = sentences.slice(0, Math.max(1, most));
  const blocks = shown.map((text): Block => ({ kind: "warning", line: [text] }));
  return { blocks: [...blocks, ...leftOut(sentences.length, shown.length, "warning")] };
}

export function override({ overridden_by }: GateResult): Section {
  if (overridden_by === undefined) return { blocks: [] };
  const line = ["The label ", verbatim(overridden_by), " let this run through. Without it, the check fails."];
  return { blocks: [{ kind: "warning", line }] };
}

export function changedSettings(bar: BarChange | undefined, most: number): Section {
  if (!bar || bar.changes.length === 0) return { blocks: [] };
  const label = verbatim(bar.label);
  const state = bar.approved
    ? paragraph("Approved by the label ", label, ", so this pull request's own baseline and config apply.")
    : paragraph("Not approved. The check stays red until the pull request has the label ", label, ".");
  const changes = bullets(bar.changes.slice(0, most).map((text) => [text]));
  return {
    title: "This pull request moves the bar",
    blocks: [...changes, ...leftOut(bar.changes.length, most, "change"), state],
  };
}

/** A block has more pressing things to say, so its notes are folded. */
export function notes({ notes: sentences, verdict }: GateResult, most: number): Section {
  const lines = sentences.slice(0, most).map((text) => [text]);
  const blocks = [...bullets(lines), ...leftOut(sentences.length, most, "note")];
  return { title: "Notes", folded: verdict === "block", blocks };
}
