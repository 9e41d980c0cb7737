import { createHash } from "node:crypto";
import * as z from "zod";
import type { Rubric } from "../../config/rubric.js";
import type { Meter } from "../../llm/meter.js";
import type { Model } from "../../llm/model.js";
import { type JudgeReply, judgeReplySchema, type ReplyCache, scoredSchema } from "../../store/judge-cache.js";
import { fingerprint } from "../../text/fingerprint.js";
import { endOfString } from "../../text/limits.js";
import type { Mask } from "../../text/mask.js";
import { list } from "../../text/phrases.js";
import type { Criterion } from "./criteria.js";
import { chatRequest, type Instructions, instructionsFor, PROMPT_VERSION } from "./instructions.js";
import type { Quotes } from "./quotes.js";
import type { JudgeSettings } from "./settings.js";
import type { View } from "./view.js";

/** One of the requests that every trace gets, without the trace. */
export interface Ballot {
  model: Model;
  /** From 0. */
  vote: number;
  instructions: Instructions;
  /** The fingerprint of all this, which is the first part of a reply's key in the cache. */
  scope: string;
}

export function createBallots(
  model: Model,
  settings: JudgeSettings,
  rubric: Rubric,
  criteria: Criterion[],
): Ballot[] {
  const { endpoint, settings: config } = model;
  const shared = {
    prompt: PROMPT_VERSION,
    tier: settings.tier,
    rubric: [rubric.version, rubric.hash],
    // Gateways route by header, so the plain ones are part of the endpoint.
    endpoint: [endpoint.url, endpoint.query, config.headers],
    model: [config.model, config.body],
  };
  return Array.from({ length: settings.votes }, (_, vote) => {
    // At temperature 0 the same prompt gets the same reply, so each vote starts on another dimension.
    const first = vote % rubric.dimensions.length;
    const ordered = [...rubric.dimensions.slice(first), ...rubric.dimensions.slice(0, first)];
    const { background, per_dimension } = settings;
    const requests = per_dimension
      ? [
          ...ordered.map((dimension) => instructionsFor([dimension], background)),
          ...(criteria.length > 0 ? [instructionsFor([], background, criteria)] : []),
        ]
      : [instructionsFor(ordered, background, criteria)];
    return requests.map((instructions) => ({
      model,
      vote,
      instructions,
      scope: fingerprint([shared, vote, instructions.system]),
    }));
  }).flat();
}

/** A ballot with its trace. */
export interface Question extends Ballot {
  view: View;
  quotes: Quotes;
}

export interface Answer extends JudgeReply {
  /** The dimensions whose quote is too short, or is not in the trace. */
  unproven: string[];
}

/** Gets checked answers, from the cache or from the model. */
export class Asker {
  /** How often this run has asked each question. */
  private readonly asked = new Map<string, number>();

  constructor(
    private readonly cache: ReplyCache | undefined,
    private readonly meter: Meter,
    private readonly mask: Mask,
  ) {}

  async ask(question: Question): Promise<Answer> {
    const answer = this.cache ? await this.askOnce(question, this.cache) : await this.askModel(question);
    // A reply can cost more than was expected. It is kept, but a run that went past its cap does not pass.
    this.meter.requireRoom();
    return answer;
  }

  /**
   * The cache's key for one more asking of a question. Trials with equal text each get their own, because the gate
   * counts them as separate, and one slip of the judge must not count as several.
   */
  nextKey({ scope, view }: Question): string {
    const first = createHash("sha256").update(scope).update(view.message).digest("hex");
    const before = this.asked.get(first) ?? 0;
    this.asked.set(first, before + 1);
    return before === 0 ? first : createHash("sha256").update(`${first} ${before}`).digest("hex");
  }

  /** A stored reply is checked like a new one, so a damaged or edited entry is a miss. */
  stored(question: Question, key: string): Answer | undefined {
    const entry = this.cache?.read(key);
    if (entry === undefined) return undefined;
    const reading = checkReply(entry, question.instructions.names);
    const answer = "reply" in reading ? this.checked(reading.reply, question) : undefined;
    return answer?.unproven.length === 0 ? answer : undefined;
  }

  private async askOnce(question: Question, cache: ReplyCache): Promise<Answer> {
    const key = this.nextKey(question);
    const known = this.stored(question, key);
    if (known) {
      cache.touch(key);
      this.meter.count("cached");
      return known;
    }
    const answer = await this.askModel(question);
    const { unproven, ...reply } = answer;
    if (unproven.length === 0) await cache.write(key, reply);
    return answer;
  }

  /** A reply that is invalid, or has a quote that proves nothing, gets one more try. */
  private async askModel(question: Question): Promise<Answer> {
    const first = await this.requestAnswer(question);
    if ("unproven" in first && first.unproven.length === 0) return first;
    const complaint =
      "problem" in first
        ? first.problem
        : `the evidence for ${list(first.unproven, 20)} was too short, or not copied exactly from the trace`;
    const second = await this.requestAnswer(question, complaint);
    if ("unproven" in second) return second;
    if ("unproven" in first) return first;
    throw question.model.fault("judge_invalid_reply", second.problem);
  }

  private async requestAnswer(question: Question, complaint?: string): Promise<Answer | { problem: string }> {
    const { model, instructions, view } = question;
    const correction = complaint
      ? `\n\nAn earlier reply could not be used: ${complaint}. Avoid that fault.`
      : "";
    const request = chatRequest(instructions, view.message + correction);
    const { text, refusal } = await model.complete(request, complaint !== undefined);
    if (refusal && complaint) throw model.fault("judge_refused", refusal);
    const reading = refusal ? { problem: "it was a refusal" } : readJudgeReply(text, instructions.names);
    return "reply" in reading ? this.checked(reading.reply, question) : reading;
  }

  private checked(reply: JudgeReply, { quotes }: Question): Answer {
    const scored = Object.entries(reply.dimensions).map(
      ([name, each]) =>
        [name, { ...each, evidence: this.mask(each.evidence), reason: this.mask(each.reason) }] as const,
    );
    return {
      request: this.mask(reply.request),
      dimensions: Object.fromEntries(scored),
      confidence: reply.confidence,
      unproven: Object.entries(reply.dimensions)
        .filter(([, { evidence }]) => !quotes.proves(evidence))
        .map(([name]) => name),
    };
  }
}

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

function checkReply(value: unknown, names: string[]): ReplyReading {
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
