// Finds the ids and amounts that the agent says or passes to a tool, and that nothing gave it before. It reads every
// trace of every push, so the cheap tests come first.

import type { Case } from "../../domain/case.js";
import type { UnsourcedFact } from "../../domain/metric.js";
import type { ToolDefinition, Trace } from "../../domain/trace.js";
import { shortHash } from "../../text/fingerprint.js";
import { memoize } from "../../text/keys.js";
import { HIDDEN, type Masks, maskData, masksFor } from "../../text/mask.js";
import { MOMENT } from "./actions.js";
import { withoutReasoning } from "./reasoning.js";
import { centsOf, NUMBER_GOES_ON, Sources, withPlainDigits } from "./sources.js";

const CODES =
  "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|KRW|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|TRY|ZAR|AED|SAR|ILS|RUB|IDR|THB";
/** The signs of currencies. A Unicode property would make the search twice as slow. */
const SIGN = "[$¢-¥֏؋৳฿៛\u20A0-\u20C0﷼＄￠￡￥￦]";
const BEFORE = String.raw`${SIGN}|\b(?:${CODES}|Rs\.?|Rp|RM|kr\.?|Fr\.)`;
const AFTER = [
  String.raw`${SIGN}(?!\d)|[元円块원]|บาท|руб|грн|ريال|درهم|دولار|جنيه|रुपये|zł|Kč|đồng|[Dd][oó]ll?ar|[Ee]uro|[Ff]ran[ck]|kron|rupee|peso`,
  String.raw`(?:${CODES}|usd|eur|kr|Ft|TL|lei|lira|yen|yuan|reais|pounds)\b`,
].join("|");

/** It starts at a number's first digit, which is quick to find. The groups are set for an amount, and not for an id. */
const FACT = new RegExp(
  String.raw`\d(?<!\d\d)(?:(?<=(${BEFORE})\s?\d)${NUMBER_GOES_ON}|${NUMBER_GOES_ON}(?![\d:,.-])(?=\s?(${AFTER}))|` +
    String.raw`(?:(?<=[A-Za-z][_-]?\d|#\d)|\d{0,40}[A-Z]|\d{5})[\w-]{0,80})`,
  "g",
);
/** After these a number is rounded, or only a part of the amount. */
const SCALE = /\s?(?:(?:[kKM]|bn|Mio|thousand|lakh|crore)\b|[mb]illi|[万千億亿만천])/y;

/** "GPT-4", "base64" and "100GB" are words. A generated UUID is meant to be new. */
function isId(token: string): boolean {
  const hasShape = /^#\d{3}|^(?=.{5})(?:\D*\d){3}|^[A-Z\d]{6,}$/.test(token);
  return hasShape && !/^\d+-?[A-Za-z-]+$|^[a-z]+-(19|20)\d\d$|^[\da-f]{8}-[\da-f]{4}-/.test(token);
}

const keyKind = memoize((key): UnsourcedFact["kind"] | "generated" | "other" => {
  if (/idempoten|nonce|uuid|(request|trace|correlation|session)_?id/i.test(key)) return "generated";
  if (/(^|_)id$|[a-z]Id$/.test(key)) return "id";
  return /(amount|price|cost|fee)(_?(usd|eur|cents))?$/i.test(key) ? "amount" : "other";
});

type Found = Pick<UnsourcedFact, "kind"> & { text: string; value: string };

type Amount = Found & { cents: number[] };

function amountAt(
  { 0: written, 1: before, 2: after, index }: RegExpExecArray,
  text: string,
): Amount | undefined {
  SCALE.lastIndex = index + written.length;
  if (SCALE.test(text) || /[万千億亿만천]/.test(text[index - 1] ?? "")) return undefined;
  const shown = before ? before + written : `${written} ${after}`;
  return { kind: "amount", text: shown, value: written, cents: centsOf(written) };
}

