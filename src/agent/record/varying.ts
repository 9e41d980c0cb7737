// What varies by itself is renamed, and not ignored. Only three things do: the trial's own clock time, the project's
// folder, and a value that was another when `pin` replayed the recording. Anything else is a real difference.

import type { Clock, Exchange, ModelReply, Varies } from "../../domain/recording.js";
import { SERVICE } from "../../domain/recording.js";
import { asFields, isFields } from "../../text/json.js";
import { textsIn } from "../../text/mask.js";
import { hasHour, isOnClock, isTime, isWeekday, readClocksAlike, TIME } from "./clock.js";
import { newParts } from "./parts.js";
import { namesKeptContent } from "./state.js";
import { withStreamedText } from "./wire.js";

/** A time, an escape of JSON or of a URL, a decimal number, or a run of letters and digits such as an id. */
const WORD = new RegExp(String.raw`${TIME}|\\u\w{4}|\\[nrt]|%[\dA-F]{2}|\d+\.\d+(?![\w-])|[\w-]+`, "g");
const NUMBER = /^-?\d+(\.\d+)?$/;
const PREFIX = /^[A-Za-z]{2,}[-_]/;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

/** When and where a trial runs. */
export interface Surroundings {
  clock: () => Clock;
  folder: string;
}

/** The words that the agent brought up itself: no reply had them before, and nor did `given`. */
export function ownWords(exchanges: Exchange[], given: unknown, after: unknown): Set<string> {
  const told = new Set(textsIn(given).flatMap(wordsIn));
  const [own, seen] = [new Set<string>(), new Set<unknown>()];
  const add = (data: unknown): void => {
    for (const text of textsIn(data)) for (const word of wordsIn(text)) if (!told.has(word)) own.add(word);
  };
  for (const { via, path, headers, request, reply } of exchanges) {
    add([via === SERVICE ? path : "", headers, newParts(request, seen)]);
    if (reply && !("base64" in reply))
      for (const text of textsIn(reply)) for (const word of wordsIn(text)) told.add(word);
  }
  add(after);
  // A reply's `created` often has the very second that a tool then reads from its own clock.
  const toServices = exchanges
    .filter(({ via }) => via === SERVICE)
    .map(({ path, request }) => [path, request]);
  return new Set([...own, ...textsIn(toServices).flatMap(wordsIn).filter(hasHour)]);
}

/** The clock and the folder, each only if the trial shows it. Most recordings then have neither. */
export function surroundingsIn(words: Set<string>, texts: string[], { clock, folder }: Surroundings): Varies {
  const now = clock();
  return {
    clock: [...words].some((word) => isOnClock(word, now)) ? now : undefined,
    folder: folder.length > 1 && texts.some((text) => text.includes(folder)) ? folder : undefined,
  };
}

/** An id keeps its form. A word in its place, such as "undefined", shows a fault. */
function areAlike(old: string, word: string): boolean {
  if (NUMBER.test(old) || NUMBER.test(word))
    return NUMBER.test(old) === NUMBER.test(word) || old.length === word.length;
  const [before, now] = [PREFIX.exec(old)?.[0], PREFIX.exec(word)?.[0]];
  if ((before && now && before !== now) || /undefined|null|none|unknown|error/i.test(word)) return false;
  const slack = Math.min(old.length, word.length) >= 8 ? 3 : Number(before !== undefined && before === now);
  return /\d/.test(old + word) && Math.abs(old.length - word.length) <= slack;
}

/** What two values would need to be the same. */
interface Fit {
  pairs: Map<string, string>;
  /** The texts and words that are equal on both sides. */
  equal: string[];
  movesFolder: boolean;
}

/** The new names for one recording's old ones, as far as a trial has shown them. */
export class Renaming {
  /** The old values that were renamed because they are in `varies.values`. */
  readonly renamedValues = new Set<string>();
  /** Each new word, by the old one. */
  private readonly names = new Map<string, string>();
  private readonly values: Set<string>;
  private movesFolder = false;

