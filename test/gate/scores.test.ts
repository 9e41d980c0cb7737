import { describe, expect, it } from "vitest";
import { draw } from "../../src/text/fingerprint.js";
import { team, tracesOf } from "../run/team.js";
import { cases, traces, verdictOn } from "./runs.js";

describe("a custom check's score", () => {
  const check = `export default { name: "precision", run: ({ answer }) => ({ pass: true, score: Number(/p=([\\d.]+)/.exec(answer)[1]) }) };`;
  const scored = (level, trials) =>
    tracesOf(
      30,
      (n, trial) => ({ closing: ` p=${(level + 0.1 * draw(level, n, trial)).toFixed(2)} ` }),
      trials,
    );

  async function lowered(gate) {
    const config = { checks: { custom: [{ module: "precision.mjs" }] }, gate };
    const files = { "precision.mjs": check, "traces.jsonl": scored(0.8, 2), "now.jsonl": scored(0.6, 1) };
    const { cli } = team({ count: 30, config, files });
    await cli("pin");
    return cli("run --traces now.jsonl --json");
  }

  it("is compared like a dimension, and does not block by itself", async () => {
    const { json } = await lowered({});
    expect(json.exit_code).toBe(0);
    expect(json.metrics.find(({ name }) => name === "precision")).toMatchObject({
      kind: "dimension",
      comparison: { delta: expect.closeTo(-0.2, 1), p: null },
    });
  });

  it.each([
    [{ scores: ["precision"] }, 1],
    [{ scores: ["precision"], min_drop: 0.3 }, 0],
    [{ floors: { dimensions: { precision: 0.7 } } }, 1],
    [{ floors: { dimensions: { precision: 0.5, tone: 4 } } }, 0],
    [{ scores: ["precison"] }, 2],
  ])("with the gate %j exits with %i", async (gate, code) => {
    expect((await lowered(gate)).code).toBe(code);
  });
});

describe("a limit on the 95th percentile", () => {
  const timed = (letters, seconds) => traces(letters, { measures: seconds ? { seconds } : {} });
  /** Of 100 cases that took a second, `slow` now take 30. */
  const run = (slow, limit, pinned = 1) =>
    verdictOn(
      [
        ...cases(slow, "slow", timed("PPPP", pinned), timed("P", 30)),
        ...cases(100 - slow, "quick", timed("PPPP", pinned), timed("P", 1)),
      ],
      { policy: { limits: { seconds: limit } } },
    );

  it("blocks a slow tail that the mean hides", () => {
    expect(run(6, { max: 10 }).verdict).toBe("pass");
    expect(run(5, { max_p95: 10 }).verdict).toBe("pass");
    const { verdict, reasons, grounds } = run(6, { max_p95: 10 });
    expect([verdict, grounds[0].cases.length]).toEqual(["block", 6]);
    expect(reasons[0]).toContain("95th percentile of seconds is 30");
  });

  it("blocks a rise, and is unchecked without pinned times", () => {
    expect(run(6, { max_p95_rise: 0.5 }).reasons[0]).toContain("rose from 1 to 30");
    expect(run(40, { max_p95_rise: 0.5 }).verdict).toBe("block");
    expect(run(6, { max_p95_rise: 40 }).verdict).toBe("pass");
    expect(run(6, { max_p95_rise: 0.5 }, 0).verdict).toBe("error");
  });

  it("seldom takes a long tail's noise for a rise", () => {
    const blocked = Array.from({ length: 100 }, (_, seed) => {
      const side = (n, from, to) =>
        Array.from({ length: to - from }, (_, at) => timed("P", 1 / draw(seed, n, from + at))).flat();
      const all = Array.from({ length: 30 }, (_, n) => cases(1, n, side(n, 0, 4), side(n, 4, 5))).flat();
      return verdictOn(all, { policy: { limits: { seconds: { max_p95_rise: 0 } } } }).verdict;
    }).filter((verdict) => verdict === "block");
    expect(blocked.length).toBeLessThanOrEqual(5);
  });
});
