// What a run or a pin spent on its agent, its simulated user and its judges.

import * as z from "zod";
import { whole } from "./fields.js";

/** What one judge used. */
export const spendSchema = z.object({
  /** Traces put to the judge. */
  traces: whole,
  /** HTTP requests, retries included. */
  requests: whole,
  retries: whole,
  /** Replies taken from the cache. */
  cached: whole,
  input_tokens: z.number(),
  output_tokens: z.number(),
  /** Null unless prices are configured. */
  usd: z.number().nullable(),
});
export type Spend = z.output<typeof spendSchema>;

export const costSchema = z.object({
  /** Runs of the agent that this run made. 0 for recorded traces. */
  agent_runs: whole,
  /** With `agent.record`: the agent's live model calls. `cached` counts those that were replayed. */
  agent: spendSchema.optional(),
  /** The calls of the model that plays the user. `traces` are its conversations, and `cached` were replayed. */
  user: spendSchema.optional(),
  L2: spendSchema.optional(),
  L3: spendSchema.optional(),
  usd: z.number().nullable(),
  /** What the cascade spared, against judging and verifying every trace. */
  saving: z.object({ judgements: whole, verifications: whole, usd: z.number().nullable() }),
});
export type Cost = z.output<typeof costSchema>;
