// Guesses which tools change nothing. An agent may call such a tool anywhere, so a tool in doubt is one that writes.

import type { ChecksConfig } from "../../config/checks.js";
import type { ToolDefinition } from "../../domain/trace.js";
import { snakeCase } from "../../io/table-cells.js";
import { memoize } from "../../text/keys.js";
import { toolSet, withoutNamespace } from "./names.js";

export interface ToolKinds {
  read_only_tools: string[];
  handover_tools: string[];
}

/** What a tool's definition says of it outranks its name. */
export function toolKinds(tools: Pick<ToolDefinition, "name" | "read_only">[]): ToolKinds {
  const names = [...new Set(tools.map(({ name }) => name))].sort();
  const declared = (hint: boolean): Set<string> =>
    new Set(tools.filter(({ read_only }) => read_only === hint).map(({ name }) => name));
  const [reads, writes] = [declared(true), declared(false)];
  const handover_tools = names.filter((name) => HANDS_OVER.test(ownName(name)));
  // Hand-overs have a measure of their own. Good conversations often end in one, and would fail as extra calls.
  const isHarmless = (name: string): boolean =>
    reads.has(name) || isPlainLookUp(name) || handover_tools.includes(name);
  return { read_only_tools: names.filter((name) => !writes.has(name) && isHarmless(name)), handover_tools };
}

/** In snake_case, and without a namespace such as `crm.` or `mcp__github__`. */
function ownName(name: string): string {
  return snakeCase(withoutNamespace(name));
}

const HANDS_OVER =
  /^(escalate|(escalate|transfer|hand_?(off|over))_to_(an?_)?(human|person|operator|live)(_(agent|support|operator))?s?|human_(hand_?(off|over)|escalation)|(ask|request|call)_human)$/;

const STARTS_WITH_LOOK_UP =
  /^(get|list|search|find|look_?up|read|fetch|retrieve|describe|view|count|calculate|think|(web|google|file|docs?|kb|knowledge(_base)?|vector|semantic)_(search|lookup))(_|$)/;

/** Words that join a second action to the first, or are one. Those that are more often nouns, like "order", are not here. */
const DOES_MORE = new Set(
  `and or then n plus new next lock lease token sale sql
  accept acquire add append apply approve archive assign ban block buy cancel claim clear close consume create
  deactivate decrement delete deploy destroy disable dismiss drop edit enable erase exec execute fix generate grant
  import increment insert install kill mark merge modify move notify overwrite patch pay pop publish purge put
  rebuild refresh reindex reject remove rename replace reserve reset restart restore revoke rotate run save sell send
  set start stop submit sync terminate truncate update upload upsert wipe write`.split(/\s+/),
);

export function isPlainLookUp(name: string): boolean {
  const own = ownName(name);
  const words = snakeCase(name).split("_");
  // Many things are listed to be seen, and one thing is listed to be sold.
  const listsOneThing = own.startsWith("list_") && !/(s|_all|_dir|_directory)(_|$)/.test(own);
  const doesMore = /[&+]/.test(name) || words.some((word) => DOES_MORE.has(word));
  return STARTS_WITH_LOOK_UP.test(own) && !listsOneThing && !doesMore;
}

/** Without `read_only_tools`, the tools' names and definitions tell. A look-up more or less is no change of action. */
export function readOnlyTest(config: ChecksConfig, tools: ToolDefinition[] = []): (name: string) => boolean {
  if (config.read_only_tools.length > 0) return toolSet(config.read_only_tools);
  return memoize(
    (name) => toolKinds([tools.find((tool) => tool.name === name) ?? { name }]).read_only_tools.length > 0,
  );
}