  /** `isLearning`: `then.values` only may vary, and this trial is to find out which do. */
  constructor(
    private readonly then: Varies,
    private readonly now: Surroundings,
    private readonly isLearning = false,
  ) {
    this.values = new Set(then.values);
  }

  get isUsed(): boolean {
    return this.names.size > 0 || this.movesFolder;
  }

  /** Whether `now` is `pinned` with new names. If it is, they hold from here on. */
  fits(pinned: unknown, now: unknown): boolean {
    const fit = this.fitOf(pinned, now);
    if (!fit) return false;
    this.movesFolder ||= fit.movesFolder;
    for (const [old, word] of fit.pairs) {
      this.names.set(old, word);
      if (this.values.has(old) && !this.readsClock(old, word)) this.renamedValues.add(old);
      // A model may repeat only the date of a time, or only the number of a ticket.
      const [oldPart, part] = [old, word].map((each) =>
        isTime(each) ? /^\d{4}-\d\d-\d\d/.exec(each)?.[0] : each.replace(PREFIX, ""),
      );
      if (oldPart && part && oldPart !== part && oldPart.length >= 4) this.names.set(oldPart, part);
    }
    return true;
  }

  couldFit(pinned: unknown, now: unknown): boolean {
    return this.fitOf(pinned, now) !== undefined;
  }

  /** A recorded reply with the new names. A model's numbers are mostly counts, so only its calls' are renamed. */
  inReply(reply: ModelReply, isModels: boolean): ModelReply {
    if (!this.isUsed || "base64" in reply) return reply;
    const rename = (text: string): string => this.inText(text);
    if ("text" in reply) return { ...reply, text: rename(reply.text) };
    if ("json" in reply) return { json: renamed(reply.json, rename, !isModels) };
    // A stream may cut a word in two. Each is first blanked out across the events, and its new name put at its start.
    const waiting: string[] = [];
    const blanked = withStreamedText(reply.events, (text) =>
      text.replace(WORD, (word) => {
        if (this.nameFor(word) === word) return word;
        waiting.push(this.nameFor(word));
        return "\ufdd0".padEnd(word.length, "\ufdd1");
      }),
    );
    const fill = (text: string): string =>
      rename(text).replace(/\ufdd0|\ufdd1/g, (mark) =>
        mark === "\ufdd0" ? (waiting.shift() as string) : "",
      );
    const events = blanked.map(({ pieces, ...each }) => ({
      ...each,
      data: renamed(each.data, fill, !isModels),
    }));
    return { ...reply, events };
  }

  inText(text: string): string {
    const named = text.replace(WORD, (word) => this.nameFor(word));
    return this.movesFolder ? moved(named, this.then.folder as string, this.now.folder) : named;
  }

  /** A pinned text with the new names that `text` has, though the two do not fit. What still differs is a real change. */
  withNamesOf(text: string, pinned: string): string {
    const [words, { folder }, clock] = [new Set(wordsIn(text)), this.then, this.now.clock()];
    const readings = [...words].filter((word) => isOnClock(word, clock));
    const named = pinned.replace(WORD, (old) => {
      if (words.has(old)) return old;
      if (words.has(this.nameFor(old))) return this.nameFor(old);
      return readings.find((word) => this.readsClock(old, word)) ?? old;
    });
    const hasMoved = folder !== undefined && text.includes(this.now.folder);
    return hasMoved ? moved(named, folder, this.now.folder) : named;
  }

  /** A value of this trial with the old names. `pinned` is what it may stand for, if that is not known yet. */
  asPinned<T>(value: T, pinned?: { old: unknown; now: unknown }): T {
    const fit = pinned && this.fitOf(pinned.old, pinned.now);
    const olds = new Map([...this.names, ...(fit?.pairs ?? [])].map(([old, word]) => [word, old]));
    const movesFolder = this.movesFolder || fit?.movesFolder;
    if (olds.size === 0 && !movesFolder) return value;
    const rename = (text: string): string =>
      (movesFolder ? moved(text, this.now.folder, this.then.folder as string) : text).replace(
        WORD,
        (word) => olds.get(word) ?? word,
      );
    return renamed(value, rename, true) as T;
  }

