import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { execPath } from "node:process";
import { pathToFileURL } from "node:url";
import type { Project } from "../config/load.js";
import { runCommand } from "../io/command.js";
import type { Host } from "../io/host.js";
import { InputError } from "../text/errors.js";
import { asFields, unpacked } from "../text/json.js";
import { LIMITS } from "../text/limits.js";
import { inProject, readCommandResult } from "./command.js";
import type { Runner } from "./reply.js";

const MARK = "\u001etiergate:";

/** The child's program. Its result follows a mark, so that what the module prints cannot be taken for it. */
const CHILD = `
const send = (result) =>
  new Promise((sent) => process.stdout.write(${JSON.stringify(MARK)} + JSON.stringify(result) + "\\n", sent));
(async () => {
  for await (const line of require("node:readline").createInterface({ input: process.stdin })) {
    const { url, request } = JSON.parse(line);
    const { default: exported } = await import(url);
    const run = exported?.default ?? exported;
    await send(typeof run === "function" ? { value: (await run(request)) ?? "" } : { unusable: true });
  }
  process.exit(0);
})().catch((error) => {
  const describe = (thrown, depth) => {
    const [status, cause] = [thrown?.status ?? thrown?.statusCode, thrown?.cause ?? thrown?.lastError];
    const text = String(thrown?.stack ?? thrown).replace(/^Error\\b/, (name) => thrown.constructor?.name || name);
    return text + (status ? "\\n  status: " + status : "") + (cause && depth > 0 ? "\\n  cause: " + describe(cause, depth - 1) : "");
  };
  const stack = describe(error, 3).split("\\n").filter((line) => !/^\\s+at .*(node:|\\[eval\\])/.test(line));
  process.stderr.write(stack.join("\\n"), () => process.exit(error?.retryable === true ? 75 : 1));
});`;

/** The project's own tsx, if it has one. Node 20 loads no TypeScript, and Node 24 no enum and no import without its ending. */
function typeScriptLoader(file: string): string[] {
  if (!/\.[cm]?tsx?$/.test(file)) return [];
  try {
    return ["--import", pathToFileURL(createRequire(file).resolve("tsx")).href];
  } catch {
    return [];
  }
}

/** Runs a module's default export in another process, which can be timed out. */
export function moduleRunner(path: string, project: Project, host: Host): Runner {
  const file = resolve(project.dir, path);
  if (!existsSync(file)) {
    throw new InputError("There is no such module.", "Check agent.module in the config.", { file });
  }
  const url = pathToFileURL(file).href;
  const command = [execPath, ...typeScriptLoader(file), "-e", CHILD];
  return async (request, wiring, seat) => {
    const asked = inProject(command, { url, request }, project, host, wiring);
    const result = await (seat ? seat.run(asked, (line) => line.includes(MARK)) : runCommand(asked));
    if (result.stderr.includes("ERR_UNKNOWN_FILE_EXTENSION")) {
      const fix = "For TypeScript, run `npm install --save-dev tsx`, or use Node 24.";
      throw new InputError("This version of Node cannot load the module.", fix, { file });
    }
    const reply = readCommandResult(result, host);
    if (!("text" in reply)) return reply;
    const start = reply.text.lastIndexOf(MARK);
    if (start === -1) return { crash: "The agent ended without returning." };
    const [line] = reply.text.slice(start + MARK.length).split("\n", 1);
    const sent = unpacked(line);
    if (sent === line) return { crash: `The agent's reply nests over ${LIMITS.nesting} levels deep.` };
    const { value, unusable } = asFields(sent);
    if (unusable) {
      const fix = "Write: export default async function (testCase) { ... }";
      throw new InputError("The module's default export is not a function.", fix, { file });
    }
    return typeof value === "string" ? { text: value } : { value };
  };
}
