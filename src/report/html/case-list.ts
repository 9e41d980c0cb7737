import type { DecidedTrace } from "../../domain/decision.js";
import type { RunRecord, Transcript } from "../../domain/run.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { phraseText } from "../outline.js";
import { KIND_MEANINGS, tallies } from "../wording/cases.js";
import { findings } from "../wording/findings.js";
import { sentence } from "../wording/verdict.js";
import { aside, toned } from "./blocks.js";
import { type CaseRow, caseRows, isFailed, STATUS_TONES } from "./case-rows.js";
import { type Content, html, type Markup } from "./markup.js";
import { evidenceHtml, traceHtml } from "./trace.js";

const PAGE_CAPS = { cases: 1000, trials: 12, transcriptBytes: 4_000_000 };

const LONGEST_NAME = 200;
const LONGEST_GIST = 240;
const MOST_SHORTCUTS = 12;
/** A longer menu is no use, and the search finds a scenario too. */
const MOST_SCENARIOS = 100;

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
    ? (findings(failed)[0] ?? []).map((span) => cut(phraseText(span), LONGEST_GIST)).join("")
    : change?.note;
  return cut(text ?? "", LONGEST_GIST);
}

function caseHtml(row: CaseRow, at: number, evidence: Evidence): Markup {
  const { id, scenario = "", status, change, traces } = row;
  const trials = [...traces.filter(isFailed), ...traces.filter((trace) => !isFailed(trace))].slice(
    0,
    PAGE_CAPS.trials,
  );
  const name = cut(scenario, LONGEST_NAME);
  const tally = change && tallies(change) !== status ? tallies(change) : count(traces.length, "trial");
  const summary = html`<summary>${toned(STATUS_TONES[status], status)} <code>${cut(id, LONGEST_NAME)}</code> <span class="aside">${name && `${name} · `}${tally}</span> <span class="gist">${gist(row)}</span></summary>`;
  const meaning =
    change?.kind === status &&
    aside(`This case is ${status}: ${KIND_MEANINGS[status]}. ${sentence(change.note ?? "")}`);
  const body = trials.map((trace) => traceHtml(trace, trace === trials[0], evidence.of(trace)));
  const more =
    traces.length > trials.length && aside(`${count(traces.length - trials.length, "more trial")} left out.`);
  return html`<details class="case" id="case-${at + 1}" data-kind="${status}" data-scenario="${name}">${summary}<div class="trials">${meaning}${body}${more}</div></details>\n`;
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
  const hasMenu = scenarios.length > 0 && new Set(scenarios).size <= MOST_SCENARIOS;
  return html`<form id="filters" role="search" hidden>
<input type="search" name="search" aria-label="Search the cases" placeholder="Search ids, signals and transcripts ( / )" autocomplete="off">
${choice(
  "kind",
  "Status",
  "Any status",
  rows.map(({ status }) => status),
)}
${hasMenu && choice("scenario", "Scenario", "Any scenario", scenarios)}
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

/** The list is far down the page, so the verdict links to the broken cases in it. */
function shortcuts(rows: CaseRow[]): Content {
  const broken = rows.flatMap(({ id, status }, at) =>
    status === "broken" ? [html`<a href="#case-${at + 1}">${cut(id, LONGEST_NAME)}</a> `] : [],
  );
  const more = broken.length > MOST_SHORTCUTS && html`<a href="#cases">and more</a>`;
  return (
    broken.length > 0 &&
    html`<h2>Broken cases</h2><p class="shortcuts">${broken.slice(0, MOST_SHORTCUTS)}${more}</p>`
  );
}

/** The cases themselves take at most `bytes`. */
export function caseList(record: RunRecord, bytes: number): { list: Content; shortcuts: Content } {
  const rows = caseRows(record);
  if (rows.length === 0) return { list: aside("This run has no cases."), shortcuts: null };
  const evidence = new Evidence(record.transcripts);
  const drawn: Markup[] = [];
  let room = bytes;
  let transcripts = 0;
  for (const row of rows.slice(0, PAGE_CAPS.cases)) {
    const markup = caseHtml(row, drawn.length, evidence);
    room -= Buffer.byteLength(markup.source);
    if (room < 0) break;
    drawn.push(markup);
    transcripts = evidence.shown;
  }
  const failed = record.decisions.filter(isFailed).length;
  const listed = rows.slice(0, drawn.length);
  const list = [
    omissions({ shown: listed.length, all: rows.length }, { shown: transcripts, all: failed }),
    filters(listed),
    html`<div class="case-list">${drawn}</div>`,
  ];
  return { list, shortcuts: shortcuts(listed) };
}
