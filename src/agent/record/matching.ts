import stringify from "safe-stable-stringify";
import { type Exchange, type RequestDifference, SERVICE } from "../../domain/recording.js";
import type { Step } from "../../domain/trace.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asFields, asText, type Fields, isFields } from "../../text/json.js";
import { memoize } from "../../text/keys.js";
import { exactly } from "../../text/long-integers.js";
import { maskDeep } from "../../text/mask.js";
import { compileReplacement } from "../../text/pattern.js";
import { cut, tail } from "../../text/safe.js";
import { UNSET_HOST } from "./variables.js";
import type { Renaming } from "./varying.js";

/** Fields that only label a request for the provider's logs and caches. Frameworks fill them with random ids. */
const LABELS = [["user"], ["metadata"], ["safety_identifier"], ["prompt_cache_key"]];
const RPC_LABELS = [["id"], ["params", "_meta"]];

const SHOWN = { before: 40, after: 80 };

/** The fields in which a system prompt stands. A change there explains any in the messages, so it is named first. */
const SYSTEM = /^(system|instructions|system_?instruction)$/i;
const CONVERSATION = /^(messages|contents|input)$/;
const SCHEMA_ORDER = "the order of a schema's fields";

type Request = Pick<Exchange, "via" | "host" | "path" | "headers" | "request">;
type IsAlike = (pinned: unknown, now: unknown) => boolean;

export const ignoring = (pattern: string): ((text: string) => string) =>
  compileReplacement(pattern, "<ignored>");

/** Says which requests are the same. It remembers the texts that it has seen, so each trial has its own. */
export class RequestMatcher {
  private readonly withoutIgnored: ((text: string) => string) | undefined;
  private readonly fields: string[][];

  constructor(patterns: ReturnType<typeof ignoring>[], fields: string[]) {
    const without = (text: string): string => patterns.reduce((rest, replace) => replace(rest), text);
    this.withoutIgnored = patterns.length > 0 ? memoize(without) : undefined;
    this.fields = fields.map((path) => path.split("."));
  }

  /** Recordings store hashes. That of a request with no host is made as their first version made it. */
  hash(sent: Request): string {
    return fingerprint(sent.host === undefined ? [sent.path, this.body(sent)] : this.compared(sent));
  }

  /** All that two matching requests have alike. */
  compared(sent: Request): Fields {
    const { host, path, via } = sent;
    const body = this.body(sent);
    const { headers } = asFields(this.fields.reduce<unknown>(withoutField, { headers: sent.headers ?? {} }));
    const order = via === SERVICE ? [] : schemaOrder(body);
    return { host, path: this.withoutIgnored?.(path) ?? path, headers, body, [SCHEMA_ORDER]: order };
  }

  /** The part of a request's body that two matching ones have alike. */
  body({ via, request }: Request): unknown {
    const labels = via !== SERVICE ? LABELS : asFields(request).jsonrpc ? RPC_LABELS : [];
    const rest = [...labels, ...this.fields].reduce(withoutField, request);
    return this.withoutIgnored ? maskDeep(rest, this.withoutIgnored, String) : rest;
  }

  /** What two equal conversations have alike. Patterns apply only to what the model was told, never to what it said. */
  comparedSteps(steps: Step[]): unknown[] {
    const told = this.withoutIgnored ?? String;
    return steps.map(({ text, calls, ...step }) => ({
      ...step,
      text: step.role === "assistant" ? text : told(text),
      calls: calls.map(({ result, args, ...call }) => [
        call,
        stringify(args, exactly),
        result && [told(result.text), result.is_error],
      ]),
    }));
  }

