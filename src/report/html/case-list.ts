import type { DecidedTrace } from "../../domain/decision.js";
import type { CaseChange } from "../../domain/result.js";
import type { RunRecord, Transcript } from "../../domain/run.js";
import { groupBy } from "../../text/keys.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { phraseText, type Tone } from "../outline.js";
import { blamedCases, comparesCases, KIND_MEANINGS, tallies } from "../wording/cases.js";
import { findings } from "../wording/findings.js";
import { sentence } from "../wording/verdict.js";
import { aside, type Content, html, type Markup, toned } from "./markup.js";
import { evidenceHtml, traceHtml } from "./trace.js";

/** The page lists cases in this order. When it runs out of room, it leaves out the last ones. */
const STATUS_TONES = {
  broken: "bad",
  "not evaluated": "warn",
  rejected: "bad",
  flaky: "warn",
  failing: "warn",
  fixed: "good",
  changed: "quiet",
  new: "quiet",
  quarantined: "quiet",
  removed: "quiet",
  "not rejected": "quiet",
  passed: "good",
} as const satisfies Record<string, Tone>;

type Status = keyof typeof STATUS_TONES;

interface CaseRow {
  id: string;
  scenario: string | undefined;
  status: Status;
  change: CaseChange | undefined;
  traces: DecidedTrace[];
}

function isFailed({ decision }: DecidedTrace): boolean {
  return decision === "reject" || decision === "error";
}

function caseStatus(change: CaseChange | undefined, traces: DecidedTrace[], compared: boolean): Status {
  if (change?.kind !== "broken" && traces.some(({ decision }) => decision === "error"))
    return "not evaluated";
  if (change && (compared || change.kind !== "new")) return change.kind;
  if (traces.some(isFailed)) return "rejected";
  return traces.every(({ decision }) => decision === "pass") ? "passed" : "not rejected";
}

/** Every case of the run and of the baseline: those that the verdict rests on first, then by status. */
function caseRows({ result, decisions }: RunRecord): CaseRow[] {
  const changes = new Map(result.changes.map((change) => [change.id, change]));
  const byCase = groupBy(decisions, ({ case_id }) => case_id);
  const compared = comparesCases(result);
  const all = [...new Set([...changes.keys(), ...byCase.keys()])].map((id): CaseRow => {
    const [change, traces] = [changes.get(id), byCase.get(id) ?? []];
    const scenario = change?.scenario ?? traces[0]?.scenario;
    return { id, scenario, status: caseStatus(change, traces, compared), change, traces };
  });
  const [blamed, order] = [blamedCases(result), Object.keys(STATUS_TONES)];
  const rank = ({ id, status }: CaseRow): number =>
    order.indexOf(status) - (blamed.has(id) ? order.length : 0);
  return all.sort((a, b) => rank(a) - rank(b));
}

const PAGE_CAPS = { cases: 1000, trials: 12, transcriptBytes: 4_000_000 };

const LONGEST_NAME = 200;
const LONGEST_GIST = 240;
const MOST_SHORTCUTS = 12;
/** A longer menu is no use, and the search finds a scenario too. */
const MOST_SCENARIOS = 100;

/** Draws transcripts until one would go over the cap. It draws none after that, since they would be dropped. */
class TranscriptBudget {
  shown = 0;
  private room = PAGE_CAPS.transcriptBytes;
  private readonly transcripts: Map<string, Transcript>;

  constructor(transcripts: Transcript[]) {
    this.transcripts = new Map(transcripts.map((one) => [`${one.trial} ${one.case_id}`, one]));
  }

