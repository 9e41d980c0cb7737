import * as z from "zod";
import { DEFAULT_RETRIES } from "../llm/settings.js";
import { command, paths, positiveInteger, prices, seconds, spendLimits, text, url, word } from "./fields.js";

const byHeader = z.record(z.string().regex(/^[\w-]+$/), text, { error: "expected texts by header name" });

/** Fields of a request that the judge depends on. */
const OWN_FIELDS = ["model", "messages", "stream"];

const endpointFields = {
  model: text.describe("The judge's model, which should be clearly stronger than the agent's."),
  base_url: url.optional().describe("An OpenAI-compatible endpoint; else OPENAI_BASE_URL, else OpenAI's."),
  api_key_env: z
    .union([z.string().regex(/^[A-Za-z_]\w*$/, "expected a variable's name, not the key"), z.literal(false)])
    .default("OPENAI_API_KEY")
    .describe("The environment variable that holds the key, or false if the endpoint needs none."),
  api_version: text.optional().describe("Azure's `api-version`, which also sends the key as `api-key`."),
  headers: byHeader.default({}).describe("Extra headers that are not secret."),
  header_env: byHeader
    .default({})
    .describe("Secret headers, each with the environment variable that holds its value."),
  body: z
    .record(z.string(), z.unknown())
    .refine((body) => !OWN_FIELDS.some((field) => field in body), {
      error: `it cannot set ${OWN_FIELDS.join(", ")}`,
      params: { fix: "Remove that field." },
    })
    .default({})
    .describe("Extra fields of each request, such as `reasoning_effort`; null leaves a field out."),
  max_output_tokens: positiveInteger.optional().describe("The most tokens in a reply, reasoning included."),
  prices: prices.optional().describe("What the model costs. Without it, only tokens are reported."),
};

const endpointSchema = z.strictObject(endpointFields);

const sharedFields = {
  ...endpointFields,
  background: text.optional().describe("What the judge should know about the product and its users."),
  concurrency: positiveInteger.default(8).describe("Requests at a time; fewer while the server answers 429."),

  timeout: z.number().positive().max(300).default(60).describe("Seconds that one request may take."),
  retries: z
    .int()
    .min(0)
    .max(20)
    .default(DEFAULT_RETRIES)
    .describe("Further tries after a fault that may pass."),
  limits: spendLimits.prefault({}).describe("Caps on this judge's spend. Traces past a cap are errors."),
  cache_mb: z.number().positive().default(100).describe("The size past which the cache drops old replies."),
};

const criterion = z.string().trim().min(1);

const votes = positiveInteger.max(15);

const NEEDS_PRICES = {
  path: ["limits", "usd"],
  error: "a cap on cost needs prices",
  params: { fix: "Give prices for every model of this judge, or cap tokens instead." },
};

export const judgeSchema = z
  .strictObject({
    ...sharedFields,
    criteria: z
      .union([z.array(criterion), criterion])
      .transform((value) => [value].flat())
      .default([])
      .describe("Sentences that must be true of every trace. A missed one rejects it."),
    max_trace_chars: z
      .int()
      .min(1000)
      .default(100_000)
      .describe("The characters of a trace that the judge sees; a longer one is cut to fit."),
    votes: votes.default(1).describe("How many times each model is asked; the majority counts."),
    vote_on: word(["all", "close"])
      .default("all")
      .describe("`close` takes the further votes only near a threshold and on `must_pass` cases."),
    panel: z
      .array(endpointSchema)
      .default([])
      .describe(
        "Further models that must agree; one without `base_url` shares the judge's endpoint and key.",
      ),
    per_dimension: z.boolean().default(false).describe("Send one request for each dimension."),
  })
  .refine(
    (judge) => judge.limits.usd === undefined || [judge, ...judge.panel].every(({ prices }) => prices),
    NEEDS_PRICES,
  );

/** The L3 judge. */
const verifyJudgeSchema = z
  .strictObject({
    ...sharedFields,
    votes: votes.default(3).describe("How many times the model is asked; the majority counts."),
  })
  .refine((judge) => judge.limits.usd === undefined || judge.prices, NEEDS_PRICES);

export type JudgeConfig = z.output<typeof judgeSchema>;

export const verifySchema = z
  .strictObject({
    labels: paths
      .optional()
      .describe("Files of people's labels, in place of `tiergate.labels`. L3 then asks them first."),
    outcome: z
      .boolean()
      .default(false)
      .describe("L3 takes the trace's `outcome` as the truth, and requires it."),
    command: command.optional().describe("A verifier that gets the case and the trace on standard input."),
    exit_code: z
      .boolean()
      .default(false)
      .describe(
        "The command's exit code alone is the result: 0 passes, 1 fails. Otherwise it must print one.",
      ),
    judge: verifyJudgeSchema.optional().describe("A stronger judge, which sees the reference answer."),
    concurrency: positiveInteger.default(4).describe("Runs of the verifier at a time."),
    timeout: seconds.default(120).describe("Seconds that one run of the verifier may take."),
  })
  .refine((verify) => verify.labels || verify.outcome || verify.command || verify.judge, {
    error: "it names no source of truth",
    params: { fix: "Give outcome: true, a command, a judge or labels, or leave verify out." },
  });
