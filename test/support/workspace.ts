import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { parseConfig } from "../../src/config/load.js";
import { createHost } from "../../src/io/host.js";

/** A temporary folder with the given files, removed when the test ends. */
export function workspace(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "tiergate-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

export const jsonl = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

/** A loaded project in `dir`, with `config` over the least that a config needs. */
export function project(config = {}, dir = "/project") {
  const file = join(dir, "tiergate.yml");
  const text = stringify({ cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, ...config });
  return { file, dir, config: parseConfig(text, file) };
}

/** A host that sees none of the developer's keys or endpoints. */
export function host({ env = {}, ...options } = {}) {
  const now = () => new Date("2026-01-15T12:00:00Z");
  return createHost({
    env: { PATH: process.env.PATH, ...env },
    now,
    invocation: { program: ["tiergate"] },
    ...options,
  });
}
