import { describe, expect, it } from "vitest";
import { testCase } from "../support/builders.js";
import { said } from "../support/notices.js";
import { inTurn, open, refund, refunds, setup } from "./setup.js";

const prices = { input: 2, cached_input: 1, output: 10 };
const usage = { prompt_tokens: 1000, completion_tokens: 100 };
const judged = (findings) => findings.filter(({ status }) => status === "checked").length;

describe("spend", () => {
  it("counts every request and prices every reply, retries included", async () => {
    const cached = { ...usage, prompt_tokens_details: { cached_tokens: 400 } };
    const { evaluate, judge } = await setup(
      inTurn({ status: 500 }, { usage, content: "{}" }, { usage: cached }),
      { judge: { prices } },
    );
    await evaluate();
    expect(judge.spend()).toEqual({
      traces: 1,
      requests: 3,
      retries: 2,
      cached: 0,
      input_tokens: 2000,
      output_tokens: 200,
      usd: expect.closeTo(0.0056, 9),
    });
  });

  it("has no cost without prices, and says when tokens are estimated", async () => {
    const { evaluate, judge } = await setup(() => ({ usage: null }));
    await evaluate();
    expect(judge.spend().usd).toBeNull();
    expect(judge.spend().input_tokens).toBeGreaterThan(500);
    expect(said(judge)).toEqual([expect.stringContaining("estimates")]);
  });

  it.each([{ requests: 3 }, { tokens: 4000 }, { usd: 0.012 }])(
    "stops at the cap %j, and the rest are errors",
    async (limits) => {
      const { evaluateAll, requests } = await setup(() => ({ usage }), { judge: { prices, limits } });
      const findings = await evaluateAll(refunds(10));
      expect([requests.length, judged(findings)]).toEqual([3, 3]);
      expect(findings.at(-1)).toMatchObject({
        cause: "judge_cap_reached",
        detail: expect.stringContaining(`judge.limits.${Object.keys(limits)}`),
      });
    },
  );

  it("does not stop at a cap that only its estimates pass", async () => {
    const cheap = { prompt_tokens: 10, completion_tokens: 10 };
    const { evaluateAll } = await setup(() => ({ usage: cheap }), { judge: { limits: { tokens: 3000 } } });
    expect(judged(await evaluateAll(refunds(10)))).toBe(10);
  });

  it("fails a reply that went past the cap, but keeps it for the next run", async () => {
    const judge = { limits: { tokens: 5000 } };
    const { evaluate, server, dir } = await setup(() => ({ usage: { ...usage, completion_tokens: 9000 } }), {
      judge,
    });
    expect((await evaluate()).cause).toBe("judge_cap_reached");
    expect((await (await open(server, { dir, judge })).evaluate()).status).toBe("checked");
    expect(server.requests).toHaveLength(1);
  });
});

describe("an estimate", () => {
  it("sends nothing, and counts cached requests as free, but not a second trial's", async () => {
    const { evaluate, server, dir } = await setup();
    await evaluate();
    const { judge } = await open(server, { dir, dryRun: true, judge: { votes: 3, prices } });
    const first = await judge.estimate(refund(), testCase());
    expect(first).toMatchObject({ requests: 2, cached: 1 });
    expect(first.usd).toBeCloseTo((2 * first.input_tokens + 10 * first.output_tokens) / 1e6, 9);
    expect(await judge.estimate(refund(), testCase())).toMatchObject({ requests: 3, cached: 0 });
    expect(server.requests).toHaveLength(1);
  });
});
