import { main } from "./main.js";

/** Runs the CLI as this process. A signal ends the agents and requests first, and then the process. */
export async function runProcess(): Promise<void> {
  const interruption = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => interruption.abort());
  // A reader that has gone, as in `tiergate run | head`, must not change the exit code.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const { env, stdout, stderr } = process;
  const terminal = { cwd: process.cwd(), env, stdout, stderr, signal: interruption.signal };
  process.exitCode = await main(process.argv.slice(2), terminal);
}
