import { type Agreement, type AgreeResult, FEWEST_FOR_STANDING, type RatingPair } from "../domain/agree.js";
import type { Standing } from "../domain/run.js";
import { fixed, percent } from "../text/numbers.js";
import { count, list } from "../text/phrases.js";
import { type Block, type Phrase, paragraph, type Section, type Tone, table, warning } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";

const STANDINGS: Record<Standing, { tone: Tone; word: string; next: string }> = {
  trusted: { tone: "good", word: "trusted", next: "Check again when the agent or its tasks change." },
  needs_work: {
    tone: "warn",
    word: "anchors need work",
    next: "Read the disagreements, and reword the anchors that the two sides read differently.",
  },
  unusable: {
    tone: "bad",
    word: "unusable",
    next: "A judge with this standing is only advisory. Fix the anchors or use a stronger model, then measure again.",
  },
};

/** Each of these follows "No standing: ". */
export const NO_STANDING = {
  noDimension: "no dimension was rated on both sides",
  notRated: (name: string) => `${name} can veto a trace, and was not rated on both sides`,
  tooFew: ({ name, items, cases }: Agreement) =>
    `it takes ${FEWEST_FOR_STANDING.items} items from ${FEWEST_FOR_STANDING.cases} cases, and ${name} has ${items} from ${cases}`,
  neverVaries: (name: string) =>
    `every item got the same rating on ${name}, so it takes better and worse traces to tell`,
};

export const NOT_RECORDED = {
  notWanted: "You asked for no record.",
  noStanding: "There is no standing to record.",
  otherJudge: "These ratings are by another judge or rubric than the config has now.",
};

export const AGREE_WARNINGS = {
  otherRubric: (labels: number) =>
    `The ratings of ${count(labels, "label")} are left out: they were given under another rubric.`,
  oneSided: (names: string[]) => `Only one side has ratings on ${list(names)}.`,
  wideInterval: (name: string) =>
    `The interval on ${name} reaches into another standing. More items would settle it.`,
  notBlind: (labels: number, all: number) =>
    `The judge's scores were in view for ${labels} of ${count(all, "label")}, which inflates agreement. Review blind, and use --blind.`,
  unevenSample:
    "The labelled traces were not all picked with one probability. Kappa is of these traces, and may differ on typical ones.",
};

function headline({ standing, judge }: AgreeResult): string {
  if (standing.state === "undetermined") return `No standing: ${standing.why}`;
  const subject = judge ? `Judge ${judge.model}` : "Standing";
  return `${subject}: ${STANDINGS[standing.state].word} (kappa ${fixed(standing.kappa, 3)} on ${standing.dimension})`;
}

function leadLine({ a, b, items, unmatched }: AgreeResult): string {
  const apart =
    unmatched.a + unmatched.b > 0
      ? ` Left out: ${fixed(unmatched.a)} only in A, and ${fixed(unmatched.b)} only in B.`
      : "";
  return `A is ${a.name}, and B is ${b.name}: ${count(items, "item")} in common.${apart}`;
}

function reading(row: Agreement): Phrase {
  if (row.kappa === null) return "no variation";
  if (row.reading === null) return "too few items";
  if (row.constant.length > 0) return `${row.constant.join("").toUpperCase()} never varies`;
  return { tone: STANDINGS[row.reading].tone, text: STANDINGS[row.reading].word };
}

function kappaTable({ dimensions, pass }: AgreeResult): Block {
  const rows = (pass && !dimensions.includes(pass) ? [...dimensions, pass] : dimensions).map((row) => [
    row.name,
    row.kappa === null ? "–" : fixed(row.kappa, 3),
    row.interval ? `${fixed(row.interval.low, 2)} to ${fixed(row.interval.high, 2)}` : "–",
    fixed(row.items),
    percent(row.agreement),
    row === pass ? "–" : percent(row.within_one),
    fixed(row.bias, 2),
    reading(row),
  ]);
  const head = ["dimension", "kappa", "95% interval", "items", "same", "within 1", "A − B", ""];
  return table(head, "lrrrrrrl", rows);
}

function worstSection(worst: RatingPair[]): Section[] {
  if (worst.length === 0) return [];
  const rows = worst.map(({ case_id, trial, dimension, a, b }) => {
    const shown = (rating: number): string =>
      dimension === "pass" ? (rating ? "pass" : "fail") : String(rating);
    return [trial === undefined ? case_id : `${case_id}, trial ${trial}`, dimension, shown(a), shown(b)];
  });
  return [{ title: "Worst disagreements", blocks: [table(["case", "dimension", "A", "B"], "llrr", rows)] }];
}

function savedLine({ saved }: AgreeResult): string {
  if (!saved) return "No standing was recorded: that takes a judged run and people's ratings, or --record.";
  return saved.state === "written"
    ? `Wrote ${saved.file}. Commit it: every judged run shows this standing.`
    : `Did not write ${saved.file}. ${saved.why}`;
}

export function renderAgreement(result: AgreeResult, style: Style): string {
  const { standing, warnings } = result;
  const words = standing.state === "undetermined" ? undefined : STANDINGS[standing.state];
  const sections: Section[] = [
    { blocks: [kappaTable(result), ...warnings.map(warning)] },
    ...worstSection(result.worst),
    { blocks: [...(words ? [paragraph(words.next)] : []), paragraph(savedLine(result))] },
  ];
  const tone = words?.tone ?? "warn";
  return renderOutline({ tone, headline: headline(result), lead: [[leadLine(result)]], sections }, style);
}
