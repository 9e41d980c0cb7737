import * as z from "zod";
import { type JudgeReply, judgeReplySchema, scoredSchema } from "../../store/judge-cache.js";
import { endOfString } from "../../text/limits.js";

/** Only the dimensions that were asked for are checked, so a model may add others. */
const replySchema = judgeReplySchema.extend({ dimensions: z.record(z.string(), z.unknown()) });

/** A problem is in our own words, never the model's, so it is safe to put in a prompt. */
export type ReplyReading = { reply: JudgeReply } | { problem: string };

/** Reads a model's text. Nothing is repaired or guessed: it must hold exactly one whole answer. */
export function readJudgeReply(text: string, dimensions: string[]): ReplyReading {
  const objects = objectsIn(text);
  if (!objects) return { problem: "its JSON object or its reasoning is not closed" };
  const [answer, another] = objects.filter(({ source }) => /"(dimensions|score)"/.test(source));
  if (!answer) return { problem: "it holds no JSON object with scores" };
  if (another) return { problem: "it holds more than one JSON object with scores" };
  let keys = 0;
  let value: unknown;
  try {
    value = JSON.parse(answer.source, function (this: unknown, _key, inner: unknown): unknown {
      keys += Number(!Array.isArray(this));
      return inner;
    });
  } catch {
    return { problem: "it is not valid JSON" };
  }
  // JSON.parse keeps the last of two values for a key. The reviver is also called once for the whole.
  return keys - 1 < answer.keys ? { problem: "it gives a key twice" } : checkReply(value, dimensions);
}

export function checkReply(value: unknown, names: string[]): ReplyReading {
  const whole = replySchema.safeParse(value);
  if (!whole.success) return problemAt(whole.error.issues[0]?.path ?? []);
  const dimensions: JudgeReply["dimensions"] = {};
  for (const name of names) {
    const scored = scoredSchema.safeParse(whole.data.dimensions[name]);
    if (!scored.success) return problemAt(["dimensions", name, ...(scored.error.issues[0]?.path ?? [])]);
    dimensions[name] = scored.data;
  }
  return { reply: { ...whole.data, dimensions } };
}

const EXPECTED = new Map([
  ["score", "a whole number from 1 to 5"],
  ["confidence", "a number from 0 to 1"],
  ["request", "text"],
  ["evidence", "text"],
  ["reason", "text"],
]);

function problemAt(path: PropertyKey[]): ReplyReading {
  const expected = EXPECTED.get(String(path.at(-1))) ?? "an object";
  return { problem: `${path.join(".") || "the reply"} is missing or is not ${expected}` };
}

interface Found {
  source: string;
  /** How many keys are written in it, at any depth. */
  keys: number;
}

/** The outermost `{…}` of a text outside its reasoning, or undefined if one of them is left open. */
function objectsIn(text: string): Found[] | undefined {
  let found: Found[] = [];
  const next = /\{|<(\/?)(think|thinking|reasoning)>/gi;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const [, closing, tag] = match;
    if (tag === undefined) {
      const object = objectAt(text, match.index);
      if (!object) return undefined;
      found.push(object);
      next.lastIndex = match.index + object.source.length;
    } else if (closing) {
      // Some chat templates open the reasoning themselves, so only its end is in the reply.
      found = [];
    } else {
      const end = text.indexOf(`</${tag}>`, match.index);
      if (end === -1) return undefined;
      next.lastIndex = end + 1;
    }
  }
  return found;
}

function objectAt(text: string, start: number): Found | undefined {
  let depth = 0;
  let keys = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === ":") keys += 1;
    else if (character === "{") depth += 1;
    else if (character === "}" && --depth === 0) return { source: text.slice(start, at + 1), keys };
  }
  return undefined;
}
