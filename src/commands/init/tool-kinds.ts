import { snakeCase } from "../../io/table-columns.js";

const READS = new Set(
  (
    "get list search find lookup look read fetch query retrieve describe show view count browse " +
    "calculate compute think convert translate summarize"
  ).split(" "),
);
const CHANGES = new Set(
  (
    "create add update set edit delete remove cancel book send post write pay refund order save " +
    "insert modify submit execute run move mark reset"
  ).split(" "),
);
const HANDS_OVER = /(^|_)(escalate|escalation|human|humans|live_agent|operator)(_|$)/;

export interface ToolKinds {
  read_only_tools: string[];
  handover_tools: string[];
}

/** A guess from the tools' names. A hand-over changes nothing in the world, so it is read-only too. */
export function toolKinds(names: Iterable<string>): ToolKinds {
  const tools = [...new Set(names)].sort();
  const handover_tools = tools.filter((name) => HANDS_OVER.test(snakeCase(name)));
  return {
    read_only_tools: tools.filter((name) => onlyReads(name) || handover_tools.includes(name)),
    handover_tools,
  };
}

/** The first verb decides, so `get_order` reads, unless a second is joined to it, as in `get_or_create`. */
function onlyReads(name: string): boolean {
  const words = snakeCase(name).split("_");
  const verb = words.find((word) => READS.has(word) || CHANGES.has(word));
  const joinsChange = words.some((word, at) => CHANGES.has(word) && /^(and|or)$/.test(words[at - 1] ?? ""));
  return verb !== undefined && READS.has(verb) && !joinsChange;
}
