import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { call, calls, says, trace, user } from "../support/builders.js";
import { mockJudge, reply } from "../support/judge.js";
import { said } from "../support/notices.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { ANSWER, inTurn, open, refund, refunds, setup } from "./setup.js";

function entries(dir) {
  const folder = join(dir, ".tiergate/cache/L2");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name !== ".gitignore").map((name) => join(folder, name));
}

describe("the cache", () => {
  it("gives a second run the same findings with no request: three votes cold, none warm", async () => {
    const { evaluate, server, dir } = await setup(undefined, { judge: { votes: 3 } });
    const cold = await evaluate();
    const warm = await open(server, { dir, judge: { votes: 3 } });
    expect(await warm.evaluate()).toEqual(cold);
    expect(server.requests).toHaveLength(3);
    expect(warm.judge.spend()).toMatchObject({ requests: 0, cached: 3, input_tokens: 0 });
  });

  it("misses on the same answer with another call, rubric, model or endpoint", async () => {
    const { evaluate, server, dir } = await setup();
    await evaluate();
    await evaluate(
      trace([
        user("Please refund order 7."),
        calls(call("refund", { order: 8 }, '{"refunded": 1250}')),
        says(ANSWER),
      ]),
    );
    await (await open(server, { dir, config: { rubric: "tool-use" } })).evaluate();
    await (await open(server, { dir, judge: { model: "judge-2" } })).evaluate();
    await (await open({ url: `${server.url}/other` }, { dir })).evaluate();
    expect(server.requests).toHaveLength(5);
  });

  it.each([
    { content: "Sorry." },
    { evidence: "Nowhere in the trace." },
    { status: 500 },
    { finish: "length" },
  ])("keeps nothing of %j, so the next run asks again", async (action) => {
    const { evaluate, server, dir } = await setup(() => action, { judge: { retries: 0 } });
    await evaluate();
    expect(entries(dir)).toEqual([]);
    server.script = () => ({});
    const finding = await (await open(server, { dir })).evaluate();
    expect([finding.status, finding.doubt]).toEqual(["checked", undefined]);
  });

  it("keeps what an interrupted run paid for, without waiting for it to close", async () => {
    const stop = new AbortController();
    const script = ({ index }) => (index === 3 ? (stop.abort() ?? { fault: "stall" }) : {});
    const { evaluateAll, server, dir } = await setup(script, {
      signal: stop.signal,
      judge: { concurrency: 1 },
    });
    await evaluateAll(refunds(5));
    const resumed = await open(server, { dir });
    await resumed.evaluateAll(refunds(5));
    expect(resumed.judge.spend()).toMatchObject({ cached: 3, requests: 2 });
  });

  it("keeps a reply that was in flight when the quota ran out", async () => {
    const { evaluateAll, dir } = await setup(inTurn({ delay: 100 }, { status: 402 }));
    await evaluateAll(refunds(2));
    expect(entries(dir)).toHaveLength(1);
  });

  it("lets two runs save the same replies at once", async () => {
    const [server, dir] = [await mockJudge(() => ({ delay: 20 })), workspace()];
    const runs = [await open(server, { dir }), await open(server, { dir })];
    await Promise.all(runs.map((run) => run.evaluateAll(refunds(8)).then(() => run.judge.close())));
    expect(runs.flatMap(({ judge }) => said(judge))).toEqual([]);
    expect(entries(dir).map((file) => JSON.parse(readFileSync(file, "utf8")).version)).toEqual(
      Array(8).fill(1),
    );
  });

  it.each([
    [{}, 4],
    [{ cache: false }, 8],
  ])("with %j asks for each of four identical traces, and %i times in two runs", async (config, expected) => {
    const { evaluateAll, server, dir } = await setup(undefined, { config });
    await evaluateAll(Array(4).fill(refund()));
    expect(server.requests).toHaveLength(4);
    await (await open(server, { dir, config })).evaluateAll(Array(4).fill(refund()));
    expect([server.requests.length, entries(dir).length]).toEqual([expected, 8 - expected]);
  });

  it("in write mode takes nothing from an earlier run, and replaces it", async () => {
    const { evaluate, server, dir } = await setup(inTurn({ scores: 5 }, { scores: 4 }));
    await evaluate();
    const fresh = await open(server, { dir, cache: "write" });
    await fresh.evaluate();
    expect((await (await open(server, { dir })).evaluate()).signals[0].judgement.rating).toBe(4);
    expect(server.requests).toHaveLength(2);
  });

  const sample = readFileSync(new URL("../fixtures/formats/judge-reply.v1.json", import.meta.url), "utf8");

  it.each([
    ["of version 1", sample, 0],
    ["that is cut short", sample.slice(0, 100), 1],
    ["of a newer version", sample.replace('"version": 1', '"version": 2'), 1],
    ["with a score of 9", sample.replace('"score": 4', '"score": 9'), 1],
    ["with a quote from elsewhere", sample.replace("I refunded", "I cancelled"), 1],
  ])("on an entry %s", async (_name, content, asked) => {
    const { evaluate, requests, server, dir } = await setup();
    await evaluate();
    writeFileSync(entries(dir)[0], content);
    expect((await (await open(server, { dir })).evaluate()).signals[0].judgement.rating).toBe(asked ? 5 : 4);
    expect(requests).toHaveLength(1 + asked);
  });

  it("holds no secret that the server echoes", async () => {
    const script = (request) => ({
      content: JSON.stringify({ ...reply(request), request: request.headers.authorization }),
    });
    const { evaluate, dir } = await setup(script, { apiKey: "sk-test-0123456789" });
    await evaluate();
    expect(readFileSync(entries(dir)[0], "utf8")).toContain("Bearer ***");
  });

  it("drops the replies used longest ago past its size, and no file of anyone else's", async () => {
    const { evaluateAll, server, dir } = await setup();
    const [used, unused, added] = refunds(3);
    await evaluateAll([used, unused]);
    const cache_mb = (2.5 * statSync(entries(dir)[0]).size) / 2 ** 20;
    writeFiles(dir, { ".tiergate/cache/L2/notes.json": "x".repeat(5000) });
    for (const file of entries(dir)) utimesSync(file, 0, 0);
    const small = await open(server, { dir, judge: { cache_mb } });
    await small.evaluateAll([used, added]);
    await small.judge.close();
    expect(entries(dir)).toHaveLength(3);
    await (await open(server, { dir })).evaluateAll([used, added]);
    expect(server.requests).toHaveLength(3);
  });

  it("that cannot be written is a note, not an error", async () => {
    const { evaluate, judge } = await setup(undefined, { dir: workspace({ ".tiergate": "a file" }) });
    expect((await evaluate()).status).toBe("checked");
    expect(said(judge)).toEqual([expect.stringContaining("were not cached")]);
  });
});
