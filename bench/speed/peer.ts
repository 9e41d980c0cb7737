import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import type { Job } from "./measure.js";
import { tracesIn, writeCopies } from "./workload.js";

const SOME_TESTS_FAILED = 100;

/**
 * promptfoo on a project's traces, in its fastest form: recorded outputs, one JavaScript assertion, and no
 * database, cache or table. It tries to reach outside hosts whatever its settings, so it gets no network.
 */
export function peerJob(promptfoo: string, data: string, dir: string, size: number): Job {
  const traces = tracesIn(data);
  writeCopies(join(dir, "peer-tests.jsonl"), size / traces.length, (copy) =>
    traces.map(({ case_id, messages }) => ({
      vars: { id: `${case_id}-${copy}` },
      providerOutput: JSON.stringify(messages),
    })),
  );
  const checks = fileURLToPath(new URL("peer-checks.cjs", import.meta.url));
  const config = {
    prompts: ["recorded"],
    providers: ["echo"],
    defaultTest: { assert: [{ type: "javascript", value: `file://${checks}` }] },
    tests: "file://peer-tests.jsonl",
  };
  writeFileSync(join(dir, "peer.yaml"), stringify(config));
  const flags = "eval -c peer.yaml --no-write --no-cache --no-table --no-progress-bar --no-share -j 16";
  return {
    cwd: dir,
    line: ["unshare", "-n", "sh", "-c", `ip link set lo up && exec ${promptfoo} ${flags} > peer.log 2>&1`],
    code: SOME_TESTS_FAILED,
    env: {
      PEER_TOOLS: join(data, "tools.json"),
      PEER_CASES: join(dir, "cases.jsonl"),
      PROMPTFOO_CONFIG_DIR: join(dir, "peer"),
      PROMPTFOO_DISABLE_TELEMETRY: "1",
      PROMPTFOO_DISABLE_UPDATE: "1",
      NODE_OPTIONS: "--max-old-space-size=8192",
    },
  };
}
