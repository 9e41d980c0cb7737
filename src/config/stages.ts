import * as z from "zod";
import { TIERS, type Tier } from "../domain/signal.js";
import { isFields } from "../text/json.js";
import { positiveInteger, share, word } from "./fields.js";

export const thresholdsSchema = z
  .strictObject({
    accept: share.default(0.8).describe("The confidence from which a trace passes."),
    reject: share.default(0.4).describe("The confidence up to which a trace is rejected."),
    coverage: share.default(0.6).describe("The share of expected signals that a decision needs."),
    band: share.default(0.02).describe("A confidence this near a threshold goes to the next tier."),
  })
  .refine(({ accept, reject }) => reject < accept, {
    error: "reject is not under accept",
    params: { fix: "Lower reject, or raise accept." },
  });

interface StageDefaults {
  max_tier: Tier;
  mode: "cascade" | "full";
  trials: number;
  on_inconclusive: "warn" | "fail";
  further_batch: boolean;
  max_trials?: number | undefined;
  replay: boolean;
}

export interface StageConfig extends StageDefaults {
  audit: number;
  confirm: boolean;
  max_extra_runs?: number | undefined;
  early_stop: false | "block" | "block_and_pass";
}

/** A stage that sets one of these has a fixed number of trials, unless it sets `max_trials` too. */
const FIXED_KEYS = ["trials", "confirm", "further_batch", "early_stop", "max_extra_runs"];

function stageSchema(defaults: StageDefaults): z.ZodPrefault<z.ZodType<StageConfig, unknown>> {
  const withRounds = (stage: unknown): unknown =>
    isFields(stage) && defaults.max_trials && !FIXED_KEYS.some((key) => key in stage)
      ? { max_trials: defaults.max_trials, ...stage }
      : stage;
  const stage = z
    .strictObject({
      max_tier: word(TIERS).default(defaults.max_tier).describe("The deepest tier that the stage uses."),
      mode: word(["cascade", "full"])
        .default(defaults.mode)
        .describe("`cascade` stops at the tier that settles a trace; `full` runs all, unless L1 rejects."),
      trials: positiveInteger
        .default(defaults.trials)
        .describe("Runs of the agent on each case; with `max_trials`, the fewest."),
      max_trials: positiveInteger
        .max(50)
        .optional()
        .describe(
          "Run rounds of one more trial, up to this many, until the verdict is firm. It is 4 at `pr` and 8 at `release`, unless the stage sets `trials`, `confirm`, `further_batch`, `early_stop` or `max_extra_runs`.",
        ),
      on_inconclusive: word(["warn", "fail"])
        .default(defaults.on_inconclusive)
        .describe("Whether an inconclusive run fails the check."),
      replay: z
        .boolean()
        .default(defaults.replay)
        .describe(
          "With `agent.record` and `recordings`: answer the agent's model calls from the recordings.",
        ),
      audit: share.default(0).describe("The share of traces let through early that L3 checks at random."),
      confirm: z
        .boolean()
        .default(true)
        .describe(
          "Run more trials of a case with a new failure and, without rounds, of any case whose trials disagree.",
        ),
      further_batch: z
        .boolean()
        .default(defaults.further_batch)
        .describe("Without rounds: run one more batch of trials if the first is inconclusive."),
      max_extra_runs: z
        .int()
        .min(0)
        .optional()
        .describe("The most runs that may be added to the first `trials`."),
      early_stop: z
        .union([z.boolean(), word(["block", "block_and_pass"])])
        .default(false)
        .transform((value) => (value === true ? "block" : value))
        .describe("Stop once a drop is certain (`true` or `block`), or also once it is ruled out."),
    })
    .refine(({ trials, max_trials = trials }) => max_trials >= trials, {
      path: ["max_trials"],
      error: "it is under the stage's trials",
      params: { fix: "Raise max_trials, or lower trials." },
    })
    .refine(({ max_trials, early_stop }) => !(max_trials && early_stop), {
      path: ["early_stop"],
      error: "a run in rounds takes every case",
      params: { fix: "Remove early_stop, or max_trials." },
    });
  return z.preprocess(withRounds, stage).prefault({});
}

const ONE_LOOK = {
  mode: "cascade",
  trials: 1,
  on_inconclusive: "warn",
  further_batch: false,
  replay: true,
} as const;

export const stagesSchema = z
  .strictObject({
    push: stageSchema({ ...ONE_LOOK, max_tier: "L1" }),
    pr: stageSchema({ ...ONE_LOOK, max_tier: "L2", max_trials: 4 }),
    release: stageSchema({
      max_tier: "L3",
      mode: "full",
      trials: 4,
      on_inconclusive: "fail",
      further_batch: true,
      max_trials: 8,
      replay: false,
    }),
    patrol: stageSchema({ ...ONE_LOOK, max_tier: "L2", replay: false }),
  })
  .refine((stages) => !stages.release.replay, {
    path: ["release", "replay"],
    error: "a release is always live, since replay cannot see a provider change its model",
    params: { fix: "Remove it." },
  })
  .refine((stages) => stages.release.early_stop !== "block_and_pass", {
    path: ["release", "early_stop"],
    error: "a release never passes early",
    params: { fix: "Use early_stop: block." },
  });
