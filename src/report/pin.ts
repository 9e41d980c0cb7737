import type { FailingCase, PinResult, StageOutlook } from "../domain/baseline.js";
import { percent, points } from "../text/numbers.js";
import { count, list } from "../text/phrases.js";
import { bullets, type Line, type Phrase, paragraph, type Section, verbatim } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";
import { ONE_TRIAL } from "./wording/power.js";
import { spending } from "./wording/run.js";

const NAMES_SHOWN = 40;
const DETAILS_SHOWN = 5;

function names(cases: FailingCase[], name: (each: FailingCase) => string): Phrase {
  return verbatim(list(cases.map(name), NAMES_SHOWN));
}

function flaky({ flaky: cases }: PinResult): Section[] {
  if (cases.length === 0) return [];
  const title = `${count(cases.length, "flaky case")}, with the trials passed`;
  return [
    { title, blocks: [paragraph(names(cases, ({ id, kept, trials }) => `${id} (${kept}/${trials})`))] },
  ];
}

function failing({ failing: cases }: PinResult): Section[] {
  if (cases.length === 0) return [];
  const shown = cases.slice(0, DETAILS_SHOWN).map(({ id, detail }) => [verbatim(id), ": ", verbatim(detail)]);
  const rest = cases.slice(DETAILS_SHOWN);
  return [
    {
      title: `${count(cases.length, "case fails", "cases fail")} every trial, and cannot show a regression`,
      blocks: [
        ...bullets(shown),
        ...(rest.length > 0
          ? [
              paragraph(
                "Also ",
                names(rest, ({ id }) => id),
              ),
            ]
          : []),
      ],
    },
  ];
}

function power({ outlook, trials }: PinResult): Section {
  const row = (each: StageOutlook): Line => [
    each.stage,
    String(each.trials),
    each.detectable_drop === null ? "none for sure" : points(each.detectable_drop),
    percent(Math.round(each.inconclusive_rate * 100) / 100),
  ];
  const head = ["stage", "trials", "drop blocked 4 times in 5", "unchanged agent inconclusive"];

  return {
    title: "What this set can detect",
    blocks: [
      { kind: "table", head, align: "lrrr", rows: outlook.map(row) },
      ...(trials === 1 ? [paragraph(ONE_TRIAL)] : []),
    ],
  };
}

export function renderPin(result: PinResult, style: Style): string {
  const { counts, cases, trials, tiers, judge_model, warnings } = result;
  const traces = counts.pass + counts.reject + counts.defer;
  const judge = judge_model === null ? [] : [" · judged by ", verbatim(judge_model)];
  const spend = bullets(spending(result));
  return renderOutline(
    {
      tone: "good",
      headline: `Pinned ${count(cases, "case")} × ${count(trials, "trial")} in ${result.baseline}. Commit that file.`,
      lead: [[`${counts.pass} of ${count(traces, "trace")} passed · ${tiers.join(" + ")}`, ...judge]],
      sections: [
        ...warnings.map((text): Section => ({ blocks: [{ kind: "warning", line: [text] }] })),
        power(result),
        ...flaky(result),
        ...failing(result),
        ...(spend.length > 0 ? [{ title: "Spend", blocks: spend }] : []),
      ],
    },
    style,
  );
}