  draw(trace: DecidedTrace): Content {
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

function caseHtml(row: CaseRow, at: number, budget: TranscriptBudget): Markup {
  const { id, scenario = "", status, change, traces } = row;
  const failedFirst = [...traces.filter(isFailed), ...traces.filter((trace) => !isFailed(trace))];
  const trials = failedFirst.slice(0, PAGE_CAPS.trials);
  const name = cut(scenario, LONGEST_NAME);
  const tally = change && tallies(change) !== status ? tallies(change) : count(traces.length, "trial");
  const summary = html`<summary>${toned(STATUS_TONES[status], status)} <code>${cut(id, LONGEST_NAME)}</code> <span class="aside">${name && `${name} · `}${tally}</span> <span class="gist">${gist(row)}</span></summary>`;
  const meaning =
    change?.kind === status &&
    aside(`This case is ${status}: ${KIND_MEANINGS[status]}. ${sentence(change.note ?? "")}`);
  const body = trials.map((trace) => traceHtml(trace, trace === trials[0], budget.draw(trace)));
  const more =
    traces.length > trials.length && aside(`${count(traces.length - trials.length, "more trial")} left out.`);
  return html`<details class="case" id="case-${at + 1}" data-kind="${status}" data-scenario="${name}">${summary}<div class="trials">${meaning}${body}${more}</div></details>\n`;
}

function menu(name: string, label: string, all: string, values: string[]): Markup {
  const options = [...groupBy(values, (value) => value)].map(
    ([value, cases]) => html`<option value="${value}">${value} (${fixed(cases.length)})</option>`,
  );
  return html`<select name="${name}" aria-label="${label}"><option value="">${all}</option>${options}</select>`;
}

/** The form needs the script, so it is hidden until the script runs. */
function filters(rows: CaseRow[]): Markup {
  const scenarios = rows.flatMap(({ scenario }) => (scenario ? [cut(scenario, LONGEST_NAME)] : [])).sort();
  const hasMenu = scenarios.length > 0 && new Set(scenarios).size <= MOST_SCENARIOS;
  const statuses = rows.map(({ status }) => status);
  return html`<form id="filters" role="search" hidden>
<input type="search" name="search" aria-label="Search the cases" placeholder="Search ids, signals and transcripts ( / )" autocomplete="off">
${menu("kind", "Status", "Any status", statuses)}
${hasMenu && menu("scenario", "Scenario", "Any scenario", scenarios)}
<output name="shown" class="aside"></output></form>`;
}

/** Says what the page had no room for. */
function omissions(listed: number, cases: number, transcripts: number, failed: number): Content {
  const sentences = [
    listed < cases &&
      `This page lists ${fixed(listed)} of ${count(cases, "case")}, the most telling first: \`decisions.jsonl\` has them all.`,
    transcripts < failed &&
      `It holds the transcripts of ${fixed(transcripts)} of the ${count(failed, "trace")} that failed.`,
  ].filter(Boolean);
  return aside([...sentences, "Transcripts are kept only for traces that failed."].join(" "));
}

/** The list is far down the page, so the verdict links to the broken cases in it. */
function shortcuts(rows: CaseRow[]): Content {
  const broken = rows.flatMap(({ id, status }, at) =>
    status === "broken" ? [html`<a href="#case-${at + 1}">${cut(id, LONGEST_NAME)}</a> `] : [],
  );
  const more = broken.length > MOST_SHORTCUTS && html`<a href="#cases">and more</a>`;
  if (broken.length === 0) return null;
  return html`<h2>Broken cases</h2><p class="shortcuts">${broken.slice(0, MOST_SHORTCUTS)}${more}</p>`;
}

/** The cases themselves take at most `bytes`. */
export function caseList(record: RunRecord, bytes: number): { list: Content; shortcuts: Content } {
  const rows = caseRows(record);
  if (rows.length === 0) return { list: aside("This run has no cases."), shortcuts: null };
  const budget = new TranscriptBudget(record.transcripts);
  const drawn: Markup[] = [];
  let room = bytes;
  let transcripts = 0;
  for (const row of rows.slice(0, PAGE_CAPS.cases)) {
    const markup = caseHtml(row, drawn.length, budget);
    room -= Buffer.byteLength(markup.source);
    if (room < 0) break;
    drawn.push(markup);
    transcripts = budget.shown;
  }
  const failed = record.decisions.filter(isFailed).length;
  const listed = rows.slice(0, drawn.length);
  const list = [
    omissions(listed.length, rows.length, transcripts, failed),
    filters(listed),
    html`<div class="case-list">${drawn}</div>`,
  ];
  return { list, shortcuts: shortcuts(listed) };
}
