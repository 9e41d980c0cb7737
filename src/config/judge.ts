import { z } from "zod";
import { text, url } from "./fields.js";

export const judgeSchema = z.strictObject({
  model: text.describe("The judge's model."),
  base_url: url.optional().describe("An OpenAI-compatible endpoint."),
  api_key_env: text.default("OPENAI_API_KEY").describe("The environment variable that holds the key."),
});

export type JudgeConfig = z.output<typeof judgeSchema>;

/** The L3 judge. */
export const verifyJudgeSchema = judgeSchema;
