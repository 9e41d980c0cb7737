import * as z from "zod";
import type { EndpointSettings } from "../llm/settings.js";
import { positiveInteger, spendLimits, text } from "./fields.js";
import { judgeSchema } from "./judge.js";

const { base_url, api_key_env, api_version, headers, header_env, body } = judgeSchema.shape;
const { max_output_tokens, prices, timeout, retries } = judgeSchema.shape;

export const userSchema = z
  .strictObject({
    model: text.optional().describe("The model that plays the user in cases with a `goal`."),
    max_turns: positiveInteger
      .max(1000)
      .default(20)
      .describe("The most turns of the user in a case with a `goal` or with `when` turns."),
    ...{ base_url, api_key_env, api_version, headers, header_env, body },
    ...{ max_output_tokens, prices, timeout, retries },
    limits: spendLimits.prefault({}).describe("Caps on this model's spend. Trials past a cap are errors."),
  })
  .refine((user) => user.limits.usd === undefined || user.prices, {
    path: ["limits", "usd"],
    error: "a cap on cost needs prices",
    params: { fix: "Give user.prices, or cap tokens instead." },
  });

export type UserConfig = z.output<typeof userSchema>;

/** Undefined where no model plays the user. */
export function userEndpoint(user: UserConfig): EndpointSettings | undefined {
  return user.model === undefined ? undefined : { ...user, model: user.model };
}
