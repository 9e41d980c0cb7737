import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { mergeLabels } from "../../src/run/labels.js";
import { signal } from "../report/records.js";
import { tiergate } from "../support/cli.js";
import { addressIn, CLI, item, labelsIn, post, queued, RUBRIC, rated, startReview } from "./queues.js";

const PASS = { pass: true, dimensions: {} };
const FAIL = { pass: false, dimensions: {} };
const get = async (url) => (await fetch(url)).text();

test("a label is on the disk when its save is answered, tied to the trace, the rubric and the reviewer", async () => {
  const trace = item("a");
  const dir = queued([trace, item("b")]);
  const { url, stop } = await startReview(dir, "--by", "Reviewer Å");
  const texts = { note: " It leaks sk-very-secret. ", must_say: "one\r\n\n two ", must_not_say: "" };
  expect((await post(url, "traces/0", { pass: false, dimensions: rated(1, 5), ...texts })).status).toBe(200);
  expect(await labelsIn(dir)).toEqual([
    {
      version: 1,
      case_id: "a",
      trial: 0,
      trace_hash: trace.trace_hash,
      pass: false,
      dimensions: rated(1, 5),
      rubric: RUBRIC,
      by: "Reviewer Å",
      time: expect.any(String),
      note: "It leaks ***.",
      expect: { contains: ["one", "two"] },
      blind: false,
      picked: trace.picked,
    },
  ]);
  const result = { file: "tiergate.labels/reviewer-å.jsonl", traces: 2, labelled: 1, saved: 1 };
  expect(await stop()).toMatchObject({ code: 0, json: result });
});

test("saving the same again adds nothing, and a correction stands", async () => {
  const dir = queued([item("a")]);
  const { url, ended } = await startReview(dir);
  for (const answer of [PASS, PASS, FAIL]) await post(url, "traces/0", answer);
  await post(url, "finish", {});
  expect((await ended).json).toMatchObject({ labelled: 1, saved: 1 });
  expect((await labelsIn(dir)).map(({ pass }) => pass)).toEqual([true, false]);
});

test("a blind review sends the same bytes whatever the run found", async () => {
  const sent = async (found, ...flags) => {
    const { url } = await startReview(queued([item("a", found)]), ...flags);
    // The name of the run's copy is a hash.
    return [(await get(url)).replace(/reviewed\/\w+/, ""), await get(`${url}traces/0`)];
  };
  const praised = { ratings: [5, 5, 5, 5], quote: "Done." };
  const vetoed = { ratings: [1, 2, 1, 3], quote: "Ask a.", picked: { reason: "low_score", probability: 1 } };
  expect(await sent(vetoed, "--blind")).toEqual(await sent(praised, "--blind"));
  expect(await sent(vetoed)).not.toEqual(await sent(praised));
});

test("a faulty step is marked as in the report, except in a blind review", async () => {
  const trace = item("a");
  trace.decided.signals.push(signal({ name: "forbidden_text", faults: [{ step: 1 }] }));
  const sent = async (...flags) => get(`${(await startReview(queued([trace]), ...flags)).url}traces/0`);
  expect(await sent()).toMatch(/href="#step\/2".*class="step assistant faulty" id="step\/2"/s);
  expect(await sent("--blind")).not.toMatch(/faulty|step\/2|forbidden/);
});

test("a trace that was labelled with its scores in view is left out of that reviewer's blind review", async () => {
  const dir = queued([item("a"), item("b")]);
  await post((await startReview(dir)).url, "traces/0", PASS);
  const { url, printed } = await startReview(dir, "--blind");
  await post(url, "traces/0", FAIL);
  expect(printed.stderr).toContain("Left out: 1 trace that you labelled with the scores in view.");
  expect(await labelsIn(dir)).toMatchObject([
    { case_id: "a", blind: false },
    { case_id: "b", blind: true },
  ]);
  expect((await (await startReview(dir, "--blind", "--by", "reviewer-b")).stop()).json.traces).toBe(2);
});

test("only the reviewer's own page may read or write", async () => {
  const dir = queued([item("a")]);
  const { url } = await startReview(dir);
  const { origin, port } = new URL(url);
  const send = async (method, to, headers) => {
    const sent = request(to, { method, headers }).end(method === "POST" ? JSON.stringify(PASS) : undefined);
    const [response] = await once(sent, "response");
    return { status: response.statusCode, body: await text(response), headers: response.headers };
  };
  const [trace, rebound] = [`${url}traces/0`, `other.example:${port}`];
  for (const [method, to, headers] of [
    ["GET", `${origin}/`, {}],
    ["GET", `${origin}/${"0".repeat(32)}/traces/0`, {}],
    ["POST", `${origin}/traces/0`, { origin }],
    ["GET", trace, { origin: "https://other.example" }],
    ["POST", trace, { origin: "https://other.example" }],
    ["POST", trace, { origin: "http://127.0.0.1:1" }],
    ["POST", trace, { origin: "null" }],
    ["POST", trace, {}],
    ["OPTIONS", trace, { origin: "https://other.example" }],
    ["GET", trace, { host: rebound }],
    ["POST", trace, { host: rebound, origin: `http://${rebound}` }],
    ["POST", `${url}finish`, { origin: "https://other.example" }],
  ]) {
    const reply = await send(method, to, headers);
    expect(reply.status, JSON.stringify([method, to, headers])).toBe(403);
    expect(reply.headers["access-control-allow-origin"]).toBeUndefined();
  }
  expect(await labelsIn(dir)).toEqual([]);
  expect((await fetch(`${url}..%2Fpackage.json`)).status).toBe(404);
  const forwarded = await send("POST", trace, { host: "localhost:9000", origin: "http://localhost:9000" });
  expect(forwarded.status).toBe(200);
  expect(forwarded.headers["content-security-policy"]).toContain("frame-ancestors 'none'");
});

