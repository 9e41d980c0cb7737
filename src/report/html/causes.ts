import type { Cause } from "../../domain/result.js";
import type { RunRecord } from "../../domain/run.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { leftOut } from "../wording/figures.js";
import { causeDiffBlocks, mainCause, mainTitle, otherTitle, runAgain } from "../wording/main-cause.js";
import { sentence } from "../wording/verdict.js";
import { blockHtml, type Content, caseAnchor, html, lineHtml, type Markup } from "./markup.js";
import { quotedStep, skippedAnchor, trialAnchor } from "./trace.js";

export const MOST_CAUSES = 10;
const MOST_LINKS = 12;
const LONGEST_NAME = 200;
const LONGEST_FINDING = 400;

/** Whether the page has an element with this id. It may have had no room for a case or a conversation. */
type HasAnchor = (id: string) => boolean;

/** A link for each of the first cases that the page lists. */
export function caseLinks(ids: string[], has: HasAnchor): Markup[] {
  const listed = ids.slice(0, MOST_LINKS).filter((id) => has(caseAnchor(id)));
  return listed.map((id) => html`<a href="#${caseAnchor(id)}">${cut(id, LONGEST_NAME)}</a> `);
}

/** The best place in the example to lead to, with the link's words. A judge's finding leads to the step that it quotes. */
function examplePlace(
  { example, check }: Cause,
  record: RunRecord,
  has: HasAnchor,
): [id: string, words: string] | undefined {
  const isExample = ({ case_id, trial }: { case_id: string; trial: number }): boolean =>
    case_id === example.case_id && trial === example.trial;
  const transcript = record.transcripts.find(isExample);
  const trace = transcript && record.decisions.find(isExample);
  const step = example.step ?? (trace && quotedStep(trace, transcript, check));
  const skipped =
    trace &&
    skippedAnchor(
      transcript,
      trace.signals.filter(({ name }) => name === check),
    );
  const places: [string, string][] = [
    [step === undefined ? "" : `${trialAnchor(example)}/${step + 1}`, "See the faulty step"],
    [skipped ?? "", "See the missing call"],
    [trialAnchor(example), "See the case"],
  ];
  return places.find(([id]) => has(id));
}

function exampleHtml(cause: Cause, record: RunRecord, has: HasAnchor): Markup {
  const { case_id, step, finding } = cause.example;
  const place = examplePlace(cause, record, has);
  const name = [cut(case_id, LONGEST_NAME), step !== undefined && `, step ${step + 1}`];
  const link = place && html` <a class="go" href="#${place[0]}">${place[1]}</a>`;
  const said = cut(finding.trim().split("\n")[0] ?? "", LONGEST_FINDING);
  return html`<p class="example"><span>For example, <strong>${name}</strong>${said && `: ${said}`}</span>${link}</p>`;
}

function causeHtml(cause: Cause, record: RunRecord, has: HasAnchor): Markup {
  const at = record.result.causes.indexOf(cause);
  const { summary, cases } = cause;
  return html`<div class="cause"><h3>${lineHtml([sentence(summary)])}</h3>${exampleHtml(cause, record, has)}
${causeDiffBlocks(cause).map(blockHtml)}
<p class="shortcuts">${cases.length > 1 && at < MOST_CAUSES && html`<a href="#cases?cause=${at + 1}"><strong>List these ${count(cases.length, "case")}</strong></a> `}${caseLinks(cases, has)}</p>
${runAgain(cause).map(blockHtml)}</div>`;
}

/** The main cause in the open, and the others in a fold. */
export function causesHtml(record: RunRecord, has: HasAnchor): Content {
  const { result } = record;
  const main = mainCause(result);
  const others = result.causes.filter((cause) => cause !== main);
  const shown = others.slice(0, MOST_CAUSES - 1).map((cause) => causeHtml(cause, record, has));
  const rest = leftOut(others.length, shown.length, "cause").map(blockHtml);
  return [
    main && html`<h2>${mainTitle(result, main)}</h2>${causeHtml(main, record, has)}`,
    others.length > 0 &&
      html`<details class="causes"><summary>${otherTitle(others, main !== undefined)}</summary>${shown}${rest}</details>`,
  ];
}
