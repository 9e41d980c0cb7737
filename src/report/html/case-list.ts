import type { DecidedTrace } from "../../cascade/decision.js";
import type { RunRecord, Transcript } from "../../record/record.js";
import { cut } from "../../text/cut.js";
import { count } from "../../text/phrases.js";
import { textOf } from "../outline.js";
import { KIND_MEANINGS, tallies } from "../wording/cases.js";
import { fixed } from "../wording/figures.js";
import { findings } from "../wording/findings.js";
import { aside, toned } from "./blocks.js";
import { type CaseRow, caseRows, isFailed, STATUS_TONES } from "./case-rows.js";
import { type Content, html, type Markup } from "./markup.js";
import { evidenceHtml, traceHtml } from "./trace.js";

const MB = 1_000_000;

/** With the rest of the page, whose tables are all capped, these keep the file under 10 MB. */
export const PAGE_CAPS = { cases: 1000, trials: 12, caseBytes: 7 * MB, transcriptBytes: 4 * MB };

const LONGEST_NAME = 200;
const LONGEST_GIST = 240;

/** Hands out transcripts until the first that would pass the cap, so that none is made only to be dropped. */
class Evidence {
  shown = 0;
  private room = PAGE_CAPS.transcriptBytes;
  private readonly transcripts: Map<string, Transcript>;

  constructor(transcripts: Transcript[]) {
    this.transcripts = new Map(transcripts.map((one) => [`${one.trial} ${one.case_id}`, one]));
  }

  of(trace: DecidedTrace): Content {
    const transcript = this.transcripts.get(`${trace.trial} ${trace.case_id}`);
    if (transcript && this.room > 0) {
      const evidence = evidenceHtml(trace, transcript);
      this.room -= Buffer.byteLength(evidence.source);
      if (this.room >= 0) {
        this.shown += 1;
        return evidence;
      }
    }
    return isFailed(trace) && aside("This page had no room for the transcript.");
  }
}

function gist({ change, traces }: CaseRow): string {
  const failed = traces.find(isFailed);
  const text = failed
    ? (findings(failed)[0] ?? []).map((span) => cut(textOf(span), LONGEST_GIST)).join("")
    : change?.note;
  return cut(text ?? "", LONGEST_GIST);
}

function caseHtml(row: CaseRow, evidence: Evidence): Markup {
  const { id, scenario = "", status, change, traces } = row;
  const trials = [...traces.filter(isFailed), ...traces.filter((trace) => !isFailed(trace))].slice(
    0,
    PAGE_CAPS.trials,
  );
  const name = cut(scenario, LONGEST_NAME);
  const tally = change ? tallies(change) : count(traces.length, "trial");
  const summary = html`<summary>${toned(STATUS_TONES[status], status)} <code>${cut(id, LONGEST_NAME)}</code> <span class="aside">${name && `${name} · `}${tally}</span> <span class="gist">${gist(row)}</span></summary>`;
  const meaning =
    change?.kind === status &&
    aside(`This case is ${status}: ${KIND_MEANINGS[status]}. ${change.note ?? ""}`);
  const body = trials.map((trace, at) => traceHtml(trace, at === 0, evidence.of(trace)));
  const more =
    traces.length > trials.length && aside(`${count(traces.length - trials.length, "more trial")} left out.`);
  return html`<details class="case" data-kind="${status}" data-scenario="${name}">${summary}<div class="trials">${meaning}${body}${more}</div></details>\n`;
}

function choice(name: string, label: string, all: string, values: string[]): Markup {
  const tally = new Map<string, number>();
  for (const value of values) tally.set(value, (tally.get(value) ?? 0) + 1);
  const options = [...tally].map(
    ([value, cases]) => html`<option value="${value}">${value} (${fixed(cases)})</option>`,
  );
  return html`<select name="${name}" aria-label="${label}"><option value="">${all}</option>${options}</select>`;
}

/** Hidden until the script runs, since it does nothing without it. */
function filters(rows: CaseRow[]): Markup {
  const scenarios = rows.flatMap(({ scenario }) => (scenario ? [cut(scenario, LONGEST_NAME)] : [])).sort();
  return html`<form id="filters" role="search" hidden>
<input type="search" name="search" aria-label="Search the cases" placeholder="Search ids, signals and transcripts ( / )" autocomplete="off">
${choice(
  "kind",
  "Status",
  "Any status",
  rows.map(({ status }) => status),
)}
${scenarios.length > 0 && choice("scenario", "Scenario", "Any scenario", scenarios)}
<output name="shown" class="aside"></output></form>`;
}

function omissions(
  cases: { shown: number; all: number },
  transcripts: { shown: number; all: number },
): Content {
  const sentences = [
    cases.shown < cases.all &&
      `This page lists ${fixed(cases.shown)} of ${count(cases.all, "case")}, the most telling first: \`decisions.jsonl\` has them all.`,
    transcripts.shown < transcripts.all &&
      `It holds the transcripts of ${fixed(transcripts.shown)} of the ${count(transcripts.all, "trace")} that failed.`,
  ].filter(Boolean);
  return aside([...sentences, "Transcripts are kept only for traces that failed."].join(" "));
}

export function caseList(record: RunRecord): Content {
  const rows = caseRows(record);
  if (rows.length === 0) return aside("This run has no cases.");
  const evidence = new Evidence(record.transcripts);
  const drawn: Markup[] = [];
  let room = PAGE_CAPS.caseBytes;
  let transcripts = 0;
  for (const row of rows.slice(0, PAGE_CAPS.cases)) {
    const markup = caseHtml(row, evidence);
    room -= Buffer.byteLength(markup.source);
    if (room < 0) break;
    drawn.push(markup);
    transcripts = evidence.shown;
  }
  const failed = record.decisions.filter(isFailed).length;
  return [
    omissions({ shown: drawn.length, all: rows.length }, { shown: transcripts, all: failed }),
    filters(rows.slice(0, drawn.length)),
    html`<div class="case-list">${drawn}</div>`,
  ];
}