  /** A weekday has too many other uses to be renamed wherever it stands. */
  private nameFor(word: string): string {
    return this.names.has(word) && !isWeekday(word) ? (this.names.get(word) as string) : word;
  }

  private fitOf(pinned: unknown, now: unknown): Fit | undefined {
    const fit: Fit = { pairs: new Map(), equal: [], movesFolder: false };
    if (!this.fitsValue(pinned, now, fit, "")) return undefined;
    // A value that changes in one place and stays in another means two things, and a reply could mean either.
    const isAmbiguous = (old: string): boolean =>
      !hasHour(old) &&
      !isWeekday(old) &&
      !this.names.has(old) &&
      fit.equal.some((text) => text.includes(old) && wordsIn(text).includes(old));
    return [...fit.pairs.keys()].some(isAmbiguous) ? undefined : fit;
  }

  private fitsValue(old: unknown, now: unknown, fit: Fit, key: string): boolean {
    if (Array.isArray(old) && Array.isArray(now))
      return old.length === now.length && old.every((item, at) => this.fitsValue(item, now[at], fit, key));
    if (isFields(old) && isFields(now)) {
      const keys = [...new Set([...Object.keys(old), ...Object.keys(now)])];
      return keys.every((name) => this.fitsValue(old[name], now[name], fit, name));
    }
    if (typeof old !== typeof now || (typeof old !== "string" && typeof old !== "number")) return old === now;
    if (old === now) return fit.equal.push(String(old)) > 0;
    return !namesKeptContent(key) && this.fitsText(String(old), String(now), fit);
  }

  private fitsText(pinned: string, text: string, fit: Fit): boolean {
    const { folder } = this.then;
    const old =
      folder !== undefined && text.includes(this.now.folder)
        ? moved(pinned, folder, this.now.folder)
        : pinned;
    fit.movesFolder ||= old !== pinned;
    if (old.replace(WORD, "w") !== text.replace(WORD, "w")) return false;
    const words = wordsIn(text);
    return wordsIn(old).every((before, at) => {
      const word = words[at] as string;
      if (before === word) return fit.equal.push(word) > 0;
      if (this.names.get(before) === word) return true;
      if (!this.readsClock(before, word) && !this.mayRename(before, word, fit)) return false;
      fit.pairs.set(before, word);
      return true;
    });
  }

  private readsClock(old: string, word: string, anyLead = false): boolean {
    const { clock } = this.then;
    return clock !== undefined && readClocksAlike([old, clock], [word, this.now.clock()], anyLead);
  }

  /** One old id has one new one, and two old ones never have the same. */
  private mayRename(old: string, word: string, { pairs }: Fit): boolean {
    // Two requests that came in another order must not teach that each one's value is the other's.
    if (!this.values.has(old) || (this.isLearning && this.values.has(word))) return false;
    if (isTime(old)) return this.readsClock(old, word, true);
    if (pairs.has(old)) return pairs.get(old) === word;
    const isTaken = [...this.names.values(), ...pairs.values()].includes(word);
    return !this.names.has(old) && !isTaken && areAlike(old, word);
  }
}

function moved(text: string, from: string, to: string): string {
  return text.replaceAll(from, (_, at: number) =>
    /[\w-]/.test((text[at - 1] ?? "") + (text[at + from.length] ?? "")) && text[at - 2] !== "\\" ? from : to,
  );
}

function renamed(value: unknown, rename: (text: string) => string, withNumbers: boolean): unknown {
  if (typeof value === "string") return rename(value);
  if (typeof value === "number" && withNumbers) {
    const word = rename(String(value));
    return NUMBER.test(word) ? Number(word) : word;
  }
  if (Array.isArray(value)) return value.map((item) => renamed(item, rename, withNumbers));
  if (!isFields(value)) return value;
  const entries = Object.entries(asFields(value)).map(([key, item]) => [
    key,
    renamed(item, rename, withNumbers || /^(args|arguments|input)$/.test(key)),
  ]);
  return Object.fromEntries(entries);
}
