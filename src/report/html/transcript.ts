// One conversation with its marks. The report and the review page both draw it from here.

import type { Signal } from "../../domain/signal.js";
import type { Call, Step } from "../../domain/trace.js";
import { hasFailed } from "../../domain/trace.js";
import { asText } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { count } from "../../text/phrases.js";
import { cut, head, tail } from "../../text/safe.js";
import { faultWords } from "../wording/causes.js";
import { changedWords, type Quote, QuotedTexts, type TextRange, withoutOverlaps } from "./highlights.js";
import { aside, betweenTags, type Content, gap, glyph, html, lineHtml, type Markup } from "./markup.js";

export interface TranscriptLimits {
  steps: number;
  /** Of one message, one call's arguments or one result. */
  characters: number;
}

export interface Marks {
  quotes?: Quote[];
  /** Their faulty steps are marked. */
  signals?: Signal[];
  /** Marks that no signal of this conversation gives. */
  others?: StepFault[];
  /** The start of each marked step's id. Without it, steps have none. */
  anchor?: string;
}

export interface StepFault {
  step: number;
  call: number | undefined;
  words: string;
  critical: boolean;
}

/** A row of a drawn conversation. */
export interface TranscriptRow {
  draw: () => Markup;
  /** It is drawn however long the conversation is. */
  isMarked: boolean;
  mayFold: boolean;
}

const FOLDED_FROM = 300;
const PREVIEW = 110;
const LONGEST_NAME = 200;
const ROLES = { system: "System", user: "User", assistant: "Agent", tool: "Tool" } as const;
/** Steps that stay in view before a marked one, since they led to it. */
const LEAD_UP = 2;
/** Of a long text, this much stays on either side of a changed word. */
const AROUND_A_CHANGE = 400;

/** Cuts out the middle of a long text, so that the words next to a mark stay. */
function shortened(text: string, most: number): Content {
  if (text.length <= most) return betweenTags(text);
  const middle = gap(text.length - most, "character");
  return [
    betweenTags(head(text, Math.ceil(most / 2))),
    middle,
    betweenTags(tail(text, Math.floor(most / 2))),
  ];
}

function marked(text: string, ranges: TextRange[], most: number, areQuotes: boolean): Content {
  const parts = ranges.map(({ start, end, label }, at) => {
    const words = shortened(text.slice(start, end), most);
    return [
      shortened(text.slice(ranges[at - 1]?.end ?? 0, start), most),
      areQuotes ? html`<mark>${words}</mark>` : html`<b class="changed">${words}</b>`,
      label && html`<span class="cited">${label}</span>`,
    ];
  });
  return [parts, shortened(text.slice(ranges.at(-1)?.end ?? 0), most)];
}

export function callLine({ name, args }: Call): string {
  return `${name}(${asText(args)})`;
}

/** A step's own words, and then the line and the result of each call. */
function textsOf({ text, calls }: Step): string[] {
  return [text, ...calls.flatMap((call) => [callLine(call), call.result?.text ?? ""])];
}

function faultLabels(faults: StepFault[]): Content {
  const distinct = new Map(faults.map(({ words, critical }) => [words, critical]));
  return [...distinct].map(([words, critical]) =>
    critical
      ? html`<span class="fault-label">${glyph("bad")}${lineHtml([words])}</span>`
      : html`<span class="cited">${lineHtml([words])}</span>`,
  );
}

export class MarkedSteps {
  /** The step where each quote starts. */
  readonly quoted = new Map<Quote, number>();
  private readonly faults: Map<number, StepFault[]>;
  private readonly vetoed = new Set<number>();
  /** By step, and then by the text's place in `textsOf`. */
  private readonly ranges = new Map<number, Map<number, TextRange[]>>();