  /** Where a request first departs from the recorded one that it follows furthest. All of them are masked. */
  difference(
    sent: Request,
    recorded: Request[],
    renaming: Renaming,
  ): Omit<RequestDifference, "request"> | undefined {
    const isAlike: IsAlike = (pinned, now) => renaming.couldFit(pinned, now);
    const found = recorded.flatMap((each) => {
      const [pinned, now] = [this.compared(each), this.compared(asRecorded(sent, each))];
      const first = firstDifference(pinned, now, [], isAlike);
      return first ? [first] : [];
    });
    const depth = ([keys]: Found): number =>
      keys.find((key) => typeof key === "number") ?? (keys[0] === "host" || keys[0] === "path" ? -2 : -1);
    const closest = found.toSorted((a, b) => depth(b) - depth(a))[0];
    return closest && described(closest, renaming);
  }
}

/** Whether a whole path ends with one that starts where a base URL ended. */
function endsWithPath(whole: string, part: string): boolean {
  const [, method = "", end = ""] = /^([A-Z]+ )?(.*)$/s.exec(part) ?? [];
  return whole.startsWith(method || "/") && whole.endsWith(end);
}

/**
 * A request as it is compared with a recorded one. Where either side's base URL is not known, any matches: a recording
 * of version 1 has none, and nor does a request whose variable is not set.
 */
export function asRecorded(sent: Request, { host, path }: Request): Request {
  if (host === undefined)
    return { via: sent.via, path: endsWithPath(sent.path, path) ? path : sent.path, request: sent.request };
  return sent.host === UNSET_HOST && endsWithPath(path, sent.path) ? { ...sent, host, path } : sent;
}

/** A model fills in a schema's fields in their order, so another order can give another answer. */
function schemaOrder(body: unknown): string[] {
  const orders: string[] = [];
  const visit = (value: unknown, key: string): void => {
    if (key === "properties" && isFields(value)) orders.push(Object.keys(value).join(", "));
    if (typeof value === "object" && value)
      for (const [name, item] of Object.entries(value)) visit(item, name);
  };
  for (const [key, value] of Object.entries(asFields(body))) if (!CONVERSATION.test(key)) visit(value, key);
  return orders.sort();
}

/** `*` stands for every item of a list, or every field of an object. */
function withoutField(value: unknown, [key, ...rest]: string[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([name, item]) => {
    if (name !== key && key !== "*") return [[name, item]];
    return rest.length === 0 ? [] : [[name, withoutField(item, rest)]];
  });
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

type Found = [keys: (string | number)[], pinned: unknown, now: unknown];

function firstDifference(pinned: unknown, now: unknown, keys: Found[0], isAlike: IsAlike): Found | undefined {
  const areLists = Array.isArray(pinned) && Array.isArray(now);
  if (!areLists && !(isFields(pinned) && isFields(now)))
    return pinned === now || isAlike(pinned, now) ? undefined : [keys, pinned, now];
  const names = [...Object.keys(now), ...Object.keys(pinned)];
  for (const name of new Set([...names.filter((each) => SYSTEM.test(each)), ...names])) {
    const at = [...keys, areLists ? Number(name) : name];
    const found = firstDifference((pinned as Fields)[name], (now as Fields)[name], at, isAlike);
    if (found) return found;
  }
  return undefined;
}

function described([keys, ...values]: Found, renaming: Renaming): Omit<RequestDifference, "request"> {
  const [pinned = "", after = ""] = values.map(asText);
  // The clock at the top of a prompt would otherwise be shown in place of an edit further down.
  const renamed = renaming.withNamesOf(after, pinned);
  const before = renamed === after ? pinned : renamed;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - SHOWN.before);
  const shown = (text: string): string =>
    (start > 0 ? "…" : "") + cut(tail(text, text.length - start), SHOWN.before + SHOWN.after);
  const named = keys[0] === "body" ? keys.slice(1) : keys[0] === SCHEMA_ORDER ? [SCHEMA_ORDER] : keys;
  const at = named.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  return {
    at: cut(at.replace(/^\./, ""), SHOWN.after) || "the body",
    pinned: shown(before),
    now: shown(after),
  };
}
