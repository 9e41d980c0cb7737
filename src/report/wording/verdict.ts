import type { GateResult, Reason, Verdict } from "../../domain/result.js";
import { type BarChange, confirmingTrials, type RunResult } from "../../domain/run.js";
import { sum } from "../../stats/paired.js";
import { fixed, percent, points } from "../../text/numbers.js";
import { count, tierWords } from "../../text/phrases.js";
import {
  type Block,
  bullets,
  joined,
  type Line,
  type Outline,
  paragraph,
  type Section,
  type Tone,
  verbatim,
  warning,
} from "../outline.js";
import { leftOut } from "./figures.js";

type Patrol = NonNullable<GateResult["patrol"]>;

export const VERDICT_WORDS: Record<Verdict, string> = {
  pass: "Passed",
  block: "Blocked",
  inconclusive: "Inconclusive",
  error: "Error",
};

export function verdictTone({ verdict, exit_code }: GateResult, reportOnly = false): Tone {
  if (exit_code !== 0 && !reportOnly) return "bad";
  return verdict === "pass" ? "good" : "warn";
}

/** The verdict and its first reason, as plain text that may hold users' names. */
export function headline({ verdict, grounds, overridden_by }: GateResult): string {
  const word = VERDICT_WORDS[verdict] + (overridden_by === undefined ? "" : ", but overridden");
  return grounds[0] ? `${word}: ${grounds[0].message}` : word;
}

/** What the exit code means for the reader. The Action's check has the same outcome, unless it only reports. */
function consequence({ verdict, exit_code, overridden_by, stage }: RunResult, reportOnly: boolean): string {
  const [word, act] = [VERDICT_WORDS[verdict], stage === "release" ? "release" : "merge"];
  if (exit_code !== 0 && !reportOnly) return `${word}: this check failed, so do not ${act} yet`;
  if (verdict === "pass") return `${word}: this check lets you ${act}`;
  const lets = `this check still passes, so you can ${act}`;
  if (overridden_by !== undefined) return `${word}, but overridden: ${lets}`;
  return exit_code === 0 ? `${word}: ${lets}` : `${word}, but set to report only: ${lets}`;
}

/** Whether the check passed, for a verdict whose word does not say. */
export function checkOutcome({ verdict, exit_code }: GateResult, reportOnly = false): Line[] {
  if (exit_code !== 0 && reportOnly) return [["This check is set to report only, so it passes."]];
  if (verdict !== "inconclusive") return [];
  return [[exit_code === 0 ? "This check still passes." : "This check fails."]];
}

/** How sure the verdict is: why a block is not chance, or how large a drop any other verdict could have missed. */
export function certainty({
  verdict,
  grounds,
  false_pass: { missed_drop: drop, catches },
  replay,
}: GateResult & Pick<RunResult, "replay">): string[] {
  if (verdict === "block" || verdict === "error")
    return grounds.slice(0, 1).flatMap((first) => first.certainty ?? []);
  // That reason says it already.
  if (grounds[0]?.code === "drop_not_ruled_out") return [];
  if (drop === null)
    return ["There is nothing to compare with, so a drop of any size could have been missed."];
  if (drop <= 0) return ["Any drop is ruled out."];
  const size = drop >= 1 ? "any size" : `up to ${points(drop)}`;
  const share = percent(catches?.share ?? 1);
  const why = share === "100%" ? "" : `, given that this stage catches ${share} of bad conversations`;
  const missed = `drop of ${size} could have been missed${why}.`;
  const isIdentical = replay !== undefined && replay.diverged + replay.live === 0;
  return [isIdentical ? `Only the recorded model replies were tried. On others, a ${missed}` : `A ${missed}`];
}

/** Whether one may merge, why, and how sure that is. A patrol, a shard and a run of a few cases decide no merge. */
export function opening(result: RunResult, reportOnly: boolean): Pick<Outline, "tone" | "headline" | "lead"> {
  const tone = verdictTone(result, reportOnly);
  if (result.shard || result.part) return { tone, headline: headline(result), lead: [] };
  const sure = certainty(result);
  if (!result.patrol) {
    const why = result.grounds.slice(0, 1).map(({ message }) => sentence(message));
    return { tone, headline: consequence(result, reportOnly), lead: [[[...why, ...sure].join(" ")]] };
  }
  const { reject } = result.counts;
  const rejected = `${fixed(reject)} of ${count(sum(Object.values(result.counts)), "conversation")} ${reject === 1 ? "was" : "were"} rejected.`;
  return {
    tone,
    headline: headline(result),
    lead: [[[rejected, ...sure].join(" ")], ...checkOutcome(result, reportOnly)],
  };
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
  return `${fixed(cases_total)} of ${count(population, "production conversation")}`;
}

