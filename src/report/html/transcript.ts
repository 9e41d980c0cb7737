import type { Call, Step } from "../../domain/trace.js";
import { count } from "../../text/phrases.js";
import { cut, head, tail } from "../../text/safe.js";
import { type Content, html, type Markup } from "./markup.js";
import { locate, type Quote, type Range } from "./quotes.js";

export interface TranscriptLimits {
  steps: number;
  /** Of one message, one call's arguments or one result. */
  characters: number;
}

const UNLIMITED: TranscriptLimits = { steps: Number.POSITIVE_INFINITY, characters: Number.POSITIVE_INFINITY };
const FOLDED_FROM = 300;
const PREVIEW = 110;
const LONGEST_NAME = 200;
const ROLES = { system: "System", user: "User", assistant: "Agent", tool: "Tool" } as const;

/** Text between quotes loses its middle, so that a quote keeps what stands on either side of it. */
function shortened(text: string, most: number): Content {
  if (text.length <= most) return text;
  const gap = html`<span class="gap">${count(text.length - most, "character")} left out</span>`;
  return [head(text, Math.ceil(most / 2)), gap, tail(text, Math.floor(most / 2))];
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
  const more =
    calls.length > made.length &&
    html`<span class="gap">${count(calls.length - made.length, "call")} left out</span>`;
  const who = agent === undefined ? ROLES[role] : cut(agent, LONGEST_NAME);
  return html`<li class="step ${role}"><div class="who">${who}</div><div class="said">${text !== "" && words}${made}${more}</div></li>`;
}

/** A conversation with its calls and their results. Styled by `assets/report-transcript.css`. */
export function transcriptHtml(steps: Step[], quotes: Quote[], limits = UNLIMITED): Markup {
  const draw = (some: Step[]): Markup[] => some.map((step) => stepHtml(step, quotes, limits));
  if (steps.length <= limits.steps) return html`<ol class="transcript">${draw(steps)}</ol>`;
  const half = Math.floor(limits.steps / 2);
  const gap = html`<li><span class="gap">${count(steps.length - 2 * half, "step")} left out</span></li>`;
  return html`<ol class="transcript">${draw(steps.slice(0, half))}${gap}${draw(steps.slice(-half))}</ol>`;
}
