import { getInput, getMultilineInput } from "@actions/core";
import { STAGES, type Stage } from "../domain/run.js";
import type { RunRequest } from "../run/context.js";
import { parseShard } from "../run/shard.js";
import type { FolderRequest } from "../shell/folder.js";
import { DEFAULT_OUT } from "../store/run-folder.js";
import { CONFIG_FILE } from "../text/commands.js";
import { InputError } from "../text/errors.js";

/** The inputs that need no checking. They are read first, so that a mistake in another can go into the comment. */
export interface Access extends Required<FolderRequest> {
  config: string;
  token: string | undefined;
  apiKey: string | undefined;
}

interface Inputs extends Pick<RunRequest, "shard" | "traces"> {
  stage: Stage | "auto";
  merge?: string[];
  cacheKey: string;
}

export function readAccess(): Access {
  return {
    config: getInput("config") || CONFIG_FILE,
    token: getInput("github-token") || undefined,
    apiKey: getInput("api-key") || undefined,
    out: getInput("out") || DEFAULT_OUT,
    merges: inputLines("merge") !== undefined,
  };
}

export function readInputs(): Inputs {
  const inputs = {
    stage: parseStage(getInput("stage").toLowerCase() || "auto"),
    shard: getInput("shard") ? parseShard(getInput("shard")) : undefined,
    traces: inputLines("traces"),
    merge: inputLines("merge"),
    cacheKey: getInput("cache-key"),
  };
  if (inputs.merge && (inputs.shard || inputs.traces)) {
    const fix = "Give `shard` and `traces` in the matrix job, and `merge` in a job that needs it.";
    throw new InputError("A step that merges shards evaluates nothing itself.", fix);
  }
  return inputs;
}

function inputLines(name: string): string[] | undefined {
  const lines = getMultilineInput(name).filter((line) => line !== "");
  return lines.length > 0 ? lines : undefined;
}

function parseStage(text: string): Inputs["stage"] {
  const stage = (["auto", ...STAGES] as const).find((each) => each === text);
  if (stage) return stage;
  throw new InputError(`There is no stage "${text}".`, `Give one of: auto, ${STAGES.join(", ")}.`);
}
