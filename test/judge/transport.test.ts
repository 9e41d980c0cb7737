import { describe, expect, it } from "vitest";
import { OutageWatch } from "../../src/llm/pacing.js";
import { draw } from "../../src/text/fingerprint.js";
import { mockJudge } from "../support/judge.js";
import { said } from "../support/notices.js";
import { inTurn, open, refunds, setup } from "./setup.js";

const refusal = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });
const causes = (findings) => [...new Set(findings.map(({ cause }) => cause))];

describe("a server that refuses a parameter", () => {
  it("first gets temperature 0 and a strict schema", async () => {
    const { evaluate, requests, judge } = await setup();
    await evaluate();
    const format = { type: "json_schema", json_schema: { strict: true } };
    expect(requests[0].body).toMatchObject({ model: "judge-1", temperature: 0, response_format: format });
    expect(JSON.stringify(requests[0].body.response_format)).not.toMatch(/minimum|maximum/);
    expect(said(judge)).toEqual([]);
  });

  it.each([
    ["temperature", "the server's own temperature", 1],
    ["response_format", "no response_format", 2],
    ["max_tokens", "max_completion_tokens", 1],
  ])("gets no %s for the rest of the run, and that is noted", async (name, instead, refusals) => {
    const script = ({ body }) => (name in body ? refusal(400, `Unsupported parameter: '${name}'.`) : {});
    const { evaluateAll, requests, judge } = await setup(script, {
      judge: { concurrency: 1, retries: 0, max_output_tokens: 900 },
    });
    expect(causes(await evaluateAll(refunds(3)))).toEqual([undefined]);
    expect(requests).toHaveLength(3 + refusals);
    expect(said(judge)).toEqual([expect.stringMatching(`refused ${name}.*${instead}`)]);
  });

  it("gets json_object next, however many requests it refused at once, and in whatever envelope", async () => {
    const refused = {
      status: 400,
      body: [{ error: { message: "json_schema is not supported" } }],
      delay: 20,
    };
    const { evaluateAll, requests } = await setup(({ body }) =>
      body.response_format?.type === "json_schema" ? refused : {},
    );
    await evaluateAll(refunds(4));
    expect(requests.filter(({ body }) => body.response_format?.type === "json_object")).toHaveLength(4);
  });

  it("is not asked for ever when the parameter is the user's own", async () => {
    const { evaluate, requests } = await setup(() => refusal(400, "Bad temperature."), {
      judge: { body: { temperature: 9 } },
    });
    expect((await evaluate()).cause).toBe("judge_bad_request");
    expect(requests).toHaveLength(2);
  });
});

describe("a fault that passes", () => {
  it.each([
    ["a 500", { status: 500 }],
    ["a reset", { fault: "reset" }],
    ["a stall", { fault: "stall" }],
    ["a stalled body", { fault: "stall_body" }],
    ["an empty 200", { body: "" }],
    ["a page in a 200", { body: "<html>Bad gateway</html>" }],
    ["an error whose code is an object", refusal(200, "Failed.", { code: { toString: 1 } })],
    ["an error nested without end", { body: `{"error":${"[".repeat(50_000)}${"]".repeat(50_000)}}` }],
    ["an error in a 200", refusal(200, "Upstream failed.", { code: 502 })],
  ])("is tried again: %s", async (_name, action) => {
    const { evaluate, judge } = await setup(inTurn(action), { judge: { timeout: 0.3 } });
    expect((await evaluate()).status).toBe("checked");
    expect(judge.spend().retries).toBeGreaterThan(0);
  });

  it("waits as long as Retry-After says", async () => {
    const { evaluate, requests } = await setup(inTurn({ status: 429, headers: { "retry-after": "1" } }));
    expect((await evaluate()).status).toBe("checked");
    expect(requests[1].time - requests[0].time).toBeGreaterThanOrEqual(995);
  });

  it("is not mistaken for a spent quota when a rate limit mentions billing", async () => {
    const limited = refusal(429, "Rate limit reached. See /account/billing.", {
      code: "rate_limit_exceeded",
    });
    const { evaluate } = await setup(inTurn({ ...limited, headers: { "retry-after-ms": "1" } }));
    expect((await evaluate()).status).toBe("checked");
  });

  it.each([
    [" Please retry in 0.4s.", {}],
    ["", { details: [{ retryDelay: "0.4s" }] }],
  ])("is a rate limit, though worded as a spent quota, when it names a wait: %j %j", async (words, more) => {
    const limited = refusal(429, `You exceeded your current quota.${words}`, { code: 429, ...more });
    const { evaluate, requests } = await setup(inTurn(limited));
    expect((await evaluate()).status).toBe("checked");
    expect(requests[1].time - requests[0].time).toBeGreaterThanOrEqual(395);
  });

  it("leaves each finding as in a clean run, or failed, when 30% of requests fail", async () => {
    const faults = [
      { status: 429, headers: { "retry-after-ms": "10" } },
      { status: 500 },
      { fault: "reset" },
      { fault: "stall" },
    ];
    const scored = ({ prompt }) => ({ scores: 1 + Math.floor(5 * draw(prompt)) });
    const tries = new Map();
    const flaky = (request) => {
      tries.set(request.prompt, (tries.get(request.prompt) ?? 0) + 1);
      return (
        faults[Math.floor((4 * draw(3, request.prompt, tries.get(request.prompt))) / 0.3)] ?? scored(request)
      );
    };
    const clean = await (await setup(scored)).evaluateAll(refunds(40));
    const { evaluateAll, judge } = await setup(flaky, {
      judge: { timeout: 0.4, retries: 2, concurrency: 20 },
    });
    const findings = await evaluateAll(refunds(40));
    const wasJudged = (_, at) => findings[at].status === "checked";
    expect(findings.filter(wasJudged)).toEqual(clean.filter(wasJudged));
    expect(findings.filter(wasJudged).length).toBeGreaterThan(30);
    expect(judge.spend().retries).toBeGreaterThan(5);
  });
});

