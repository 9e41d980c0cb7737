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
  max_trials: number;
  replay: boolean;
}

export interface StageConfig extends StageDefaults {
  audit: number;
  max_extra_runs?: number | undefined;
}

/** The keys that the one plan replaced, each with its upgrade step. */
const REMOVED_KEYS = {
  confirm: "Remove it: failures are always confirmed. For no runs after the first, set max_extra_runs: 0.",
  further_batch: "Remove it: a run goes on until it is firm. For fewer or more trials, set max_trials.",
  early_stop:
    "Remove it: a run always stops once a drop is certain, and passes only once every case has run.",
};

function refuseRemovedKeys(stage: unknown, context: z.RefinementCtx): unknown {
  for (const [key, fix] of Object.entries(REMOVED_KEYS)) {
    if (isFields(stage) && key in stage)
      context.addIssue({ code: "custom", path: [key], message: "this key was removed", params: { fix } });
  }
  return stage;
}

function stageSchema(defaults: StageDefaults): z.ZodPrefault<z.ZodType<StageConfig, unknown>> {
  const stage = z
    .strictObject({
      max_tier: word(TIERS).default(defaults.max_tier).describe("The deepest tier that the stage uses."),
      mode: word(["cascade", "full"])
        .default(defaults.mode)
        .describe("`cascade` stops at the tier that settles a trace; `full` runs all, unless L1 rejects."),
      trials: positiveInteger.default(defaults.trials).describe("The fewest runs of the agent on each case."),
      max_trials: positiveInteger
        .max(50)
        .optional()
        .describe(
          "The most, for a verdict that is not yet firm. The default is 4 at `pr` and 8 at `release`, and never under `trials`.",
        ),
      on_inconclusive: word(["warn", "fail"])
        .default(defaults.on_inconclusive)
        .describe(
          "Whether an inconclusive run fails the check. One whose drop reaches `margin` always does.",
        ),
      replay: z
        .boolean()
        .default(defaults.replay)
        .describe(
          "With `agent.record` and `recordings`: answer the agent's model calls from the recordings.",
        ),
      audit: share.default(0).describe("The share of traces let through early that L3 checks at random."),
      max_extra_runs: z
        .int()
        .min(0)
        .optional()
        .describe("The most runs that may be added to the first `trials`, confirming ones included."),
    })
    .refine(({ trials, max_trials = trials }) => max_trials >= trials, {
      path: ["max_trials"],
      error: "it is under the stage's trials",
      params: { fix: "Raise max_trials, or lower trials." },
    })
    .transform(({ max_trials, ...rest }) => ({
      ...rest,
      max_trials: max_trials ?? Math.max(rest.trials, defaults.max_trials),
    }));
  return z.preprocess(refuseRemovedKeys, stage).prefault({});
}

const ONE_LOOK = {
  mode: "cascade",
  trials: 1,
  on_inconclusive: "warn",
  max_trials: 1,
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
      max_trials: 8,
      replay: false,
    }),
    patrol: stageSchema({ ...ONE_LOOK, max_tier: "L2", replay: false }),
  })
  .refine((stages) => !stages.release.replay, {
    path: ["release", "replay"],
    error: "a release is always live, since replay cannot see a provider change its model",
    params: { fix: "Remove it." },
  });
