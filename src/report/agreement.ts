import type { Agreement, AgreeResult, RatingPair } from "../domain/agree.js";
import type { Standing } from "../domain/run.js";
import { fixed, percent } from "../text/numbers.js";
import { count } from "../text/phrases.js";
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
  if (row.reading === null) return "no standing";
  if (row.constant.length > 0) return `${row.constant.join("").toUpperCase()} never varies`;
  return { tone: STANDINGS[row.reading].tone, text: STANDINGS[row.reading].word };
}

function kappaTable({ dimensions, pass }: AgreeResult): Block {
  const rows = (
    pass && !dimensions.some(({ name }) => name === pass.name) ? [...dimensions, pass] : dimensions
  ).map((row) => [
    row.name,
    row.kappa === null ? "–" : fixed(row.kappa, 3),
    row.interval ? `${fixed(row.interval.low, 2)} to ${fixed(row.interval.high, 2)}` : "–",
    fixed(row.items),
    percent(row.agreement),
    row.name === pass?.name ? "–" : percent(row.within_one),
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
