import { closest, distance } from "fastest-levenshtein";
import type { Fact } from "../domain/case.js";
import type { Tier } from "../domain/signal.js";
import { fixed } from "./numbers.js";
import { cut } from "./safe.js";

/** "1 case", "1,200 cases". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${fixed(n)} ${n === 1 ? one : many}`;
}

/** "a, b and c", or "a, b, c and 7 more". */
export function list(items: readonly string[], most = 5): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** The known word that `word` is most likely a slip for, if any is near enough. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const typed = word.toLowerCase();
  const best = closest(typed, known);
  if (distance(typed, best) <= Math.max(2, typed.length / 3)) return best;
  return known.find((name) => name.includes(typed) || typed.includes(name));
}

export const LONGEST_NAME = 80;

export const quoted = (name: string): string => `"${cut(name, LONGEST_NAME)}"`;

/** A few of many names. Only those that are shown are quoted, since there may be 100,000. */
export function named(names: readonly string[]): string {
  const shown = 3;
  return list(
    names.map((name, at) => (at < shown ? quoted(name) : name)),
    shown,
  );
}

/** `the word "eligible"`, or `"30 days" or "one month"`. `quote` writes the user's own text. */
export function describeFact(fact: Fact, quote: (text: string) => string): string {
  if (typeof fact === "string") return quote(fact);
  if ("any" in fact) return fact.any.map((choice) => describeFact(choice, quote)).join(" or ");
  if ("word" in fact) return `the word ${quote(fact.word)}`;
  return `${fact.final ? "a final answer" : "text"} that matches ${quote(fact.pattern)}`;
}

/** A case's facts in a row, with plain text as it stands. */
export function describeFacts(facts: Fact[] | undefined): string | undefined {
  const quote = (text: string): string => `"${text}"`;
  return facts?.map((fact) => (typeof fact === "string" ? fact : describeFact(fact, quote))).join(" · ");
}

/** A readable id, from the first words of a text. */
export function idFrom(text: string, words: number): string {
  return (
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? ["case"]
  )
    .slice(0, words)
    .join("-");
}

const TIER_WORDS: Record<Tier, string> = { L1: "rules", L2: "judge", L3: "verification" };

/** "rules + judge". */
export function tierWords(tiers: Tier[]): string {
  return tiers.map((tier) => TIER_WORDS[tier]).join(" + ");
}
