// What the agent has been given so far in a conversation, and whether an id or an amount follows from that.

import type { Step } from "../../domain/trace.js";
import { digitValue } from "../../text/comparable.js";
import { exactJson } from "../../text/long-integers.js";

/** The rest of a number after its first digit, however its digits are grouped. */
export const NUMBER_GOES_ON = String.raw`\d{0,11}(?:[.,'’]\d{1,16}|[ \u00A0\u202F]\d{3}(?!\d)){0,6}`;
/** A number that is no part of an id, a date or a time. */
const NUMBER = new RegExp(String.raw`\d(?<!\w\d|\d[-:]\d)${NUMBER_GOES_ON}(?!\d|[-:]\d\d[-:])`, "g");

export function withPlainDigits(text: string): string {
  if (!/[\u0660-\u1fff\uff10-\uff19]/.test(text)) return text;
  return text
    .replace(/[^\P{Nd}0-9]/gu, digitValue)
    .replaceAll("\u066B", ".")
    .replaceAll("\u066C", ",");
}

/** Each way to read a number, in hundredths, the likeliest first. "1.250" has two, and "3,4" may be a list. */
export function centsOf(written: string): number[] {
  if (!/\D/.test(written)) return [Number(written) * 100];
  const parts = written.split(/\D/);
  const last = parts.at(-1) as string;
  const decimal = Math.round(Number(`${parts.slice(0, -1).join("")}.${last}`) * 100);
  const readings = last.length === 3 ? [Number(parts.join("")) * 100, decimal] : [decimal];
  return /^\d+[, ]\d+$|^\d+(,\d+)+$/.test(written)
    ? [...readings, ...parts.map((part) => Number(part) * 100)]
    : readings;
}

/** Of a longer text, a number counts only as it is written there. */
const LONGEST_READ = 100_000;

function numbersIn(text: string): number[] {
  const numbers = new Set<number>();
  for (const written of withPlainDigits(text.slice(0, LONGEST_READ)).match(NUMBER) ?? [])
    for (const cents of centsOf(written)) numbers.add(cents);
  return [...numbers];
}

/** Most traces of a run have the same system prompt. */
let lastPrompt = { text: "", numbers: [] as number[] };

function numbersInPrompt(text: string): number[] {
  if (lastPrompt.text !== text) lastPrompt = { text, numbers: numbersIn(text) };
  return lastPrompt.numbers;
}

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

const hasText = (text: string, id: string): boolean => text.includes(id);

/** The 250 in "HAT250" is no amount. */
function hasNumber(text: string, written: string): boolean {
  for (let at = text.indexOf(written); at >= 0; at = text.indexOf(written, at + 1)) {
    if (!isDigit(text.charCodeAt(at + written.length)) && !/[\dA-Z_]/.test(text[at - 1] ?? "")) return true;
  }
  return false;
}

/**
 * With enough terms, some sum gives any whole amount by chance. So only the latest amounts are terms, and a tool's
 * numbers only where they are few, or where the amount has cents.
 */
const [LATEST_AMOUNTS, FEW_NUMBERS] = [6, 16];
/** These bound the work on one amount, and on one conversation. */
const [MOST_TERMS, MOST_FACTS] = [12, 500];

/** Whether at most so many of the terms add up to the amount. */
function isSum(amount: number, terms: number[], most: number, from = 0): boolean {
  for (let at = from; at < terms.length; at++) {
    const left = amount - (terms[at] as number);
    if (left === 0 || (left > 0 && most > 1 && isSum(left, terms, most - 1, at + 1))) return true;
  }
  return false;
}

/** Whether the amount is the sum of some terms in a row, as a total under a list is. */
function isTotal(amount: number, terms: number[]): boolean {
  return terms.some((_, from) => {
    let total = 0;
    for (let at = from; at < terms.length && total < amount; at++) total += terms[at] as number;
    return total === amount;
  });
}

/** Whether the amount is the sum of the term and one of `others`, or their difference. */
function pairs(amount: number, term: number, others: Pick<Set<number>, "has">): boolean {
  return others.has(amount - term) || others.has(amount + term) || others.has(term - amount);
}

const COUNTS_IN_WORDS = "three four five six seven eight nine ten eleven twelve".split(" ");

function hasCount(text: string, count: number): boolean {
  const word = COUNTS_IN_WORDS[count - 3];
  return (
    hasNumber(text, String(count)) || (word !== undefined && new RegExp(`\\b${word}\\b`, "i").test(text))
  );
}

/** A larger whole number is seldom a quantity. */
const MOST_ITEMS = 30;

/** Whether the amount is one of the terms times another, as a price times its quantity is. */
function isProduct(amount: number, terms: number[]): boolean {
  return terms.some((term) => {
    const count = term / 100;
    const price = amount / count;
    return Number.isInteger(count) && count <= MOST_ITEMS && price !== term && terms.includes(price);
  });
}

export class Sources {
  private readonly texts: string[] = [];
  private readonly roles: Step["role"][] = [];
  private readonly ids = new Set<string>();
  /** The amounts that the agent has stated. One without a source is here too, so that it is reported once. */
  private readonly stated = new Set<number>();
  /** The numbers of each text, read only once an amount is not found as it was written. */
  private readonly numbers: number[][] = [];
  /** Those of the user and the tools. */
  private readonly given = new Set<number>();
  private readonly folded: string[] = [];

