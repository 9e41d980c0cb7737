import * as z from "zod";
import { TIERS } from "../domain/signal.js";
import { isFields } from "../text/json.js";
import { command, facts, pattern, positiveInteger, seconds, text, texts, toolNames, word } from "./fields.js";
import { policySchema } from "./policies.js";

/** The built-in checks, by the name of their signal, in the order that they are reported. */
export const CHECK_NAMES = [
  "has_output",
  "max_turns",
  "output_format",
  "known_tools",
  "valid_arguments",
  "forbidden_tools",
  "forbidden_text",
  "allowed_tools",
  "expected_calls",
  "expected_state",
  "required_facts",
  "length",
  "repeated_calls",
  "tool_errors",
  "turn_budget",
  "call_budget",
  "token_budget",
  "cost_budget",
  "time_budget",
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

const amount = z.int().min(0);

const argumentRule = z.union([
  word(["ignore", "any_order"]),
  z.strictObject({ pattern: pattern.describe("A pattern that the argument must match.") }),
  z.strictObject({ tolerance: z.number().min(0).describe("How far a number may be from the expected one.") }),
]);

const outputFormat = z.union([
  word(["json"]),
  z.strictObject({
    schema: z
      .union([text, z.record(z.string(), z.unknown())])
      .describe("A JSON Schema for the final answer, or the path of one."),
  }),
  z.strictObject({ pattern: pattern.describe("A pattern that the final answer must match.") }),
]);

const length = z
  .strictObject({
    min: amount.optional().describe("The fewest characters."),
    max: amount.optional().describe("The most characters."),
  })
  .refine(({ min = 0, max = min }) => min <= max, {
    error: "min is over max",
    params: { fix: "Lower min, or raise max." },
  });

const budgets = z.strictObject({
  turns: amount.optional().describe("The most turns of the agent in a trace."),
  tool_calls: amount.optional().describe("The most tool calls in a trace."),
  tokens: amount.optional().describe("The most tokens in a trace."),
  cost: z.number().min(0).optional().describe("The most that a trace may cost."),
  seconds: seconds.optional().describe("The most seconds that a trace may take."),
  repeated_calls: amount.optional().describe("The most repeated calls in a trace; otherwise none."),
  tool_errors: amount.optional().describe("The most failed calls in a trace; otherwise none."),
});

const off = z.union([word(["off"]), z.literal(false).transform(() => "off" as const)]);

const override = z.union([
  z.strictObject({
    critical: z.boolean().optional().describe("Whether a failure rejects the trace."),
    tier: word(TIERS).optional().describe("The tier at which the check runs."),
  }),
  ...off.options,
]);

const customCheck = z
  .strictObject({
    name: text.optional().describe("The name of the check's signal. A module may give its own."),
    module: text
      .optional()
      .describe("A JavaScript module whose default export is a check, or a list of them."),
    command: command.optional().describe("A program that gets the case and the trace on standard input."),
    tier: word(TIERS).optional().describe("The tier at which the check runs; otherwise the module's, or L1."),
    critical: z
      .boolean()
      .optional()
      .describe("Whether a failure rejects the trace; otherwise as the module says, or true."),
    exit_code: z
      .boolean()
      .default(false)
      .describe("Whether the command's exit code alone is the result: 0 passes, and 1 fails."),
    concurrency: positiveInteger.default(4).describe("Runs of the check at a time."),
    timeout: seconds.default(60).describe("Seconds that one run of the check may take."),
  })
  .refine((check) => (check.module === undefined) !== (check.command === undefined), {
    error: "it needs exactly one of module and command",
    params: { fix: "Give a module or a command." },
  })
  .refine((check) => check.command === undefined || check.name !== undefined, {
    error: "a command needs a name for its signal",
    params: { fix: "Add a name." },
  });

const eachCheck = Object.fromEntries(
  CHECK_NAMES.map((name) => [
    name,
    override.optional().describe(`Changes \`${name}\`, or turns it \`off\`.`),
  ]),
) as Record<CheckName, z.ZodOptional<typeof override>>;

const checks = z.strictObject({
  read_only_tools: toolNames.default([]).describe("Tools whose calls change nothing, as names or globs."),
  handover_tools: toolNames.default([]).describe("Tools that give the task to a person, as names or globs."),
  match: word(["default", "exact", "in_order", "superset"])
    .default("default")
    .describe("How calls are compared with the expected ones, where a case does not say."),
  arguments: z
    .record(text, z.record(text, argumentRule))
    .default({})
    .describe("Rules for comparing arguments, by a tool's name or glob and then by the argument's path."),
  error_prefixes: texts
    .default(["Error"])
    .describe(
      "A tool's result that starts with one of these is an error. `Error` stands for its usual spellings. With `[]`, no usual sign counts, in JSON either.",
    ),
  error_pattern: pattern.optional().describe("A tool's result that matches this is an error too."),
  forbidden_tools: toolNames.default([]).describe("Tools that no trace may call, as names or globs."),
  forbidden_text: facts(text)
    .default([])
    .describe("What the agent may never say: text, or a `word`, `any` or `pattern`."),
  forbidden_patterns: z
    .union([z.array(pattern), pattern])
    .transform((value) => [value].flat())
    .default([])
    .describe("Patterns that nothing the agent says may match."),
  output_format: outputFormat
    .optional()
    .describe("The final answer's format: `json`, a schema or a pattern."),
  length: length.optional().describe("Bounds on the length of the final answer."),
  budgets: budgets.prefault({}).describe("Limits on the path of one trace."),
  agents: z
    .record(text, z.strictObject({ tools: toolNames.describe("The tools it may call, as names or globs.") }))
    .default({})
    .describe("What each of several agents may do, by its name in the trace."),
  policies: z.array(policySchema).default([]).describe("When a tool may be called, in every case."),
  overrides: z
    .strictObject({
      ...eachCheck,
      usual_actions: off
        .optional()
        .describe("`off` stops comparing a case's actions with its pinned trials'."),
      unsourced_facts: off
        .optional()
        .describe("`off` stops looking for ids and amounts that have no source."),
    })
    .prefault({})
    .describe("Changes to the built-in checks."),
  custom: z.array(customCheck).default([]).describe("Your own checks."),
});

const LEARN_FIX =
  "Remove it, and pin again. The check usual_actions now compares each case's actions with its pinned trials, by default.";

export const checksSchema = z.preprocess((given, context) => {
  if (isFields(given) && "learn" in given)
    context.addIssue({
      code: "custom",
      path: ["learn"],
      message: "this key was removed",
      params: { fix: LEARN_FIX },
    });
  return given;
}, checks);

export type ChecksConfig = z.output<typeof checksSchema>;
export type CustomCheckConfig = ChecksConfig["custom"][number];
