import type { GithubConfig } from "../config/github.js";
import type { RunRecord, Stage } from "../domain/run.js";
import type { Grants } from "./pull/sticky.js";

export type Outcome =
  | { kind: "evaluated"; record: RunRecord; folder: string }
  | { kind: "not_evaluated"; why: string }
  | { kind: "failed"; error: unknown };

/** What a run has learnt about how to report. It is filled in step by step, so that a failure is reported rightly too. */
export interface Setting {
  policy: GithubConfig;
  stage?: Stage;
  /** False for a shard, which has no verdict to tell, and for an event that is refused. */
  speaks: boolean;
  grants?: Grants;
}