function history({ runs }: Patrol): string {
  return runs === 0 ? "no history to compare" : `against ${count(runs, "earlier run")}`;
}

/** What was run, and against what. */
export function comparisonLine(result: RunResult): Line {
  const { patrol, shard, stage, tiers, trials } = result;
  const confirming = confirmingTrials(result);
  const extra = confirming > 0 ? ` (${fixed(confirming)} confirming)` : "";
  const all = sum(Object.values(result.counts));
  const isUneven = result.rounds ? all < result.cases_used * trials : all > result.cases_total * trials;
  const depth =
    isUneven || confirming > 0 ? `in ${count(all + confirming, "trial")}` : `× ${count(trials, "trial")}`;
  const size = patrol ? sampled(result, patrol) : `${casesRun(result)} ${depth}${extra}`;
  const part = [
    ...(shard ? [[`shard ${shard.index} of ${shard.count}`]] : []),
    ...(result.merged_shards ? [[`merged from ${count(result.merged_shards, "shard")}`]] : []),
  ];
  const against = patrol ? [history(patrol)] : sides(result);
  return joined([[size], [`${tierWords(tiers)} at `, verbatim(stage)], against, ...part], " · ");
}

/** A message or a note as a sentence. A first word that is not all letters is a name, and keeps its case. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.!?。]$/u, "$&.");
}

function reasonList(reasons: Reason[], most: number): Block[] {
  const lines = reasons.slice(0, most).map(({ message }) => [sentence(message)]);
  return [...bullets(lines), ...leftOut(reasons.length, most, "reason")];
}

/** One fault often shows as a drop in several metrics, and the first one's advice covers the rest. */
function advice(reasons: Reason[], most: number): Block[] {
  const firstDrop = reasons.find(isDrop);
  const distinct = reasons.filter((each) => each.verdict !== "pass" && (!isDrop(each) || each === firstDrop));
  distinct.sort((a, b) => Number(outlastsPin(b)) - Number(outlastsPin(a)));
  const steps = [...new Set(distinct.map(({ next }) => next))].filter(Boolean).slice(0, Math.max(1, most));
  return steps.length === 1 ? [paragraph(...steps)] : bullets(steps.map((step) => [step]));
}

/** These block whatever the baseline is, so their advice comes first, and to pin is none. */
export function outlastsPin({ code }: Reason): boolean {
  return code === "never" || code === "must_pass" || code === "floor";
}

export function isDrop({ code }: Reason): boolean {
  return code === "significant_drop";
}

/** The reasons after the first. Drops are folded: the tables show them. */
export function otherReasons({ grounds }: GateResult, most: number): Section[] {
  const drops = grounds.slice(1).filter(isDrop);
  const others = grounds.slice(1).filter((each) => !isDrop(each) && each.verdict !== "pass");
  return [
    { title: "Other reasons", blocks: reasonList(others, most) },
    { title: count(drops.length, "more significant drop"), folded: true, blocks: reasonList(drops, most) },
  ];
}

/** `last` is the way to run the main cause's cases again. */
export function whatToDo({ grounds }: GateResult, most: number, last: Block[] = []): Section {
  return { title: "What to do", blocks: [...advice(grounds, most), ...last] };
}

export function warnings(sentences: string[], most: number): Section {
  const shown = sentences.slice(0, Math.max(1, most));
  const blocks = shown.map(warning);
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
    title: "This pull request changes the gate's settings",
    blocks: [...changes, ...leftOut(bar.changes.length, most, "change"), state],
  };
}

export function notes({ notes: sentences }: GateResult, most: number): Section {
  const lines = sentences.slice(0, most).map((text) => [text]);
  const blocks = [...bullets(lines), ...leftOut(sentences.length, most, "note")];
  return { title: count(sentences.length, "note"), folded: true, blocks };
}
