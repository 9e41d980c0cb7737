import type { ExpectedCall } from "../../domain/case.js";
import type { Fault, Signal } from "../../domain/signal.js";
import type { Call, Step } from "../../domain/trace.js";
import { hasFailed } from "../../domain/trace.js";
import { asText } from "../../text/json.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { faultWords } from "../wording/causes.js";
import { aside, betweenTags, type Content, gap, html, type Markup } from "./markup.js";

const MOST_CALLS = 30;
const MOST_VALUES = 30;
const LONGEST_VALUE = 160;
const LONGEST_BRIEF = 60;

/** An argument's path, such as `flights[0].date`, and its value as JSON. */
type Leaf = [path: string, json: string];

function leaves(value: unknown, path = ""): Leaf[] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  const pathTo = (key: string): string =>
    Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key;
  if (entries.length > 0) return entries.flatMap(([key, inner]) => leaves(inner, pathTo(key)));
  return path === "" && typeof value !== "string" ? [] : [[path, JSON.stringify(value)]];
}

function tagHtml(tag: string): Content {
  return tag && html`<span class="cited">${tag}</span>`;
}

function callItem(
  { name, args }: Call | ExpectedCall,
  tag: string,
  differs: (leaf: Leaf) => boolean,
  whole: number | undefined,
): Markup {
  const all = leaves(args);
  const values = all.slice(0, whole ?? MOST_VALUES).map((leaf) => {
    const text = betweenTags(cut(leaf[0] ? leaf.join(": ") : leaf[1], whole ?? LONGEST_VALUE));
    return html`<div>${differs(leaf) ? html`<mark>${text}</mark>` : text}</div>`;
  });
  const more = gap(all.length - values.length, "value");
  return html`<li><strong>${cut(name, LONGEST_VALUE)}</strong>${tagHtml(tag)}${values}${more}</li>`;
}

/** A call that nothing is wrong with gets one line. */
function briefItem(name: string, args: string, tag: string): Markup {
  return html`<li>${cut(name, LONGEST_VALUE)}${tagHtml(tag)} <span class="tone quiet">${betweenTags(args)}</span></li>`;
}

function column<T>(
  title: string,
  calls: T[],
  draw: (call: T) => Markup,
  none: string,
  most = MOST_CALLS,
): Markup {
  const more = calls.length > most && aside(`${count(calls.length - most, "call")} left out.`);
  const items = calls.length > 0 ? html`<ol>${calls.slice(0, most).map(draw)}</ol>` : aside(none);
  return html`<div><h4>${title}</h4>${items}${more}</div>`;
}

function isUnder(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}.`) || path.startsWith(`${root}[`);
}

/**
 * The two lists side by side. Only what the check itself found wrong is marked, so a harmless lookup never is.
 * For a reader who must compare them unaided, `whole` replaces every limit, and no call is shortened to one line.
 */
export function callsSideBySide(
  expected: ExpectedCall[],
  steps: Step[],
  signals: Signal[],
  whole?: number,
): Markup {
  const faults = signals.flatMap(({ name, faults: own = [] }) => (name === "expected_calls" ? own : []));
  const made = steps.flatMap(({ calls }, step) =>
    calls.map((call, at) => ({
      call,
      own: faults.filter((fault) => fault.step === step && fault.call === at),
    })),
  );
  const isWrong = (own: Fault[], path: string): boolean =>
    own.some((fault) => fault.kind === "wrong_argument" && isUnder(path, fault.path ?? path));
  const expectedItem = (call: ExpectedCall): Markup => {
    const own = faults.filter(({ tool }) => tool === call.name);
    const args = own.length === 0 ? asText(call.args) : undefined;
    if (args !== undefined)
      return !whole && args.length <= LONGEST_VALUE
        ? briefItem(call.name, args, "")
        : callItem(call, "", () => false, whole);
    const given = made.filter((each) => each.call.name === call.name);
    const values = given.map((each) => new Map(leaves(each.call.args)));
    const wanted = leaves(call.args);
    const wasMade = values.some((each) => wanted.every(([path, json]) => each.get(path) === json));
    const isMissing = !wasMade && own.some(({ kind }) => kind === "missing_call");
    const differs = ([path, json]: Leaf): boolean =>
      !wasMade && given.some((each, at) => isWrong(each.own, path) && values[at]?.get(path) !== json);
    const tag = given.length === 0 ? "never called" : "not called like this";
    return callItem(call, isMissing ? tag : "", differs, whole);
  };
  const madeItem = ({ call, own }: (typeof made)[number]): Markup => {
    const [fault] = own;
    const failed = hasFailed(call) ? "failed" : "";
    if (!fault && whole) return callItem(call, failed, () => false, whole);
    if (!fault) return briefItem(call.name, cut(asText(call.args), LONGEST_BRIEF), failed);
    const tag = fault.kind === "wrong_argument" ? "" : faultWords("expected_calls", fault);
    const wanted = expected.flatMap(({ name, args }) => (name === call.name ? [new Map(leaves(args))] : []));
    const differs = ([path, json]: Leaf): boolean =>
      isWrong(own, path) && (wanted.length !== 1 || wanted[0]?.get(path) !== json);
    return callItem(call, tag, differs, whole);
  };
  const left = column("Expected calls", expected, expectedItem, "None: nothing may change.", whole);
  return html`<div class="calls">${left}${column("Calls made", made, madeItem, "None.", whole)}</div>`;
}
