import { defineAgree } from "./agree.js";
import { defineCalibrate } from "./calibrate.js";
import type { Cli } from "./cli.js";
import { defineCompare } from "./compare.js";
import { defineDoctor } from "./doctor.js";
import { defineHealth } from "./health.js";
import { defineInit } from "./init.js";
import { defineMerge } from "./merge.js";
import { definePin } from "./pin.js";
import { definePromote } from "./promote.js";
import { defineReport } from "./report.js";
import { defineReview } from "./review.js";
import { defineRun } from "./run.js";

/** In the order of `--help`. */
export const COMMANDS: ((cli: Cli) => void)[] = [
  defineInit,
  defineDoctor,
  definePin,
  defineRun,
  defineMerge,
  defineReport,
  defineCompare,
  defineCalibrate,
  defineAgree,
  defineHealth,
  defineReview,
  definePromote,
];
