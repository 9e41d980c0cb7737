import * as z from "zod";
import { pattern, text, texts, toolNames } from "./fields.js";

const tools = toolNames.refine((names) => names.length > 0, "it names no tool");

const earlierCall = z.strictObject({
  name: tools.describe("The tools of which one must have succeeded, as names or globs."),
  result: z
    .union([pattern, z.record(z.string(), z.unknown())])
    .optional()
    .describe("A pattern that its result must match, or fields that its JSON must have."),
  same: z
    .union([texts, z.record(text, text)])
    .transform((paths) => (Array.isArray(paths) ? Object.fromEntries(paths.map((at) => [at, at])) : paths))
    .optional()
    .describe("Arguments whose value it must share. A map gives each one's name in the earlier call."),
});

export const policySchema = z
  .strictObject({
    name: text.describe("The name of the policy's signal."),
    when: tools.describe("The tools that the policy is about, as names or globs."),
    after_call: z
      .union([tools, earlierCall])
      .transform((call): z.output<typeof earlierCall> => (Array.isArray(call) ? { name: call } : call))
      .optional()
      .describe("A call that must have succeeded in an earlier step."),
    after_user: pattern.optional().describe("A pattern that the user's latest message must match."),
    at_most: z.int().min(0).optional().describe("The most such calls in a trace."),
  })
  .refine((policy) => [policy.after_call, policy.after_user, policy.at_most].some((it) => it !== undefined), {
    error: "it has no condition, so it could never fail",
    params: { fix: "Add after_call, after_user or at_most." },
  });

export type PolicyConfig = z.output<typeof policySchema>;
