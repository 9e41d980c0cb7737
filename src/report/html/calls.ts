import type { ExpectedCall } from "../../domain/case.js";
import type { Call } from "../../domain/trace.js";
import { count } from "../../text/phrases.js";
import { cut } from "../../text/safe.js";
import { aside, type Content, gap, html, type Markup } from "./markup.js";
import { looksFailed } from "./transcript.js";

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

/** For each tool, the values that each argument took in any of its calls. */
function valuesByTool(calls: (Call | ExpectedCall)[]): Map<string, Map<string, Set<string>>> {
  const tools = new Map<string, Map<string, Set<string>>>();
  for (const { name, args } of calls) {
    const paths = tools.get(name) ?? new Map<string, Set<string>>();
    tools.set(name, paths);
    for (const [path, json] of leaves(args)) paths.set(path, (paths.get(path) ?? new Set()).add(json));
  }
  return tools;
}

function tagHtml(tag: string): Content {
  return tag && html`<span class="cited">${tag}</span>`;
}

function callItem(
  { name, args }: Call | ExpectedCall,
  tag: string,
  differs: (leaf: Leaf) => boolean,
): Markup {
  const all = leaves(args);
  const values = all.slice(0, MOST_VALUES).map((leaf) => {
    const text = cut(leaf[0] ? leaf.join(": ") : leaf[1], LONGEST_VALUE);
    return html`<div>${differs(leaf) ? html`<mark>${text}</mark>` : text}</div>`;
  });
  const more = gap(all.length - values.length, "value");
  return html`<li><strong>${cut(name, LONGEST_VALUE)}</strong>${tagHtml(tag)}${values}${more}</li>`;
}

/** A call that is compared with nothing gets one line. The transcript shows all of it. */
function briefItem({ name, args }: Call, tag: string): Markup {
  const values = leaves(args)
    .slice(0, MOST_VALUES)
    .map(([, json]) => json);
  return html`<li>${cut(name, LONGEST_VALUE)}${tagHtml(tag)} <span class="tone quiet">${cut(values.join(", "), LONGEST_BRIEF)}</span></li>`;
}

function column<T>(title: string, calls: T[], draw: (call: T) => Markup, none: string): Markup {
  const more = calls.length > MOST_CALLS && aside(`${count(calls.length - MOST_CALLS, "call")} left out.`);
  const items = calls.length > 0 ? html`<ol>${calls.slice(0, MOST_CALLS).map(draw)}</ol>` : aside(none);
  return html`<div><h4>${title}</h4>${items}${more}</div>`;
}

/**
 * The two lists side by side, with values that the other side lacks marked. This only helps a reader, and does not
 * pair the calls. What L1 found under the config's matching rules is in the signal's detail.
 */
export function callsSideBySide(expected: ExpectedCall[], made: Call[]): Content {
  const [wanted, given] = [valuesByTool(expected), valuesByTool(made.filter((call) => !looksFailed(call)))];
  const expectedItem = (call: ExpectedCall): Markup => {
    const paths = given.get(call.name);
    const differs = ([path, json]: Leaf): boolean => paths !== undefined && !paths.get(path)?.has(json);
    const tried = made.some(({ name }) => name === call.name);
    return callItem(call, paths ? "" : tried ? "never succeeded" : "never called", differs);
  };
  const madeItem = (call: Call): Markup => {
    const differs = ([path, json]: Leaf): boolean => wanted.get(call.name)?.get(path)?.has(json) === false;
    if (looksFailed(call)) return briefItem(call, "failed");
    return wanted.has(call.name) ? callItem(call, "", differs) : briefItem(call, "");
  };
  const left = column("Expected calls", expected, expectedItem, "None: nothing may change.");
  return html`<div class="calls">${left}${column("Calls made", made, madeItem, "None.")}</div>`;
}
