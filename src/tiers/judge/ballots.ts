import type { Rubric } from "../../config/rubric.js";
import type { Model } from "../../llm/model.js";
import { fingerprint } from "../../text/fingerprint.js";
import { type Instructions, instructionsFor, PROMPT_VERSION } from "./prompt/instructions.js";
import type { JudgeSettings } from "./settings.js";

/** A request that every trace gets, less the trace. */
export interface Ballot {
  model: Model;
  /** From 0. */
  vote: number;
  instructions: Instructions;
  /** The fingerprint of all this, which is the first part of a reply's key in the cache. */
  scope: string;
}

export function ballotsOf(model: Model, settings: JudgeSettings, rubric: Rubric): Ballot[] {
  const { endpoint, config } = model;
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
