import type { GateResult, Reason, Verdict } from "../../gate/result.js";
import type { BarChange, RunResult } from "../../record/record.js";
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
import { fixed, leftOut } from "./figures.js";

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

/** What was run, and against what. */
export function comparisonLine(result: RunResult): Line {
  const { shard, stage, tiers, trials } = result;
  const size = `${casesRun(result)} × ${count(trials, "trial")}`;
  const part = shard ? [[`shard ${shard.index} of ${shard.count}`]] : [];
  return joined([[size], [`${tiers.join(" + ")} at `, verbatim(stage)], sides(result), ...part], " · ");
}

export function sentence(message: string): string {
  // A first word with anything but letters in it is a name, whose case matters.
  return `${message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}.`;
}

function otherGrounds(grounds: Reason[], most: number): Block[] {
  const lines = grounds.slice(0, most).map((ground) => [sentence(ground.message)]);
  return [...bullets(lines), ...leftOut(grounds.length, most, "reason")];
}

/** The grounds that the headline had no room for, and what to do about them all. */
export function nextSteps({ verdict, grounds }: GateResult, most: number): Section[] {
  const others = otherGrounds(grounds.slice(1), most);
  const steps = [...new Set(grounds.filter((ground) => ground.verdict !== "pass").map(({ next }) => next))];
  const lines = steps
    .filter(Boolean)
    .slice(0, Math.max(1, most))
    .map((step) => [step]);
  const todo = lines.length === 1 ? [paragraph(...lines.flat())] : bullets(lines);
  return [
    { title: "Other reasons", blocks: others },
    { title: verdict === "pass" ? "Worth a look" : "What to do next", blocks: todo },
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

export function movedBar(bar: BarChange | undefined, most: number): Section {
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

export function notes(sentences: string[], most: number): Section {
  const lines = sentences.slice(0, most).map((text) => [text]);
  return { title: "Notes", blocks: [...bullets(lines), ...leftOut(sentences.length, most, "note")] };
}