describe("a fault that lasts", () => {
  it.each([
    ["a 401", refusal(401, "Incorrect key."), "judge_unauthorized"],
    ["a spent quota", refusal(429, "No more.", { type: "insufficient_quota" }), "judge_quota_spent"],
    ["a quota spent in words", refusal(429, "You exceeded your current quota."), "judge_quota_spent"],
    ["a 402", refusal(402, "Pay."), "judge_quota_spent"],
    ["a 402 in a 200", refusal(200, "Pay.", { code: 402 }), "judge_quota_spent"],
    ["an unknown model", refusal(404, "No such model."), "judge_not_found"],
    ["a redirect", { status: 307, headers: { location: "/elsewhere" } }, "judge_not_found"],
    ["a wait of an hour", { status: 429, headers: { "retry-after": "3600" } }, "judge_rate_limited"],
  ])("stops all calls at once: %s", async (_name, action, cause) => {
    const { evaluateAll, requests } = await setup(() => action, { judge: { concurrency: 2 } });
    expect(causes(await evaluateAll(refunds(20)))).toEqual([cause]);
    expect(requests.length).toBeLessThanOrEqual(2);
  });

  it.each([500, 429])("stops the calls once every answer is plainly a %i", async (status) => {
    const action = { status, headers: { "retry-after-ms": "1" } };
    const { evaluateAll, requests } = await setup(() => action, { judge: { retries: 2 } });
    expect((await evaluateAll(refunds(200))).every((finding) => finding.status === "failed")).toBe(true);
    expect(requests.length).toBeLessThan(40);
  });

  it("names the endpoint and the fix when nothing listens", async () => {
    const server = await mockJudge();
    server.close();
    const { evaluate } = await open(server, { judge: { retries: 0 } });
    expect((await evaluate()).detail).toContain(
      `${server.url} did not answer: ECONNREFUSED. Check judge.base_url`,
    );
  });

  it.each([
    ["a filter", refusal(400, "Filtered at this temperature.", { code: "content_filter" }), "judge_refused"],
    [
      "the context",
      refusal(400, "Over the maximum context length; lower max_tokens."),
      "judge_trace_too_long",
    ],
  ])("of one request fails that trace alone: %s", async (_name, action, cause) => {
    const { evaluateAll, judge } = await setup(inTurn(action), { judge: { concurrency: 1 } });
    expect((await evaluateAll(refunds(2))).map((finding) => finding.cause)).toEqual([cause, undefined]);
    expect(said(judge)).toEqual([]);
  });

  it("is told from stalls that pile up while the server answers others", () => {
    const downAfter = (started) => {
      const watch = new OutageWatch();
      watch.answered(1000);
      return Array.from({ length: 8 }, () => watch.failed(started, started + 60_000)).at(-1);
    };
    expect([downAfter(900), downAfter(1100)]).toEqual([false, true]);
  });
});

describe("concurrency", () => {
  it("is bounded", async () => {
    const { evaluateAll, server } = await setup(() => ({ delay: 50 }), { judge: { concurrency: 3 } });
    await evaluateAll(refunds(9));
    expect(server.busiest).toBe(3);
  });

  it("backs off until a server that takes two at a time has judged everything", async () => {
    let busy = 0;
    const script = async () => {
      if (busy >= 2) return { status: 429, headers: { "retry-after-ms": "5" } };
      busy += 1;
      await new Promise((resolve) => setTimeout(resolve, 20));
      busy -= 1;
    };
    const { evaluateAll, requests } = await setup(script, { judge: { concurrency: 16, retries: 10 } });
    expect(causes(await evaluateAll(refunds(32)))).toEqual([undefined]);
    expect(requests.length).toBeLessThan(75);
  });

  it.each([{ fault: "stall" }, { status: 429, headers: { "retry-after": "100" } }])(
    "ends on Ctrl-C during %j",
    async (action) => {
      const stop = new AbortController();
      const script = () => {
        setTimeout(() => stop.abort(), 30);
        return action;
      };
      const { evaluateAll, requests } = await setup(script, {
        signal: stop.signal,
        judge: { concurrency: 1 },
      });
      expect(causes(await evaluateAll(refunds(3)))).toEqual(["interrupted"]);
      expect(requests).toHaveLength(1);
    },
  );
});
