import { execPath } from "node:process";
import { onTestFinished } from "vitest";
import { openAgent } from "../../src/agent/agent.js";
import { testCase } from "../support/builders.js";
import { host, project, workspace } from "../support/workspace.js";

/** Opens an agent in a folder of `files`. `run` takes the fields in which a case differs from the usual one. */
export async function open(config, { files, dir = workspace(files), env, user, ...options } = {}) {
  const agent = await openAgent(project({ agent: config, user }, dir), host({ env }), options);
  onTestFinished(() => agent.close().catch(() => {}));
  return {
    dir,
    agent,
    close: () => agent.close(),
    run: (more = {}, trial = 0) => agent.run(testCase(more), trial),
  };
}

/** A command that runs `code` with `fs`, and with what it was asked in `request`. */
export const script = (code) => [
  execPath,
  "-e",
  `const request = JSON.parse(fs.readFileSync(0, "utf8"));${code}`,
];
