import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { workspace } from "../support/workspace.js";

/** Runs a matrix's jobs, and gives the options for the job that merges the shards named. */
export async function shardsOf(pull, count, inputs = {}) {
  const artifacts = workspace();
  const jobs = Array.from({ length: count }, async (_, at) => {
    const { code, cwd } = await pull.check({
      inputs: { ...inputs, shard: `${at + 1}/${count}`, out: "part" },
    });
    expect(code).toBe(0);
    cpSync(join(cwd, "part"), join(artifacts, String(at + 1)), { recursive: true });
  });
  await Promise.all(jobs);
  const download = (cwd, name, at) =>
    cpSync(join(artifacts, name), join(cwd, "shards", String(at)), { recursive: true });
  return (...names) => ({
    inputs: { merge: "shards" },
    prepare: (cwd) => names.map((name, at) => download(cwd, name, at)),
  });
}
