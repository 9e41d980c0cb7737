import { existsSync } from "node:fs";
import { join } from "node:path";
import { execPath } from "node:process";
import { describe, expect, test, vi } from "vitest";
import { finalAnswer } from "../../src/domain/trace.js";
import { model } from "../replay/setup.js";
import { isRunning } from "../support/processes.js";
import { project } from "../support/workspace.js";
import { open } from "./setup.js";

/** An agent that runs `code` for each `line`, with `request`, `count` of lines so far, and `say`. */
const loop = (code, config = {}, atEnd = "") => ({
  keep_alive: true,
  concurrency: 1,
  command: [
    execPath,
    "-e",
    `const say = (output) => console.log(JSON.stringify({ output: String(output) }));
    (async () => {
      let count = 0;
      for await (const line of readline.createInterface({ input: process.stdin })) {
        const request = JSON.parse(line);
        count++;
        ${code}
      }
      ${atEnd}
    })()`,
  ],
  ...config,
});

const turns = (...said) => ({ input: { turns: said } });
const answers = ({ steps }) => steps.filter(({ role }) => role === "assistant").map(({ text }) => text);

test("a few processes serve every trial, each with one conversation at a time", async () => {
  const { run } = await open(loop("say(process.pid + ' ' + count)", { concurrency: 2 }));
  const traces = await Promise.all([0, 1, 2, 3, 4, 5].map((trial) => run(turns("a", "b\u2028c"), trial)));
  const heard = traces.map((trace) => answers(trace).map((text) => text.split(" ").map(Number)));
  for (const [[pid, count], second] of heard) expect(second).toEqual([pid, count + 1]);
  expect(new Set(heard.map(([[pid]]) => pid)).size).toBe(2);
});

test("a module is imported once, and what it prints is no answer", async () => {
  const code = `let count = 0; export default () => { process.stdout.write('{"output": "no"}\\nhm'); return "n" + ++count; }`;
  const { run } = await open({ module: "a.mjs", keep_alive: true }, { files: { "a.mjs": code } });
  expect([...answers(await run(turns("a", "b"))), finalAnswer(await run())]).toEqual(["n1", "n2", "n3"]);
});

test("logging and a copy of the request are not taken for the answer, which may be a JSON string", async () => {
  const logs = [
    "Loading",
    "",
    "42",
    '"Hi" was said',
    '{"level": "info"}',
    "[{'role': 'user'}]",
    "[1/2] done",
  ];
  const code = `console.log(${JSON.stringify(logs.join("\n"))}); console.log(line); console.log('"Answer ' + count + '"\\r')`;
  const { run } = await open(loop(code));
  expect(answers(await run(turns("a", "b")))).toEqual(["Answer 1", "Answer 2"]);
});

test.each([
  ["throws", "throw new Error('Boom')", /exited with code 1.*Boom/s],
  ["hangs", "continue", /timed out after 2 s\.$/],
  ["leaves", "process.exit(0)", /in the middle of a conversation/],
  ["reports a crash", `{ console.log('{"crash": "Boom"}'); continue }`, /Boom/],
  ["prints a broken trace", `{ console.log('{"output": NaN}'); continue }`, /not valid JSON/],
])("a process that %s crashes its trial, and is replaced", async (_, code, crash) => {
  const agent = loop(`if (request.input === "bad") ${code}; say(process.pid)`);
  const { run } = await open({ ...agent, timeout: code === "continue" ? 2 : 30 });
  const bad = await run(turns("good", "bad", "good"));
  expect(bad.crash).toMatch(crash);
  const next = await run();
  expect([next.crash, finalAnswer(next) === finalAnswer(bad)]).toEqual([undefined, false]);
  await vi.waitFor(() => expect(isRunning(finalAnswer(bad))).toBe(false));
});

test("a process that never answers is told how to", async () => {
  const { run } = await open(loop("console.log('Hello')", { timeout: 0.3 }));
  expect((await run()).crash).toContain("print and flush one line of JSON");
});