  constructor(
    readonly steps: Step[],
    private readonly marks: Marks,
    readonly limits: TranscriptLimits,
  ) {
    const faults = (marks.signals ?? []).flatMap(({ name, critical, not_pinned, faults: own = [] }) =>
      own.flatMap(({ step, call, ...fault }) =>
        step === undefined
          ? []
          : [{ step, call, words: faultWords(name, fault), critical: critical && !not_pinned }],
      ),
    );
    this.faults = groupBy([...faults, ...(marks.others ?? [])], ({ step }) => step);
    if (marks.quotes?.length) this.placeQuotes(marks.quotes);
  }

  private placeQuotes(quotes: Quote[]): void {
    const places = this.steps.flatMap((one, step) =>
      textsOf(one).map((text, part) => ({
        text,
        step,
        part,
        isAgents: one.role === "assistant" && (part === 0 || part % 2 === 1),
      })),
    );
    // The agent is the one being judged, so its own words and calls are searched before what it was told.
    const order = [true, false].flatMap((own) =>
      places.flatMap(({ isAgents }, at) => (isAgents === own ? at : [])),
    );
    const texts = new QuotedTexts(
      places.map(({ text }) => text),
      order,
    );
    for (const quote of quotes) {
      const pieces = texts.locate(quote.text);
      for (const piece of pieces) {
        const { step, part, isAgents } = places[piece.at] as (typeof places)[number];
        const own = this.ranges.get(step) ?? new Map<number, TextRange[]>();
        const range = { ...piece, label: piece === pieces.at(-1) ? quote.label : "" };
        this.ranges.set(step, own.set(part, withoutOverlaps([...(own.get(part) ?? []), range])));
        if (quote.isVeto && isAgents) this.vetoed.add(step);
        if (piece === pieces[0]) this.quoted.set(quote, step);
      }
    }
  }

  isMarked(at: number): boolean {
    return this.faults.has(at) || this.ranges.has(at);
  }

  isFaulty(at: number): boolean {
    return this.vetoed.has(at) || this.faults.get(at)?.some(({ critical }) => critical) === true;
  }

  /** Whether a reader needs the step to understand a mark. */
  isNearMark(at: number): boolean {
    for (let ahead = 0; ahead <= LEAD_UP; ahead++)
      if (this.isFaulty(at + ahead) || this.ranges.has(at + ahead)) return true;
    return this.isMarked(at);
  }

  /** The id of a step that a finding can link to. */
  anchor(at: number): string | undefined {
    const { anchor } = this.marks;
    return anchor !== undefined && this.isMarked(at) ? `${anchor}/${at + 1}` : undefined;
  }

  /** With `other`, the words that it lacks stand out. */
  stepHtml(at: number, other?: Step, isNumbered = true): Markup {
    const { role, text, calls, agent } = this.steps[at] as Step;
    const faults = this.faults.get(at) ?? [];
    const isSpoken = role === "user" || role === "assistant";
    const own = faults.filter(({ call }) => call === undefined || call >= calls.length);
    const isKept = (index: number): boolean =>
      index < this.limits.steps || faults.some(({ call }) => call === index);
    const made = calls.flatMap((call, index) => (isKept(index) ? this.callHtml(at, index, call, other) : []));
    const words = text !== "" && this.textHtml(at, 0, text, !isSpoken, other?.text);
    const who = agent === undefined ? ROLES[role] : cut(agent, LONGEST_NAME);
    const id = this.anchor(at);
    return html`<li class="step ${role}${this.isFaulty(at) && " faulty"}"${id && html` id="${id}"`}><div class="who"><span>${isNumbered && at + 1}</span> ${who}</div><div class="said">${own.length > 0 && html`<div>${faultLabels(own)}</div>`}${words}${made}${gap(calls.length - made.length, "call")}</div></li>`;
  }