const IN_ID = new Set([...Array(128).keys()].filter((code) => /[\w#-]/.test(String.fromCharCode(code))));

function unsourcedIdAt(
  { 0: rest, index }: RegExpExecArray,
  text: string,
  sources: Sources,
): Found | undefined {
  let start = index;
  while (start > index - 80 && IN_ID.has(text.charCodeAt(start - 1))) start--;
  const id = text.slice(start, index + rest.length);
  if (sources.hasId(id) || !isId(id) || MOMENT.test(id) || sources.hasIdLoosely(id)) return undefined;
  const isFraction = /\d[.,]$/.test(text.slice(Math.max(0, start - 2), start));
  return isFraction ? undefined : { kind: "id", text: id, value: id };
}

function inText(text: string, sources: Sources): Found[] {
  const found: Found[] = [];
  const amounts: Amount[] = [];
  FACT.lastIndex = 0;
  for (let match = FACT.exec(text); match; match = FACT.exec(text)) {
    const isAmount = (match[1] ?? match[2]) !== undefined;
    const amount = isAmount && amountAt(match, text);
    const id = !isAmount && unsourcedIdAt(match, text, sources);
    if (amount) amounts.push(amount);
    if (id) found.push(id);
  }
  if (amounts.length > 0) found.push(...sources.lacking(amounts, text));
  if (found.length === 0) return found;
  const answer = withoutReasoning(text);
  return found.filter(({ value }) => answer.includes(value));
}

/** It has a digit, and is no date. */
const ONE_WORD = /^(?!\d{4}-\d\d-)[A-Za-z_#.,-]*\d[\w#.,-]*$/;

function inValue(value: unknown, key: string, sources: Sources): Found | undefined {
  const kind = keyKind(key);
  if (typeof value === "string" ? value.length > 80 || !ONE_WORD.test(value) : kind === "other")
    return undefined;
  const text = String(value);
  if (kind !== "amount" && sources.wasSeen(text)) return undefined;
  if (kind === "amount" && /^\d[\d.,]{0,14}$/.test(text))
    return sources.lacking([{ kind, text, value: text, cents: centsOf(text) }], "")[0];
  // A long integer was rounded when it was parsed.
  const isNamedId =
    kind === "id" && text.length > 2 && (typeof value === "string" || Number.isSafeInteger(value));
  const looksLikeId = kind !== "generated" && typeof value === "string" && !/[.,]/.test(text) && isId(text);
  if (!(isNamedId || looksLikeId) || sources.hasId(text) || MOMENT.test(text)) return undefined;
  return sources.hasIdLoosely(text) ? undefined : { kind: "id", text, value: text };
}

function inArguments(value: unknown, key: string, sources: Sources, found: Found[] = []): Found[] {
  if (typeof value !== "object") {
    const fact = inValue(value, key, sources);
    if (fact) found.push(fact);
  } else if (Array.isArray(value)) for (const item of value) inArguments(item, key, sources, found);
  else for (const name in value) inArguments(value[name as keyof object], name, sources, found);
  return found;
}

const MOST_FACTS = 30;
const NONE: UnsourcedFact[] = [];

export function unsourcedFacts(
  trace: Pick<Trace, "steps" | "tools">,
  { id, input, metadata }: Pick<Case, "id" | "input" | "metadata">,
  tools: ToolDefinition[] | undefined,
  masks: Masks,
): UnsourcedFact[] {
  const sources = new Sources(input, metadata, tools ?? trace.tools);
  const facts: UnsourcedFact[] = [];
  // An id may be a piece of a secret, which masking would not know by itself.
  const isSecret = (text: string, source: unknown): boolean =>
    !JSON.stringify(maskData(source, masksFor(trace.steps, masks).mask)).includes(text);
  const add = (found: Found[], source: unknown, step: number, call?: number): void => {
    if (found.length === 0) return;
    for (const { kind, value, text: written } of found.slice(0, MOST_FACTS - facts.length)) {
      const text = kind === "id" && isSecret(written, source) ? HIDDEN : written;
      const hash = shortHash(id, kind === "amount" ? String(centsOf(value)[0]) : text.toLowerCase());
      if (!facts.some((each) => each.hash === hash)) facts.push({ kind, hash, text, step, call });
    }
  };
  let step = -1;
  for (const { role, text, calls, unsent } of trace.steps) {
    step++;
    if (role !== "assistant") sources.add(text, role);
    else if (text !== "" && !unsent) add(inText(withPlainDigits(text), sources), text, step);
    let call = 0;
    for (const { args } of calls) add(inArguments(args, "", sources), args, step, call++);
    // Only now: a tool's error often repeats the id that the agent made up.
    for (const { result } of calls) sources.add(result?.text ?? "", "tool");
  }
  return facts.length > 0 ? facts : NONE;
}