test.each([
  [
    "process.stdout.write('thinking...'); say(process.env.MY_TOKEN); console.log('Done')",
    'This line was taken for logging: `thinking...{"output":"***"}`',
  ],
  [`process.stdout.write('{"output": "Hi"}')`, 'This line has no line break at its end: `{"output": "Hi"}`'],
])("a time-out shows the line that was not taken for the answer: %s", async (code, shown) => {
  const agent = loop(`if (count === 1) { console.log("{old}"); say("Hi") } else { ${code} }`, { timeout: 2 });
  const { run } = await open(agent, { env: { MY_TOKEN: "long-secret-1".repeat(20) } });
  expect((await run(turns("a", "b"))).crash).toContain(`timed out after 2 s. ${shown}`);
});

test("a process that leaves between trials is replaced, and costs no trial", async () => {
  const { run } = await open(loop("say('Done'); await timers.promises.setTimeout(30); process.exit(0)"));
  const traces = await Promise.all([0, 1, 2].map((trial) => run({}, trial)));
  expect(traces.map(finalAnswer)).toEqual(["Done", "Done", "Done"]);
});

test("another try starts the conversation again, since its memory is gone", async () => {
  const code = `if (count === 2 && !fs.existsSync("tried")) { fs.writeFileSync("tried", ""); process.exit(75) } say(count)`;
  const { run } = await open(loop(code));
  expect(answers(await run(turns("a", "b", "c")))).toEqual(["1", "2", "3"]);
});

test("two answers to one request end the run", async () => {
  const { run } = await open(loop(`console.log('"One"\\n"Two"')`));
  await expect(run()).rejects.toThrow("answered one request twice");
});

test("a missing program is a fault of the set-up", async () => {
  const { run } = await open({ command: "no-such-program-here", keep_alive: true });
  await expect(run()).rejects.toThrow("cannot be run");
  expect(() => project({ agent: { url: "http://127.0.0.1:1", keep_alive: true } })).toThrow("keep_alive");
});

test("at the end a process may clean up, and is ended if it stays", async () => {
  const atEnd = `fs.writeFileSync("cleaned", ""); setInterval(() => {}, 1000)`;
  const { run, close, dir } = await open(loop("say(process.pid)", {}, atEnd));
  const pid = finalAnswer(await run());
  await close();
  expect(existsSync(join(dir, "cleaned"))).toBe(true);
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
});

test("with record, a process keeps one address, and each trial gets its own calls", async () => {
  const { env } = await model(({ user }) => ({ text: `Re: ${user}` }));
  const code = `const body = JSON.stringify({ messages: [{ role: "user", content: request.input }] });
    await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body })).text();
    say(process.env.HTTP_PROXY)`;
  const { run } = await open(loop(code, { record: true, concurrency: 2 }), { env, keepsRecordings: true });
  const inputs = ["a", "b", "c", "d"];
  const traces = await Promise.all(inputs.map((input) => run({ input })));
  const asked = traces.map(({ recording }) =>
    recording.exchanges.map(({ request }) => request.messages[0].content),
  );
  expect(asked).toEqual(inputs.map((input) => [input]));
  expect(new Set(traces.map(finalAnswer)).size).toBe(2);
});

describe("a model call after the answer", () => {
  const ask = `const ask = (content) => fetch(process.env.OPENAI_BASE_URL + "/chat/completions",
    { method: "POST", body: JSON.stringify({ messages: [{ role: "user", content }] }) }).catch(() => {});`;

  test("is never booked to the next trial", async () => {
    const { env, requests } = await model(() => ({ text: "Noted." }));
    const code = `${ask} if (globalThis.last) await ask("Sum up: " + last); globalThis.last = request.input; say("Hi")`;
    const { run } = await open(loop(code, { record: true }), { env });
    await run({ input: "Refund my order." });
    await expect(run({ input: "Where is my parcel?" })).rejects.toThrow("after it had answered");
    expect(requests).toEqual([]);
  });

  test("is not lost at the end of the run", async () => {
    const { env } = await model(() => ({ text: "Noted." }));
    const { run, close } = await open(loop("say('Hi')", { record: true }, `${ask} await ask("Sum up.")`), {
      env,
    });
    await run();
    await expect(close()).rejects.toThrow("after it had answered");
  });
});

test("a process's start is in no trial's time", async () => {
  const { run } = await open(loop("say('Hi')"));
  const seconds = async (more) => (await run(more)).usage.seconds;
  expect([await seconds(turns("a", "b")), await seconds()]).toEqual([undefined, 0]);
});