  private callHtml(at: number, index: number, call: Call, other: Step | undefined): Markup {
    const { args_error, result } = call;
    const faults = this.faults.get(at)?.filter((fault) => fault.call === index) ?? [];
    const alike = other?.calls.filter(({ name }) => name === call.name) ?? [];
    const twin = alike.find((each) => callLine(each) === callLine(call)) ?? alike[0];
    const line = this.textHtml(at, 2 * index + 1, callLine(call), false, twin && callLine(twin));
    // Other arguments give another result, which is then no news.
    const before = twin && callLine(twin) === callLine(call) ? twin.result?.text : undefined;
    const answer = result
      ? this.textHtml(at, 2 * index + 2, result.text || "(empty)", true, before)
      : "(no result)";
    const unparsed =
      args_error !== undefined &&
      html`<p class="fault">Unreadable arguments: ${cut(args_error, this.limits.characters)}</p>`;
    const label = hasFailed(call) ? html`<i class="fault">Error</i>` : html`<i>Result</i>`;
    const isFaulty = faults.some(({ critical }) => critical);
    return html`<div class="call${isFaulty && " faulty"}">${faultLabels(faults)}${line}${unparsed}<div class="result">${label}${answer}</div></div>`;
  }

  /** Long text that is seldom read is folded, unless it holds a mark. */
  private textHtml(at: number, part: number, text: string, mayFold: boolean, other?: string): Markup {
    const quotes = this.ranges.get(at)?.get(part);
    const ranges = quotes ?? changedWords(text, other);
    const most = ranges.length > 0 && !quotes && mayFold ? AROUND_A_CHANGE : this.limits.characters;
    const body = html`<div class="text">${marked(text, ranges, most, quotes !== undefined)}</div>`;
    if (!mayFold || text.length < FOLDED_FROM) return body;
    return html`<details class="long"${ranges.length > 0 && " open"}><summary>${betweenTags(cut(text, PREVIEW))}</summary>${body}</details>`;
  }
}

/**
 * Rows as a list, styled by `assets/report-transcript.css`. Of more than `most`, the start, the end and the marked
 * ones are drawn. `foldTitle` names a run of rows that may fold.
 */
export function rowsHtml(rows: TranscriptRow[], most: number, foldTitle: (steps: string) => string): Markup {
  if (rows.length === 0) return aside("The conversation has no steps.");
  const half = rows.length <= most ? most : Math.floor(most / 2);
  const runs: { kind: "open" | "fold" | "gap"; rows: TranscriptRow[] }[] = [];
  for (const [at, row] of rows.entries()) {
    const isDrawn = row.isMarked || at < half || at >= rows.length - half;
    const kind = isDrawn ? (row.mayFold && !row.isMarked ? "fold" : "open") : "gap";
    if (runs.at(-1)?.kind === kind) runs.at(-1)?.rows.push(row);
    else runs.push({ kind, rows: [row] });
  }
  const items = runs.map(({ kind, rows: run }) => {
    if (kind === "gap") return html`<li>${gap(run.length, "step")}</li>`;
    const drawn = run.map(({ draw }) => draw());
    if (kind === "open" || run.length === 1) return drawn;
    return html`<li><details class="fold"><summary>${foldTitle(count(run.length, "step"))}</summary><ol>${drawn}</ol></details></li>`;
  });
  return html`<ol class="transcript">${items}</ol>`;
}

/** With `folds`, a conversation that has a mark shows only its request, its marks, what led to them, and its end. */
export function transcriptHtml(view: MarkedSteps, folds = false): Markup {
  const { steps, limits } = view;
  const request = steps.findIndex(({ role }) => role === "user");
  const hasMark = folds && (view.quoted.size > 0 || steps.some((_, at) => view.isFaulty(at)));
  const rows = steps.map((_, at) => ({
    draw: () => view.stepHtml(at),
    isMarked: view.isMarked(at),
    mayFold: hasMark && at !== request && at !== steps.length - 1 && !view.isNearMark(at),
  }));
  return rowsHtml(rows, limits.steps, (many) => `${many} with no finding`);
}
