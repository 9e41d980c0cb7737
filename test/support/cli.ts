import { Writable } from "node:stream";
import { main } from "../../src/cli/main.js";

function collector() {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      stream.text += chunk;
      done();
    },
  });
  stream.text = "";
  return stream;
}

/** Runs the CLI in this process. `json` is its standard output, parsed, if `--json` was given. */
export async function tiergate(
  args,
  { cwd, env = {}, signal, program = ["tiergate"], now = () => new Date("2026-01-15T12:00:00Z") },
) {
  const [stdout, stderr] = [collector(), collector()];
  const code = await main(args, {
    program,
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdout,
    stderr,
    signal,
    now,
  });
  const json = args.includes("--json") ? JSON.parse(stdout.text) : undefined;
  return { code, stdout: stdout.text, stderr: stderr.text, json };
}