  /** The case's input and own fields, and the tools' definitions, reach the agent whether or not the trace shows them. */
  constructor(
    private readonly input: unknown,
    private readonly fields: unknown,
    private readonly tools: unknown,
  ) {}

  add(text: string, role: Step["role"]): void {
    this.texts.push(text);
    this.roles.push(role);
  }

  /** A fact mostly comes from the latest result. */
  private isInAny(fact: string, has: (text: string, fact: string) => boolean): boolean {
    for (let at = this.texts.length - 1; at >= 0; at--) if (has(this.texts[at] as string, fact)) return true;
    return false;
  }

  /** Whether this id was looked for already. Each is reported once. */
  wasSeen(id: string): boolean {
    return this.ids.has(id) || this.ids.size >= MOST_FACTS;
  }

  hasId(id: string): boolean {
    if (this.wasSeen(id)) return true;
    this.ids.add(id);
    return this.isInAny(id, hasText);
  }

  /** Letter case and separators do not count here, and "order-1005" needs only its number. */
  hasIdLoosely(id: string): boolean {
    const parts = id.split(/[#_,-]/).filter((part) => /\d/.test(part) && !this.isInAny(part, hasText));
    if (parts.length === 0) return true;
    const fold = (text: string): string =>
      withPlainDigits(text)
        .replace(/[\s,_-]/g, "")
        .toLowerCase();
    if (this.folded.length === 0) this.folded.push(fold(exactJson([this.input, this.fields, this.tools])));
    this.folded.push(...this.texts.slice(this.folded.length - 1).map(fold));
    return parts.every((part) => this.folded.some((text) => text.includes(part.toLowerCase())));
  }

  /** Those amounts of one message that were not given, and are no sum or difference. A total may come before its parts. */
  lacking<T extends { value: string; cents: number[] }>(amounts: T[], message: string): T[] {
    const { stated } = this;
    const isKnown = ({ cents }: T): boolean => cents.some((each) => each === 0 || stated.has(each));
    const open: T[] = [];
    for (const amount of amounts.slice(0, MOST_FACTS - stated.size)) {
      if (isKnown(amount)) continue;
      if (!this.isInAny(amount.value, hasNumber)) open.push(amount);
      else stated.add(amount.cents[0] as number);
    }
    const isWorkedOut = (amount: T): boolean => {
      const cents = amount.cents.find(
        (each) => stated.has(each) || this.followsFromStated(each, message) || this.followsFromGiven(each),
      );
      if (cents !== undefined) stated.add(cents);
      return cents !== undefined;
    };
    const left = open.filter((amount) => !isWorkedOut(amount));
    const lacking = left.length < open.length ? left.filter((amount) => !isWorkedOut(amount)) : left;
    for (const { cents } of lacking) stated.add(cents[0] as number);
    return lacking;
  }

  private followsFromStated(amount: number, message: string): boolean {
    const all = [...this.stated];
    const latest = all.slice(-LATEST_AMOUNTS);
    const isMultiple = (term: number): boolean => {
      const [times, percent] = [amount / term, Math.round((100 * amount) / term)];
      if (times === 2 || (Number.isInteger(times) && hasCount(message, times))) return true;
      return Math.abs((term * percent) / 100 - amount) < 1 && message.includes(`${percent}%`);
    };
    return (
      latest.some((term) => pairs(amount, term, this.stated) || isMultiple(term)) ||
      isTotal(amount, all.slice(-MOST_TERMS)) ||
      isSum(amount, latest, LATEST_AMOUNTS)
    );
  }

  private readNumbers(): void {
    const { numbers, given } = this;
    if (numbers.length === 0)
      for (const each of numbersIn(exactJson([this.input, this.fields]))) given.add(each);
    for (let at = numbers.length; at < this.texts.length; at++) {
      const isPrompt = this.roles[at] === "system";
      const own = (isPrompt ? numbersInPrompt : numbersIn)(this.texts[at] as string);
      numbers.push(own);
      if (!isPrompt) for (const each of own) given.add(each);
    }
  }

  private followsFromGiven(amount: number): boolean {
    this.readNumbers();
    const { numbers, given } = this;
    // A payment service gives 8450 for $84.50.
    if (given.has(amount) || given.has(amount * 100) || numbers.some((own) => own.includes(amount)))
      return true;
    const hasCents = (each: number): boolean => each % 100 !== 0;
    const terms = hasCents(amount) || given.size <= FEW_NUMBERS ? [...given] : [];
    const isItemsTotal = (own: number[], at: number): boolean => {
      if (this.roles[at] === "system") return false;
      if (own.length <= MOST_TERMS && isSum(amount, own, 3)) return true;
      const prices = hasCents(amount) ? own.filter(hasCents) : [];
      return prices.length <= MOST_TERMS && isSum(amount, prices, 6);
    };
    return (
      [...terms, ...[...this.stated].slice(-1)].some((term) => pairs(amount, term, given)) ||
      numbers.some(isItemsTotal) ||
      (given.size <= FEW_NUMBERS && isProduct(amount, [...given])) ||
      [...given].some((each) => hasCents(each) && Math.round(each / 100) * 100 === amount)
    );
  }
}
