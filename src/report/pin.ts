import type { Outlook, PinResult, StageOutlook } from "../domain/baseline.js";
import type { Commands } from "../text/commands.js";
import { percent, points } from "../text/numbers.js";
import { count, list, tierWords } from "../text/phrases.js";
import { cut } from "../text/safe.js";
import { bullets, type Line, paragraph, type Section, verbatim, warning } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";
import { adviceSection, plantedBlocks } from "./wording/planted.js";
import { ONE_TRIAL } from "./wording/power.js";
import { firstDifference, replayLines } from "./wording/replay.js";
import { spending } from "./wording/run.js";

const NAMES_SHOWN = 40;
const LONGEST_DETAIL = 180;
const DETAILS_SHOWN = 5;

function flaky({ flaky: cases }: PinResult): Section {
  const tallies = cases.map(({ id, kept, trials }) => `${id} (${kept}/${trials})`);
  const title = `${count(cases.length, "flaky case")}, with the trials passed`;
  return { title, blocks: cases.length > 0 ? [paragraph(verbatim(list(tallies, NAMES_SHOWN)))] : [] };
}

function failing({ failing: cases }: PinResult): Section {
  const shown = cases
    .slice(0, DETAILS_SHOWN)
    .map(({ id, detail }) => [verbatim(id), ": ", verbatim(cut(detail, LONGEST_DETAIL))]);
  const rest = cases.slice(DETAILS_SHOWN).map(({ id }) => id);
  const also = rest.length > 0 ? [paragraph("Also ", verbatim(list(rest, NAMES_SHOWN)))] : [];
  const title = `${count(cases.length, "case fails", "cases fail")} every trial, and cannot show a regression`;
  return { title, blocks: [...bullets(shown), ...also] };
}

function power({ outlook, trials }: PinResult): Section {
  const detects = ({ detectable_drop: drop }: Pick<Outlook, "detectable_drop">): string =>
    drop === null ? "none for sure" : points(drop);
  const open = ({ inconclusive_rate: rate }: Pick<Outlook, "inconclusive_rate">): string =>
    percent(Math.round(rate * 100) / 100);
  const rows = outlook.map((each): Line => [each.stage, String(each.trials), detects(each), open(each)]);
  const head = ["stage", "most trials", "drop blocked 4 times in 5", "unchanged agent inconclusive"];
  const step = ({ stage, deeper, ...now }: StageOutlook): string | undefined => {
    if (!deeper || trials === 1) return trials === 1 ? ONE_TRIAL : undefined;
    const more = `\`${deeper.command}\` (${count(deeper.agent_runs, "more run")})`;
    const isFirmer = open(deeper) !== open(now) && deeper.inconclusive_rate < now.inconclusive_rate;
    if (detects(deeper) === detects(now) && !isFirmer) return `${more} would change little.`;
    return `With ${more}, these figures for ${stage} would be ${detects(deeper)} and ${open(deeper)}.`;
  };
  const advice = outlook.slice(0, 1).flatMap((each) => step(each) ?? []);
  return {
    title: "What this set can detect",
    blocks: [{ kind: "table", head, align: "lrrr", rows }, ...advice.map((text) => paragraph(text))],
  };
}

function whatWasDone(
  { did, cases_pinned, cases, trials, counts, traces_added, baseline, recordings, shard }: PinResult,
  { of, pinThisVersion, shards }: Commands,
): [done: string, next: string] {
  const isEven = counts.pass + counts.defer + counts.reject === cases * trials;
  const size = `${count(cases, "case")} × ${isEven ? "" : "up to "}${count(trials, "trial")}`;
  const commit = `Commit that file${recordings ? `, and the folder ${recordings}` : ""}.`;
  if (did === "shard")
    return [
      `Pinned shard ${shard?.index} of ${shard?.count}, ${size}, in ${baseline}.`,
      `Once the folders of all the shards are side by side, run \`${of("pin", "--merge", shards)}\`.`,
    ];
  if (cases_pinned === 0)
    return [
      `No case is new, so ${baseline} is as it was.`,
      `To pin a case again, run \`${pinThisVersion("--case", "ID")}\`.`,
    ];
  const done: Record<typeof did, string> = {
    all: `Pinned ${size} in ${baseline}.`,
    merge: `United the shards: ${size} in ${baseline}.`,
    cases: `Pinned ${count(cases_pinned, "case")} in ${baseline}, which now has ${size}.`,
    trials: `Added ${count(traces_added, "trial")} to ${baseline}, which now has ${size}.`,
    rescore: `Evaluated the pinned conversations again, and ran no agent: ${size} in ${baseline}.`,
  };
  return [done[did], commit];
}

export function renderPin(result: PinResult, style: Style, commands: Commands): string {
  const { counts, tiers, judge_model, weaker } = result;
  const warnings = result.warnings.slice(weaker.length);
  const [pinned, next] = whatWasDone(result, commands);
  const traces = counts.pass + counts.reject + counts.defer;
  const judge = judge_model === null ? [] : [" · judged by ", verbatim(judge_model)];
  return renderOutline(
    {
      tone: weaker.length > 0 ? "warn" : "good",
      headline: weaker[0] ?? `${pinned} ${next}`,
      lead: [
        ...weaker.slice(1).map((text) => [text]),
        ...(weaker.length > 0 ? [[pinned]] : []),
        [`${counts.pass} of ${count(traces, "conversation")} passed · ${tierWords(tiers)}`, ...judge],
        ...replayLines(result),
      ],
      sections: [
        ...warnings.map((text): Section => ({ blocks: [warning(text)] })),
        failing(result),
        ...firstDifference(result),
        ...(result.outlook.length > 0 ? [power(result)] : []),
        ...(result.planted ? [{ title: "What the checks catch", blocks: plantedBlocks(result) }] : []),
        ...adviceSection(result.advice),
        flaky(result),
        { title: "Spend", blocks: bullets(spending(result)) },
      ],
    },
    style,
  );
}