test("an answer that is no label is refused, and the review goes on", async () => {
  const dir = queued([item("a")]);
  const { url } = await startReview(dir);
  const status = async (body, path = "traces/0") => (await post(url, path, body)).status;
  expect(await status({ dimensions: {} })).toBe(400);
  expect(await status({ pass: true, dimensions: rated(6) })).toBe(400);
  expect(await status({ pass: true, dimensions: { charm: 3 } })).toBe(400);
  expect(await status({ ...PASS, note: "x".repeat(2 ** 20) })).toBe(413);
  expect(await status(PASS, "traces/1")).toBe(404);
  expect(await labelsIn(dir)).toEqual([]);
  expect(await status(PASS)).toBe(200);
});

test("a label that cannot be written is reported, and can be given again", async () => {
  const dir = queued([item("a")]);
  const { url } = await startReview(dir);
  const blocked = join(dir, "tiergate.labels/reviewer-a.jsonl");
  mkdirSync(blocked, { recursive: true });
  const refused = await post(url, "traces/0", PASS);
  expect([refused.status, await refused.text()]).toEqual([500, expect.stringContaining("cannot be written")]);
  rmSync(blocked, { recursive: true });
  await post(url, "traces/0", PASS);
  expect(await labelsIn(dir)).toHaveLength(1);
});

test("killing review in the midst of saves loses no label that it had confirmed", async () => {
  const dir = queued(Array.from({ length: 60 }, (_, at) => item(`case-${at}`)));
  const args = [...CLI, "review", "--no-open", "--by", "reviewer-a"];
  const child = spawn(process.execPath, args, { cwd: dir, env: {} });
  onTestFinished(() => child.kill("SIGKILL"));
  const exited = once(child, "exit");
  const url = addressIn(String(await once(child.stderr, "data")));
  const confirmed = [];
  const save = async (_, at) => {
    if ((await post(url, `traces/${at}`, { ...FAIL, note: "é".repeat(5000) })).ok)
      confirmed.push(`case-${at}`);
    if (confirmed.length === 10) child.kill("SIGKILL");
  };
  await Promise.allSettled(Array.from({ length: 60 }, save));
  expect(confirmed.length).toBeGreaterThanOrEqual(10);
  expect((await exited)[1]).toBe("SIGKILL");
  const kept = (await labelsIn(dir)).map(({ case_id }) => case_id);
  expect(kept).toEqual(expect.arrayContaining(confirmed));
  expect((await (await startReview(dir)).stop()).json.labelled).toBe(kept.length);
});

test("two reviewers write a file each, see nothing of each other, and their labels merge", async () => {
  const items = [item("a"), item("b"), item("c")];
  const dir = queued(items);
  const first = await startReview(dir);
  await post(first.url, "traces/0", { ...PASS, note: "The first reviewer's note." });
  await post(first.url, "traces/1", PASS);
  const second = await startReview(dir, "--by", "reviewer-b");
  expect(await get(`${second.url}traces/0`)).not.toContain("first reviewer");
  await Promise.all([post(second.url, "traces/1", FAIL), post(second.url, "traces/2", PASS)]);
  expect(readdirSync(join(dir, "tiergate.labels"))).toEqual(["reviewer-a.jsonl", "reviewer-b.jsonl"]);
  const merged = mergeLabels(await labelsIn(dir));
  expect(items.map(({ trace_hash }) => merged.get(trace_hash))).toMatchObject([
    { pass: true, disputed: false },
    { pass: false, disputed: true },
    { pass: true, disputed: false },
  ]);
});

test("after a change of rubric, traces take no ratings against the wrong anchors", async () => {
  const { url, printed } = await startReview(queued([item("a")], { config: { rubric: "tool-use" } }));
  expect(printed.stderr).toContain("The rubric has changed since this run");
  expect(await get(`${url}traces/0`)).not.toContain('type="radio"');
  expect((await post(url, "traces/0", { pass: true, dimensions: rated(4) })).status).toBe(400);
  expect((await post(url, "traces/0", PASS)).status).toBe(200);
});

test("a review that cannot start says why", async () => {
  const dir = queued([item("a")]);
  const refusal = async (cwd, ...flags) => {
    const { code, stderr } = await tiergate(["review", "--no-open", ...flags], { cwd });
    expect(code).toBe(2);
    return stderr;
  };
  const { port } = new URL((await startReview(dir)).url);
  expect(await refusal(dir, "--by", "x", "--port", port)).toContain(
    `Port ${port} cannot be used (EADDRINUSE)`,
  );
  expect(await refusal(dir, "--by", "x", "--port", "70000")).toContain("Port 70000 cannot be used");
  expect(await refusal(dir, "--by", " ")).toContain("Give yours with --by");
  expect(await refusal(dir, "elsewhere")).toContain("There is no review queue");
  expect(await refusal(queued([]))).toContain("The run queued no traces");
});
