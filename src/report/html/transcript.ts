import type { Call, Step } from "../../domain/trace.js";
import { cut, head, tail } from "../../text/safe.js";
import { aside, type Content, gap, html, type Markup } from "./markup.js";

/** A judge's evidence, and what it was given for. */
export interface Quote {
  text: string;
  label: string;
}

interface Range {
  start: number;
  end: number;
  label: string;
}

/** Where a judge skips ahead: at an ellipsis, or from one message to the next. */
const SKIP = /\.{3}|…|\n/;

/** A shorter piece of a quote would be found all over a trace. */
const SHORTEST_PIECE = 8;

/** The text's letters and digits in lower case, and where each came from. Judges change the rest when they quote. */
function skeleton(text: string): { letters: string; starts: number[]; ends: number[] } {
  const found = { letters: "", starts: [] as number[], ends: [] as number[] };
  for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]\p{M}*/gu)) {
    const folded = character.normalize("NFKD").toLowerCase();
    found.letters += folded;
    for (let unit = 0; unit < folded.length; unit++) {
      found.starts.push(index);
      found.ends.push(index + character.length);
    }
  }
  return found;
}

function find(text: string, quote: string, label: string): Range[] {
  const exact = text.indexOf(quote);
  if (exact >= 0) return [{ start: exact, end: exact + quote.length, label }];
  // The skeleton is costly, so it is made only of a text that holds the quote's longest word.
  const words = quote.toLowerCase().match(/[a-z]+/g) ?? [];
  if (!text.toLowerCase().includes(words.sort((a, b) => b.length - a.length)[0] ?? "")) return [];
  const { letters, starts, ends } = skeleton(text);
  const wanted = skeleton(quote).letters;
  const at = wanted === "" ? -1 : letters.indexOf(wanted);
  return at < 0 ? [] : [{ start: starts[at] ?? 0, end: ends[at + wanted.length - 1] ?? 0, label }];
}

function findWholeOrPieces(text: string, { text: quote, label }: Quote): Range[] {
  if (quote.trim() === "") return [];
  const whole = find(text, quote, label);
  const pieces = quote.replaceAll("\\n", "\n").split(SKIP);
  if (whole.length > 0 || pieces.length === 1) return whole;
  return pieces
    .map((piece) => piece.trim())
    .flatMap((piece) => (piece.length < SHORTEST_PIECE ? [] : find(text, piece, label)));
}

/** Where quotes stand in a text, in order. Any that overlap are joined into one range with both labels. */
function locate(text: string, quotes: Quote[]): Range[] {
  const ranges = quotes.flatMap((quote) => findWholeOrPieces(text, quote));
  const done: Range[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = done.at(-1);
    if (!last || range.start >= last.end) done.push({ ...range });
    else Object.assign(last, { end: Math.max(last.end, range.end), label: `${last.label}, ${range.label}` });
  }
  return done;
}

interface TranscriptLimits {
  steps: number;
  /** Of one message, one call's arguments or one result. */
  characters: number;
}

const UNLIMITED: TranscriptLimits = { steps: Number.POSITIVE_INFINITY, characters: Number.POSITIVE_INFINITY };
const FOLDED_FROM = 300;
const PREVIEW = 110;
const LONGEST_NAME = 200;
const ROLES = { system: "System", user: "User", assistant: "Agent", tool: "Tool" } as const;

/** Cuts out the middle of a long text, so that the words next to a highlighted quote stay. */
function shortened(text: string, most: number): Content {
  if (text.length <= most) return text;
  const middle = gap(text.length - most, "character");
  return [head(text, Math.ceil(most / 2)), middle, tail(text, Math.floor(most / 2))];
}

function marked(text: string, ranges: Range[], most: number): Content {
  const parts = ranges.map(({ start, end, label }, at) => [
    shortened(text.slice(ranges[at - 1]?.end ?? 0, start), most),
    html`<mark>${shortened(text.slice(start, end), most)}</mark><span class="cited">${label}</span>`,
  ]);
  return [parts, shortened(text.slice(ranges.at(-1)?.end ?? 0), most)];
}

/** A text with each of the quotes that it holds highlighted in place. */
export function highlight(text: string, quotes: Quote[], most = UNLIMITED.characters): Content {
  return marked(text, locate(text, quotes), most);
}

/** Long text that is seldom read is folded, unless it holds a quote. */
function foldable(text: string, quotes: Quote[], most: number): Markup {
  const ranges = locate(text, quotes);
  const body = html`<div class="text">${marked(text, ranges, most)}</div>`;
  if (text.length < FOLDED_FROM) return body;
  return html`<details class="long"${ranges.length > 0 && " open"}><summary>${cut(text, PREVIEW)}</summary>${body}</details>`;
}

export function shownText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** For display only. What L1 counts as a tool error is configured, and its signal says so. */
export function looksFailed({ result }: Call): boolean {
  return result !== undefined && (result.is_error || result.text.startsWith("Error"));
}

function callHtml(call: Call, quotes: Quote[], most: number): Markup {
  const { name, args, args_error, result } = call;
  const line = highlight(`${name}(${shownText(args)})`, quotes, most);
  const unparsed =
    args_error !== undefined && html`<p class="fault">Unreadable arguments: ${cut(args_error, most)}</p>`;
  const answer = result ? foldable(result.text || "(empty)", quotes, most) : "(no result)";
  const label = looksFailed(call) ? html`<span class="fault">Error</span>` : html`<span>Result</span>`;
  return html`<div class="call"><div class="text">${line}</div>${unparsed}<div class="result">${label}${answer}</div></div>`;
}

function stepHtml({ role, text, calls, agent }: Step, quotes: Quote[], limits: TranscriptLimits): Markup {
  const spoken = role === "user" || role === "assistant";
  const words = spoken
    ? html`<div class="text">${highlight(text, quotes, limits.characters)}</div>`
    : foldable(text, quotes, limits.characters);
  const made = calls.slice(0, limits.steps).map((call) => callHtml(call, quotes, limits.characters));
  const more = gap(calls.length - made.length, "call");
  const who = agent === undefined ? ROLES[role] : cut(agent, LONGEST_NAME);
  return html`<li class="step ${role}"><div class="who">${who}</div><div class="said">${text !== "" && words}${made}${more}</div></li>`;
}

/** A conversation with its calls and their results. Styled by `assets/report-transcript.css`. */
export function transcriptHtml(steps: Step[], quotes: Quote[], limits = UNLIMITED): Markup {
  if (steps.length === 0) return aside("The trace has no steps.");
  const draw = (some: Step[]): Markup[] => some.map((step) => stepHtml(step, quotes, limits));
  if (steps.length <= limits.steps) return html`<ol class="transcript">${draw(steps)}</ol>`;
  const half = Math.floor(limits.steps / 2);
  const middle = html`<li>${gap(steps.length - 2 * half, "step")}</li>`;
  return html`<ol class="transcript">${draw(steps.slice(0, half))}${middle}${draw(steps.slice(-half))}</ol>`;
}
