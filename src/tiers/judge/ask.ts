import { createHash } from "node:crypto";
import type { Rubric } from "../../config/rubric.js";
import type { Meter } from "../../llm/meter.js";
import type { Model } from "../../llm/model.js";
import type { JudgeReply, ReplyCache } from "../../store/judge-cache.js";
import { fingerprint } from "../../text/fingerprint.js";
import { type Mask, maskDeep } from "../../text/mask.js";
import { list } from "../../text/phrases.js";
import { chatRequest, type Instructions, instructionsFor, PROMPT_VERSION } from "./instructions.js";
import type { Quotes } from "./quotes.js";
import { checkReply, readJudgeReply } from "./reply.js";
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

export function createBallots(model: Model, settings: JudgeSettings, rubric: Rubric): Ballot[] {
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
    const groups = settings.per_dimension ? ordered.map((dimension) => [dimension]) : [ordered];
    return groups.map((dimensions) => {
      const instructions = instructionsFor(dimensions, settings.background);
      return { model, vote, instructions, scope: fingerprint([shared, vote, instructions.system]) };
    });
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

export function cacheKey({ scope, view }: Question): string {
  return createHash("sha256").update(scope).update(view.message).digest("hex");
}

/** Gets checked answers: from the cache, from the same request in flight, or from the model. */
export class Asker {
  private readonly inFlight = new Map<string, Promise<Answer>>();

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

  /** A stored reply is checked like a new one, so a damaged or edited entry is a miss. */
  stored(question: Question, key: string): Answer | undefined {
    const entry = this.cache?.read(key);
    if (entry === undefined) return undefined;
    const reading = checkReply(entry, dimensionNames(question));
    const answer = "reply" in reading ? this.checked(reading.reply, question) : undefined;
    return answer?.unproven.length === 0 ? answer : undefined;
  }

  private async askOnce(question: Question, cache: ReplyCache): Promise<Answer> {
    const key = cacheKey(question);
    const known = this.inFlight.get(key) ?? this.stored(question, key);
    if (known) {
      const answer = await known;
      cache.touch(key);
      this.meter.count("cached");
      return answer;
    }
    const asking = this.askModel(question).then(async (answer) => {
      const { unproven, ...reply } = answer;
      if (unproven.length === 0) await cache.write(key, reply);
      return answer;
    });
    this.inFlight.set(key, asking);
    return asking.finally(() => this.inFlight.delete(key));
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
    const reading = refusal
      ? { problem: "it was a refusal" }
      : readJudgeReply(text, dimensionNames(question));
    return "reply" in reading ? this.checked(reading.reply, question) : reading;
  }

  private checked(reply: JudgeReply, { quotes }: Question): Answer {
    const scored = Object.entries(reply.dimensions).map(
      ([name, each]) => [name, maskDeep(each, this.mask)] as const,
    );
    return {
      request: this.mask(reply.request),
      dimensions: Object.fromEntries(scored),
      confidence: reply.confidence,
      unproven: scored.filter(([, { evidence }]) => !quotes.proves(evidence)).map(([name]) => name),
    };
  }
}

function dimensionNames({ instructions }: Question): string[] {
  return instructions.dimensions.map(({ name }) => name);
}
