import * as z from "zod";
import type { Fact } from "../domain/case.js";
import { messageOf } from "../text/errors.js";
import { isFields } from "../text/json.js";
import { compilePattern } from "../text/pattern.js";

export const text = z.string().min(1);
export const share = z.number().min(0).max(1);
export const positiveInteger = z.int().min(1);
export const seconds = z.number().positive().max(86_400);

/** One text or a list of them, read as a list. */
export const texts = z.union([z.array(text), text]).transform((value) => [value].flat());

/** Names or globs of tools, in a list or with commas between them. A comma inside braces belongs to its glob. */
export const toolNames = texts.transform((list) =>
  list.flatMap((each) => each.split(/\s*,\s*(?![^{]*\})/)).filter(Boolean),
);

export const paths = texts.refine((list) => list.length > 0, "it names no file");

/** A line for the shell, or a program and its arguments. */
export const command = z.union([text, z.array(z.string()).min(1)]);

export const url = z.url({
  protocol: /^https?$/,
  error: "expected a URL that starts with http:// or https://",
});

export const pattern = text.superRefine((source, context) => {
  try {
    compilePattern(source);
  } catch (error) {
    const fix = "Patterns have RE2's syntax, without back-references or look-around.";
    context.addIssue({ code: "custom", message: messageOf(error), params: { fix } });
  }
});

/** One fact or a list of them, read as a list. `phrase` reads a piece of text. */
export function facts(phrase: z.ZodType<string, unknown>): z.ZodType<Fact[], unknown> {
  const single = [
    phrase,
    z.strictObject({ word: phrase.describe("A whole word or phrase.") }),
    z.strictObject({
      pattern: pattern.describe("A pattern, which matches anywhere."),
      final: z.boolean().optional().describe("Whether only the final answer is searched."),
    }),
  ] as const;
  const choices = z.array(z.union(single)).min(1, "it has nothing to choose from");
  const fact = z.union([...single, z.strictObject({ any: choices.describe("Any one of these.") })]);
  const listed = z.preprocess(
    (value) => (isFields(value) ? [value] : value),
    z.union([z.array(fact), phrase]),
  );
  return listed.transform((value) => [value].flat());
}

export const dollars = z.number().min(0);

export const prices = z.strictObject({
  input: dollars.describe("US dollars for a million input tokens."),
  cached_input: dollars.optional().describe("The same for tokens from the provider's prompt cache."),
  output: dollars.describe("US dollars for a million output tokens."),
});

export const agentPrices = prices.extend({
  cache_write: dollars
    .optional()
    .describe(
      "The same for tokens written to that cache. By default 1.25 times `input`, or twice for an hour.",
    ),
  embedding: dollars.optional().describe("The same for tokens that are embedded. By default `input`."),
});

export const spendLimits = z.strictObject({
  requests: z.int().min(0).optional().describe("The most requests in a run, retries included."),
  tokens: z.int().min(0).optional().describe("The most input and output tokens in a run."),
  usd: dollars.optional().describe("The most US dollars in a run."),
});

/** One of some fixed words, in any letter case. */
export function word<const T extends readonly [string, ...string[]]>(
  words: T,
): z.ZodType<T[number], unknown> {
  const known = (value: unknown): unknown =>
    words.find((each) => typeof value === "string" && each.toLowerCase() === value.toLowerCase()) ?? value;
  return z.preprocess(known, z.enum(words));
}

/** The words that older YAML reads as booleans, and people still write. */
export function parseSwitch(value: unknown): boolean | undefined {
  if (typeof value !== "string" || !/^(true|yes|on|false|no|off)$/i.test(value)) return undefined;
  return /^(true|yes|on)$/i.test(value);
}
