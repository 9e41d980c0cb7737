import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { finalAnswer } from "../../src/domain/trace.js";
import { says, user } from "../support/builders.js";
import { isRunning } from "../support/processes.js";
import { open, script } from "./setup.js";

const runCommand = async (command, more = {}) => (await open({ command, ...more })).run();

describe("a command", () => {
  test("gets the case as JSON, without what is expected of it", async () => {
    const { run } = await open({ command: "cat", model: "m" });
    const input = "$(exit 1) `x` 北京";
    const trace = await run({ input, scenario: "s", expect: { contains: ["x"] }, metadata: { user: 5 } }, 2);
    const request = { id: "case-1", input, scenario: "s", trial: 2, user: 5, metadata: { user: 5 } };
    expect(JSON.parse(finalAnswer(trace))).toEqual(request);
    expect(trace).toMatchObject({ case_id: "case-1", trial: 2, model: "m", steps: [user(input), {}] });
  });

  test("may print 5 MB on one line, split inside a character", async () => {
    const trace = await runCommand(
      script(`const bytes = Buffer.from(JSON.stringify({ output: "北".repeat(1_750_000) }));
        process.stdout.write(bytes.subarray(0, 12), () => setTimeout(() => process.stdout.write(bytes.subarray(12)), 20));`),
    );
    expect(finalAnswer(trace) === "北".repeat(1_750_000)).toBe(true);
  });

  test("that fails is a crash with its last words, masked, and is not tried again", async () => {
    const command = 'echo >> runs; echo "bad key $MY_API_KEY" >&2; exit 3';
    const { run, dir } = await open({ command }, { env: { MY_API_KEY: "sk-0123456789abcdef" } });
    const { crash } = await run();
    expect(crash).toMatch(/^The agent exited with code 3: bad key /);
    expect(crash).not.toContain("0123456789");
    expect(readFileSync(join(dir, "runs"), "utf8")).toBe("\n");
  });

  test.each([
    ["sleep 60", 0.1, "The agent timed out after 0.1 s."],
    ["yes", 60, "The agent printed over 32 MB."],
  ])("%j is ended, and is a crash", async (command, timeout, crash) => {
    expect((await runCommand(command, { timeout })).crash).toBe(crash);
  });

  test("is tried again after exit code 75, and is an error if that lasts", async () => {
    const command = "test -f tried || { touch tried; exit 75; }; echo Done";
    expect(finalAnswer(await runCommand(command))).toBe("Done");
    await expect(runCommand(command, { retries: 0 })).rejects.toThrow("kept asking to be tried again");
  });

  test.each([["no-such-agent"], [["no-such-agent"]], ["node missing.js"]])(
    "%j is a fault of the set-up, and no crash",
    async (command) => {
      await expect(runCommand(command)).rejects.toThrow("The agent's command cannot be run");
    },
  );

  test("ends when the agent is closed", async () => {
    const { run, close, dir } = await open({ command: "echo $$ > new; mv new pid; exec sleep 60" });
    const running = run();
    await vi.waitUntil(() => existsSync(join(dir, "pid")), { timeout: 60_000 });
    await close();
    await expect(running).rejects.toThrow();
    await vi.waitUntil(() => !isRunning(Number(readFileSync(join(dir, "pid"), "utf8"))), { timeout: 60_000 });
  });
});

describe("a module", () => {
  const runModule = async (code, { name = "agent.mjs", ...more } = {}) =>
    (await open({ module: name, ...more }, { files: { [name]: code } })).run();

  test.each([
    ["agent.mjs", "export default async ({ trial }) => 'Trial ' + trial"],
    [
      "agent.mjs",
      "export default () => { console.log('{\"output\": 1}'); setInterval(() => {}, 99); return { output: 'Trial 0' }; }",
    ],
    ["agent.cjs", "module.exports = () => [{ role: 'assistant', content: 'Trial 0' }]"],
  ])("%s gives its result, and not what it prints: %s", async (name, code) => {
    expect((await runModule(code, { name })).steps).toEqual([user("Refund order 7."), says("Trial 0")]);
  });

  test.each([
    ["() => { throw new Error('No database'); }", 60, "No database"],
    ["() => new Promise(() => {})", 60, "ended without returning"],
    ["() => { for (;;); }", 0.3, "timed out"],
    ["() => JSON.parse('['.repeat(300) + ']'.repeat(300))", 60, "nests over 200"],
  ])("%s is a crash", async (code, timeout, crash) => {
    expect((await runModule(`export default ${code}`, { timeout })).crash).toContain(crash);
  });

  test("is tried again after an error that is marked retryable", async () => {
    const code = `import fs from "node:fs";
      export default () => {
        if (fs.existsSync("tried")) return "Done";
        fs.writeFileSync("tried", "");
        throw Object.assign(new Error("Busy"), { retryable: true });
      }`;
    expect(finalAnswer(await runModule(code))).toBe("Done");
  });

  test("that is missing, or exports no function, is a fault of the set-up", async () => {
    await expect(open({ module: "none.mjs" })).rejects.toThrow("There is no such module");
    await expect(runModule("export const run = () => ''")).rejects.toThrow(
      "default export is not a function",
    );
  });
});
