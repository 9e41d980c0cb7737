import type { Reason } from "../domain/result.js";
import type { BarChange, Stage } from "../domain/run.js";

/** What a shell asks of the pipeline. Paths are relative to the host's working directory. */
export interface RunRequest {
  stage: Stage;
  /** Recorded traces, in place of the config's agent. */
  traces?: string[];
  /** In place of the config's baseline. Null: there is none, whatever the working tree holds. */
  baseline?: string | null;
  /** The run's folder. */
  out?: string;
  shard?: { index: number; count: number };
  seed?: number;
  /** Runs of the agent on each case, in place of the stage's. */
  trials?: number;
  /** Reuse the traces that an interrupted run saved in `out`. */
  resume?: boolean;
  /** Gate on the rules alone, whatever the stage allows. */
  rulesOnly?: boolean;
  /** The judges' key, in place of the one in the environment. */
  apiKey?: string;
  /** `write` asks the judge afresh and still saves its replies. That is the default at `release`. */
  cache?: "use" | "write";
  /** The version of the agent, where the config names none. The default is the checked-out commit. */
  agentVersion?: string;
  bar?: BarChange;
  /** The label that lets a block through. */
  override?: string;
  /** Grounds that the shell found itself, such as a base commit that could not be read. */
  reasons?: Reason[];
  warnings?: string[];
  /** Flags to add to the command that reproduces the run. */
  flags?: string[];
}
