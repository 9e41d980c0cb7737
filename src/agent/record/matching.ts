import type { Exchange, RequestDifference } from "../../domain/recording.js";
import type { Step } from "../../domain/trace.js";
import { fingerprint } from "../../text/fingerprint.js";
import { asText, type Fields, isFields } from "../../text/json.js";
import { memoize } from "../../text/keys.js";
import { exactJson } from "../../text/long-integers.js";
import { maskDeep } from "../../text/mask.js";
import { compileReplacement } from "../../text/pattern.js";
import { cut, tail } from "../../text/safe.js";

/** Fields that only label a request for the provider's logs and caches. Frameworks fill them with random ids. */
const LABELS = ["user", "metadata", "safety_identifier", "prompt_cache_key"];

const SHOWN = { before: 40, after: 80 };

type Request = Pick<Exchange, "path" | "request">;

export const ignoring = (pattern: string): ((text: string) => string) =>
  compileReplacement(pattern, "<ignored>");

/** Says which requests are the same. It remembers the texts that it has seen, so each trial has its own. */
export class RequestMatcher {
  private readonly withoutIgnored: ((text: string) => string) | undefined;
  private readonly fields: string[][];

  constructor(patterns: ReturnType<typeof ignoring>[], fields: string[]) {
    const without = (text: string): string => patterns.reduce((rest, replace) => replace(rest), text);
    this.withoutIgnored = patterns.length > 0 ? memoize(without) : undefined;
    this.fields = [...LABELS, ...fields].map((path) => path.split("."));
  }

  hash(sent: Request): string {
    return fingerprint([sent.path, this.compared(sent)]);
  }

  /** Whether two conversations are the same. Patterns apply only to what the model was told, never to what it said. */
  isSame(steps: Step[], pinned: Step[]): boolean {
    const told = this.withoutIgnored ?? String;
    const compared = ({ text, calls, ...step }: Step): unknown => ({
      ...step,
      text: step.role === "assistant" ? text : told(text),
      calls: calls.map(({ result, ...call }) => [
        exactJson(call),
        result && [told(result.text), result.is_error],
      ]),
    });
    return fingerprint(steps.map(compared)) === fingerprint(pinned.map(compared));
  }

  /** Where a request first departs from the recorded one that it follows furthest. All of them are masked. */
  difference(sent: Request, recorded: Request[]): Omit<RequestDifference, "request"> | undefined {
    const now = this.compared(sent);
    const found = recorded
      .filter(({ path }) => path === sent.path)
      .map((each) => firstDifference(this.compared(each), now, []))
      .filter((each) => each !== undefined);
    const [first] = recorded;
    if (first && recorded.every(({ path }) => path !== sent.path))
      found.push([["path"], first.path, sent.path]);
    const depth = ([keys]: Found): number => keys.find((key) => typeof key === "number") ?? -1;
    const closest = found.toSorted((a, b) => depth(b) - depth(a))[0];
    return closest && described(closest);
  }

  /** The part of a request that two matching ones have alike. */
  compared({ request }: Request): unknown {
    const kept = this.fields.reduce(withoutField, request);
    return this.withoutIgnored ? maskDeep(kept, this.withoutIgnored, String) : kept;
  }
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

function firstDifference(pinned: unknown, now: unknown, keys: Found[0]): Found | undefined {
  const areLists = Array.isArray(pinned) && Array.isArray(now);
  if (!areLists && !(isFields(pinned) && isFields(now)))
    return pinned === now ? undefined : [keys, pinned, now];
  for (const key of new Set([...Object.keys(now), ...Object.keys(pinned)])) {
    const found = firstDifference((pinned as Fields)[key], (now as Fields)[key], [
      ...keys,
      areLists ? Number(key) : key,
    ]);
    if (found) return found;
  }
  return undefined;
}

function described([keys, ...values]: Found): Omit<RequestDifference, "request"> {
  const [before = "", after = ""] = values.map(asText);
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - SHOWN.before);
  const shown = (text: string): string =>
    (start > 0 ? "…" : "") + cut(tail(text, text.length - start), SHOWN.before + SHOWN.after);
  const at = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  return {
    at: cut(at.replace(/^\./, ""), SHOWN.after) || "the body",
    pinned: shown(before),
    now: shown(after),
  };
}
