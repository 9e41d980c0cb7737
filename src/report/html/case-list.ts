import type { DecidedTrace } from "../../domain/decision.js";
import type { CaseChange } from "../../domain/result.js";
import type { RunRecord } from "../../domain/run.js";
import { groupBy } from "../../text/keys.js";
import { fixed } from "../../text/numbers.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { phraseText, type Tone } from "../outline.js";
import {
  blamedCases,
  type CaseLabel,
  comparesCases,
  LABEL_MEANINGS,
  labelledCases,
  tallies,
} from "../wording/cases.js";
import { droppedSignals, findings, isFailure, mostTellingFirst } from "../wording/findings.js";
import { sentence } from "../wording/verdict.js";
import { caseLinks, MOST_CAUSES } from "./causes.js";
import { aside, type Content, caseAnchor, html, type Markup, toned } from "./markup.js";
import { traceHtml } from "./trace.js";

/** The page lists cases in this order. When it runs out of room, it leaves out the last ones. */
const STATUS_TONES = {
  blocking: "bad",
  worse: "bad",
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

const PAGE_CAPS = { cases: 1000, casesOfAPass: 200, trials: 12, transcriptBytes: 3_000_000 };
const LONGEST_NAME = 200;
const LONGEST_GIST = 240;
const LONGEST_OPTION = 80;
/** A longer menu is no use, and the search finds a scenario too. */
const MOST_SCENARIOS = 100;

interface CaseRow {
  id: string;
  scenario: string | undefined;
  status: Status;
  change: CaseChange | undefined;
  /** The most telling first. */
  traces: DecidedTrace[];
  /** The numbers of the causes that it has, from 1. */
  causes: number[];
}

function caseStatus(label: CaseLabel | undefined, traces: DecidedTrace[], compared: boolean): Status {
  if (label === "blocking" || label === "worse" || label === "broken") return label;
  if (traces.some(({ decision }) => decision === "error")) return "not evaluated";
  if (label && (compared || label !== "new")) return label;
  if (traces.some(isFailure)) return "rejected";
  return traces.every(({ decision }) => decision === "pass") ? "passed" : "not rejected";
}

/** The cases that the page has room for: the causes' examples and those that the verdict rests on come first. */
function caseRows({ result, decisions }: RunRecord, dropped: string[]): { rows: CaseRow[]; total: number } {
  const labelled = new Map(labelledCases(result).map((each) => [each.id, each]));
  const byCase = groupBy(decisions, ({ case_id }) => case_id);
  const causes = result.causes.slice(0, MOST_CAUSES);
  const [blamed, compared, order] = [blamedCases(result), comparesCases(result), Object.keys(STATUS_TONES)];
  const all = [...labelled.keys(), ...[...byCase.keys()].filter((id) => !labelled.has(id))].map((id) => {
    const status = caseStatus(labelled.get(id)?.label, byCase.get(id) ?? [], compared);
    return { id, status, rank: order.indexOf(status) - (blamed.has(id) ? order.length : 0) };
  });
  const isExample = (id: string, trial?: number): boolean =>
    causes.some(({ example }) => example.case_id === id && (trial ?? example.trial) === example.trial);
  const members = causes.map(({ cases }) => new Set(cases));
  const examplesFirst = (a: DecidedTrace, b: DecidedTrace): number =>
    Number(isExample(b.case_id, b.trial)) - Number(isExample(a.case_id, a.trial));
  const most = result.verdict === "pass" ? PAGE_CAPS.casesOfAPass : PAGE_CAPS.cases;
  const rows = all
    .sort((a, b) => a.rank - b.rank)
    .filter(({ id }, at) => at < most || isExample(id))
    .map(({ id, status }): CaseRow => {
      const traces = mostTellingFirst(byCase.get(id) ?? [], dropped).sort(examplesFirst);
      const { change, scenario = traces[0]?.scenario } = labelled.get(id) ?? {};
      const own = members.flatMap((cases, at) => (cases.has(id) ? at + 1 : []));
      return { id, scenario, status, change, traces, causes: own };
    });
  return { rows, total: all.length };
}

/** The trials that get their conversation: the causes' examples, then the first of every case, then the rest. */
function withTranscripts(record: RunRecord, rows: CaseRow[], dropped: string[]): Map<DecidedTrace, Markup> {
  const transcripts = new Map(record.transcripts.map((one) => [`${one.trial} ${one.case_id}`, one]));
  const examples = new Set(record.result.causes.map(({ example }) => `${example.trial} ${example.case_id}`));
  const wanted = rows.flatMap(({ traces }) =>
    traces.slice(0, PAGE_CAPS.trials).flatMap((trace, at) => {
      const key = `${trace.trial} ${trace.case_id}`;
      const transcript = transcripts.get(key);
      return transcript ? [{ trace, transcript, open: at === 0, rank: examples.has(key) ? -1 : at }] : [];
    }),
  );
  const drawn = new Map<DecidedTrace, Markup>();
  let room = PAGE_CAPS.transcriptBytes;
  for (const { trace, transcript, open } of wanted.sort((a, b) => a.rank - b.rank)) {
    const markup = traceHtml(trace, { open, dropped, transcript });
    const bytes = Buffer.byteLength(markup.source);
    if (bytes <= room) drawn.set(trace, markup);
    // One huge conversation must not crowd out the rest, but once the page is nearly full no more are tried.
    else if (room < PAGE_CAPS.transcriptBytes / 2) break;
    room -= bytes <= room ? bytes : PAGE_CAPS.transcriptBytes / 10;
  }
  return drawn;
}

function gist({ change, status, causes, traces: [first] }: CaseRow, dropped: string[]): string {
  const hasFinding =
    first && (isFailure(first) || status === "worse" || status === "blocking" || causes.length > 0);
  const text = hasFinding
    ? (findings(first, dropped)[0] ?? []).map((span) => cut(phraseText(span), LONGEST_GIST)).join("")
    : change?.note;
  return cut(text ?? "", LONGEST_GIST);
}

function caseHtml(row: CaseRow, whole: Map<DecidedTrace, Markup>, dropped: string[]): Markup {
  const { id, scenario = "", status, change, traces, causes } = row;
  const trials = traces.slice(0, PAGE_CAPS.trials);
  const name = cut(scenario, LONGEST_NAME);
  const anchor = caseAnchor(id);
  const tally = change && tallies(change) !== status ? tallies(change) : count(traces.length, "trial");
  const summary = html`<summary>${toned(STATUS_TONES[status], status)} <code>${cut(id, LONGEST_NAME)}</code> <span class="aside">${name && `${name} · `}${tally}</span> <span class="gist">${gist(row, dropped)}</span></summary>`;
  const meaning =
    status in LABEL_MEANINGS && `This case is ${status}: ${LABEL_MEANINGS[status as CaseLabel]}. `;
  const about = html`<p class="aside"><span class="unsearched">${meaning}</span>${change?.note && `${cut(sentence(change.note), LONGEST_GIST)} `}<a class="unsearched" href="#${anchor}">Link to this case</a></p>`;
  const body = trials.map((trace, at) => whole.get(trace) ?? traceHtml(trace, { open: at === 0, dropped }));
  const more =
    traces.length > trials.length && aside(`${count(traces.length - trials.length, "more trial")} left out.`);
  return html`<details class="case" id="${anchor}" data-kind="${status}" data-scenario="${name}" data-causes="${causes.join(" ")}">${summary}<div class="trials">${about}${body}${more}</div></details>\n`;
}

function menu(name: string, label: string, options: [value: string, text: string][]): Markup {
  const drawn = options.map(([value, text]) => html`<option value="${value}">${text}</option>`);
  return html`<select name="${name}" aria-label="${label}"><option value="">Any ${label.toLowerCase()}</option>${drawn}</select>`;
}

function counted(values: string[]): [string, string][] {
  return [...groupBy(values, (value) => value)].map(([value, cases]) => [
    value,
    `${value} (${fixed(cases.length)})`,
  ]);
}

/** The form needs the script, so it is hidden until the script runs. */
function filters(rows: CaseRow[], { result }: RunRecord): Markup {
  const scenarios = counted(
    rows.flatMap(({ scenario }) => (scenario ? [cut(scenario, LONGEST_NAME)] : [])).sort(),
  );
  const causes = result.causes
    .slice(0, MOST_CAUSES)
    .map(({ summary }, at): [string, string] => [
      `${at + 1}`,
      cut(summary.replaceAll("`", ""), LONGEST_OPTION),
    ]);
  return html`<form id="filters" role="search" autocomplete="off" hidden>
<input type="search" name="search" aria-label="Search the cases" placeholder="Search ids, findings and conversations ( / )">
${causes.length > 0 && menu("cause", "Cause", causes)}
${menu("kind", "Status", counted(rows.map(({ status }) => status)))}
${scenarios.length > 0 && scenarios.length <= MOST_SCENARIOS && menu("scenario", "Scenario", scenarios)}
<output name="shown" class="aside"></output></form>`;
}

/** Says what the page had no room for. */
function omissions(listed: number, cases: number, transcripts: number, failed: number): Content {
  const sentences = [
    listed < cases &&
      `This page lists ${fixed(listed)} of ${count(cases, "case")}, the most telling first: \`decisions.jsonl\` has them all.`,
    transcripts < failed &&
      `It shows ${fixed(transcripts)} of the ${count(failed, "conversation")} that failed.`,
  ].filter(Boolean);
  return aside(
    [...sentences, "A conversation is shown only if it failed, or did worse than the baseline."].join(" "),
  );
}

/** The list is far down the page, so the verdict links to the cases that it rests on, or else to the broken ones. */
function shortcuts(rows: CaseRow[], has: (id: string) => boolean): Content {
  const having = (...wanted: Status[]): string[] =>
    rows.flatMap(({ id, status }) => (wanted.includes(status) ? id : []));
  const blamed = having("blocking", "worse");
  const ids = blamed.length > 0 ? blamed : having("broken");
  const title =
    blamed.length > 0 ? "Cases behind the block" : "Cases rejected now, and never in the baseline";
  if (ids.length === 0) return null;
  const links = caseLinks(ids, has);
  return html`<h2>${title}</h2><p class="shortcuts">${links}${ids.length > links.length && html`<a href="#cases">and ${fixed(ids.length - links.length)} more</a>`}</p>`;
}

interface CaseList {
  list: Content;
  shortcuts: Content;
  /** Whether the list has a case, a trial or a step with this id. */
  has: (id: string) => boolean;
}

/** The cases themselves take at most `bytes`. */
export function caseList(record: RunRecord, bytes: number): CaseList {
  const dropped = droppedSignals(record.result);
  const { rows, total } = caseRows(record, dropped);
  if (total === 0) return { list: aside("This run has no cases."), shortcuts: null, has: () => false };
  const whole = withTranscripts(record, rows, dropped);
  const drawn = new Map<string, Markup>();
  let room = bytes;
  for (const row of rows) {
    const markup = caseHtml(row, whole, dropped);
    room -= Buffer.byteLength(markup.source);
    if (room < 0) break;
    drawn.set(caseAnchor(row.id), markup);
  }
  const has = (id: string): boolean => {
    const own = drawn.get(id.split("/")[0] as string);
    return own?.source.includes(html` id="${id}"`.source) === true;
  };
  const listed = rows.slice(0, drawn.size);
  const shown = [...whole.keys()].filter((trace) => isFailure(trace) && drawn.has(caseAnchor(trace.case_id)));
  const list = [
    omissions(listed.length, total, shown.length, record.decisions.filter(isFailure).length),
    filters(listed, record),
    html`<div class="case-list">${[...drawn.values()]}</div>`,
  ];
  return { list, shortcuts: shortcuts(listed, has), has };
}
