import * as z from "zod";
import { agentSchema } from "./agent.js";
import { checksSchema } from "./checks.js";
import { parseSwitch, paths, positiveInteger, text, texts, word } from "./fields.js";
import { gateSchema } from "./gate.js";
import { githubSchema } from "./github.js";
import { judgeSchema, verifySchema } from "./judge.js";
import { promoteSchema, reviewSchema } from "./review.js";
import { stagesSchema, thresholdsSchema } from "./stages.js";
import { userSchema } from "./user.js";

/** `tiergate.yml`. This schema and its sections own every default. */
export const configSchema = z.strictObject({
  cases: paths.describe("The regression set: a path, a glob or a list of them."),
  tools: text.optional().describe("Tool definitions, in OpenAI, Anthropic or MCP form."),
  agent: agentSchema.describe("Where traces come from."),
  user: userSchema.prefault({}).describe("The user in cases whose turns depend on what the agent says."),
  checks: checksSchema.prefault({}).describe("L1: the rules."),
  rubric: text.default("agent-quality").describe("A bundled rubric's name, or a path."),
  judge: judgeSchema.optional().describe("L2: the judge. Leave it out for no L2."),
  verify: verifySchema.optional().describe("L3: the source of truth. Leave it out for no L3."),
  baseline: text.default("tiergate.baseline.jsonl").describe("The file that `pin` writes."),
  recordings: text
    .optional()
    .describe(
      "The folder where `pin` keeps each trial's trace and model replies. They hold whole conversations.",
    ),
  calibration: text
    .default("tiergate.calibration.json")
    .describe("The file that `calibrate` writes. Where it exists, its thresholds apply."),
  agreement: text
    .default("tiergate.agreement.json")
    .describe("The file that `agree` writes, which gives the judge its standing."),
  history: text
    .optional()
    .describe("The file that gets a line for each run. The default is `history.jsonl` in the run's folder."),
  cache: z
    .preprocess((value) => (parseSwitch(value) === false ? false : value), z.union([text, z.literal(false)]))
    .default(".tiergate/cache")
    .describe("The folder for the judge's replies, or false. With false, the Action keeps no trials either."),
  thresholds: thresholdsSchema.prefault({}).describe("How a trace is decided."),
  gate: gateSchema.prefault({}).describe("How a run is decided."),
  stages: stagesSchema.prefault({}).describe("What each stage runs."),
  pin: z
    .strictObject({
      trials: z
        .union([positiveInteger, word(["auto"])], { error: "expected a whole number, or auto" })
        .default(4)
        .describe(
          "Runs of the agent on each case. `auto` starts with 4, and adds more until the set can give firm verdicts.",
        ),
      max_trials: positiveInteger.default(20).describe("The most trials that `auto` may reach."),
    })
    .prefault({})
    .describe("How the baseline is made."),
  patrol: z
    .strictObject({
      traces: paths.optional().describe("Production traces. The default is `agent.traces`."),
      scenario_field: text.default("scenario").describe("The field of a trace that names its scenario."),
      sample: positiveInteger.default(200).describe("Traces evaluated in a run, however many there are."),
      window: positiveInteger.default(14).describe("How many earlier runs a run is compared with."),
    })
    .prefault({})
    .describe("The `patrol` stage's sample of production."),
  review: reviewSchema.prefault({}).describe("Which traces a run queues for people."),
  promote: promoteSchema.prefault({}).describe("How labelled traces become cases."),
  seed: z.int().min(0).default(1).describe("Fixes every random choice."),
  paths: texts
    .optional()
    .describe(
      "Globs for the agent's files, from the config's folder. The Action evaluates nothing when none of them changed.",
    ),
  github: githubSchema.prefault({}).describe("How the Action behaves."),
});

export type Config = z.output<typeof configSchema>;
