import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Setup } from "./setup.js";

/** The config's name for the agent, else the shell's, else the checked-out tag or commit. */
export async function agentVersion(
  { project, host }: Setup,
  given: string | undefined,
): Promise<string | null> {
  const named = project.config.agent.version ?? given;
  if (named !== undefined) return named;
  try {
    const options = { cwd: project.dir, env: host.env };
    return (await promisify(execFile)("git", ["describe", "--tags", "--always"], options)).stdout.trim();
  } catch {
    return null;
  }
}
