// A kept reply holds no secret, and must still give the agent the same words again. A model only repeats a secret
// that it was told, so the reply notes where that was, and is filled in from there. A value that the model made up
// can be found nowhere, so a stand-in takes its place for good, in the reply and in the requests after it.

import { isDeepStrictEqual } from "node:util";
import type { Gap, ModelReply } from "../../domain/recording.js";
import type { SecretSources } from "../../store/masked-trace.js";
import { isFields } from "../../text/json.js";
import { textsIn } from "../../text/mask.js";
import { cardsIn, madeUpCard } from "../../text/secret-shapes.js";
import { encodings, isLongEnough, type Secret } from "../../text/secrets.js";
import { readAnswer } from "./apis.js";
import { withStreamedText } from "./wire.js";

/** Both texts have one length, so that a stream keeps its pieces. */
export type Swap = [from: string, to: string];

export interface KeptReply {
  reply?: ModelReply;
  gaps?: Gap[];
}

/** Takes the secrets out of a trial's replies, in the order in which they came. */
export class ReplyMasker {
  /** The values that the model has made up so far, each with its stand-in. */
  readonly madeUp = new Map<string, string>();
  private readonly forms: { form: string; secret: Secret }[];

  constructor(
    secrets: Secret[],
    private readonly sources: SecretSources,
  ) {
    this.forms = secrets
      .flatMap((secret) => [secret.text, ...encodings(secret.text)].map((form) => ({ form, secret })))
      .sort((a, b) => b.form.length - a.form.length);
  }

  /** It gives no reply where one without the secrets would not replay as the original. */
  keep(path: string, reply: ModelReply): KeptReply {
    let kept = reply;
    const gaps: Gap[] = [];
    let said = wordsOf(path, kept);
    for (const { form, secret } of this.forms) {
      if (!holds(said, form)) continue;
      const gap = this.gapFor(form, secret, gaps.length);
      if (gap === "stays") continue;
      if (gap === "cannot be filled in") return {};
      gaps.push(gap);
      kept = swappedReply(kept, [[form, gap.mark]]);
      said = wordsOf(path, kept);
      if (holds(said, form)) return {};
    }
    if (gaps.length === 0) return { reply };
    const isFaithful = isDeepStrictEqual(
      filledReply({ reply: kept, gaps }, this.sources),
      swappedReply(reply, [...this.madeUp]),
    );
    return isFaithful ? { reply: kept, gaps } : {};
  }

  private gapFor(form: string, secret: Secret, n: number): Gap | "stays" | "cannot be filled in" {
    if (!this.madeUp.has(secret.text)) {
      const from = this.sources.locate(form, secret.isWord);
      if (from !== undefined) return { mark: `█${n.toString(36)}█`.padEnd(form.length, "█"), from };
      // The model was never told this word, so it says it by chance.
      if (secret.isWord && form === secret.text) return "stays";
      if (this.sources.locate(secret.text) !== undefined) return "cannot be filled in";
    }
    const mark = standIn(form);
    if (mark === form) return "stays";
    this.madeUp.set(form, mark);
    return { mark };
  }
}

/** Undefined if a secret cannot be found now. The model is then asked again. */
export function filledReply({ reply, gaps }: KeptReply, sources: SecretSources): ModelReply | undefined {
  if (!reply || !gaps) return reply;
  const swaps = gaps.map(
    ({ mark, from }): Swap => [mark, from === undefined ? mark : (sources.find(from) ?? "")],
  );
  return swaps.every(([mark, value]) => mark.length === value.length)
    ? swappedReply(reply, swaps)
    : undefined;
}

/** A stream may cut a secret in two, which only the whole answer shows. */
function wordsOf(path: string, reply: ModelReply): string {
  return textsIn([reply, readAnswer(path, reply)]).join("\n");
}

/** It has the same kinds of character, so that it passes the same checks of format. */
function standIn(value: string): string {
  if (cardsIn(value)[0]?.value === value) return madeUpCard(value, 1);
  return value.replace(/\\u\w{4}|\\.|([a-z])|([A-Z])|(\d)/g, (escaped, small, capital, digit) => {
    if (digit) return "1";
    return capital ? "X" : small ? "x" : escaped;
  });
}

/** A short value, such as a card's three digits, counts only where it stands alone. */
function replaced(text: string, from: string, to: string): string {
  const isAnywhere = isLongEnough(from) || from.startsWith("█");
  return text.replaceAll(from, (_, at: number) =>
    isAnywhere || !/\w/.test((text[at - 1] ?? "") + (text[at + from.length] ?? "")) ? to : from,
  );
}

function holds(text: string, value: string): boolean {
  return text.includes(value) && replaced(text, value, "") !== text;
}

function swappedText(text: string, swaps: Swap[]): string {
  return swaps.reduce((sofar, [from, to]) => replaced(sofar, from, to), text);
}

function swappedReply(reply: ModelReply, swaps: Swap[]): ModelReply {
  if ("base64" in reply) return reply;
  if ("text" in reply) return { ...reply, text: swappedText(reply.text, swaps) };
  if ("json" in reply) return { json: swapped(reply.json, swaps) };
  const events = reply.events.map((each) => ({ ...each, data: swapped(each.data, swaps) }));
  return { ...reply, events: withStreamedText(events, (text) => swappedText(text, swaps)) };
}

/** A copy of a request or a reply's JSON. A number that is taken out stands as `{"$number": mark}` meanwhile. */
export function swapped(value: unknown, swaps: Swap[]): unknown {
  if (typeof value === "string") return swappedText(value, swaps);
  if (Array.isArray(value)) return value.map((item) => swapped(item, swaps));
  const digits = isFields(value) ? value.$number : typeof value === "number" && String(value);
  if (typeof digits === "string") {
    const to = swaps.find(([from]) => from === digits)?.[1];
    if (to === undefined) return value;
    return String(Number(to)) === to ? Number(to) : { $number: to };
  }
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, swapped(item, swaps)]));
}
