import { describe, expect, it } from "vitest";
import { inTurn, refund, refunds, setup } from "./setup.js";

const refusal = (status, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...more } },
});
const QUOTA = { type: "insufficient_quota", code: "insufficient_quota" };
const OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details.";

/** A judge whose waits take no time, at a server that answers `action` until they add up to `seconds`. */
async function limited(action, seconds, judge = {}) {
  let waited = 0;
  const sleep = async (ms) => {
    waited += ms / 1000;
  };
  const { evaluate, requests } = await setup(() => (waited < seconds ? action : {}), { judge, sleep });
  return { finding: await evaluate(), requests: requests.length, waited };
}

describe("a 429", () => {
  const cerebras = {
    message: "Tokens per minute limit exceeded - too many tokens processed.",
    param: "quota",
  };

  it.each([
    ["Bedrock", refusal(429, "Too many tokens, please wait before trying again.")],
    ["DashScope", refusal(429, "Allocated quota exceeded, please increase your quota limit.", QUOTA)],
    ["DashScope, in OpenAI's words", refusal(429, `${OVER_QUOTA} See: /error-code#token-limit`, QUOTA)],
    ["Cerebras", { status: 429, headers: { "retry-after": "60" }, body: cerebras }],
    [
      "a server whose own wait is too short",
      { status: 429, headers: { "retry-after": "1" }, body: cerebras },
    ],
    ["Gemini", refusal(429, OVER_QUOTA, { details: [{ quotaId: "GenerateRequestsPerMinutePerProject" }] })],
    ["a server that says nothing", { status: 429, body: "" }],
  ])("for a limit by the minute is waited out, and then no longer: %s", async (_, action) => {
    expect((await limited(action, 60)).finding.status).toBe("checked");
    const { finding, requests } = await limited(action, Number.POSITIVE_INFINITY);
    expect([finding.cause, requests < 10]).toEqual(["judge_rate_limited", true]);
  });

  it("that names the minute is waited out with few retries too, but not with none", async () => {
    const action = refusal(429, "Rate limit reached on requests per min (RPM).");
    expect((await limited(action, 60, { retries: 1 })).finding.status).toBe("checked");
    expect(await limited(action, 60, { retries: 0 })).toMatchObject({ requests: 1, waited: 0 });
  });

  it.each([
    [refusal(429, OVER_QUOTA, QUOTA), "judge_quota_spent"],
    [refusal(429, "Free allocated quota exceeded.", QUOTA), "judge_quota_spent"],
    [refusal(429, "Too many tokens per day, please wait before trying again."), "judge_quota_spent"],
    [
      refusal(429, "Request too large on tokens per min (TPM): Limit 300, Requested 900."),
      "judge_trace_too_long",
    ],
  ])("that no minute cures is not waited for: %j", async (action, cause) => {
    expect(await limited(action, 60)).toMatchObject({ finding: { cause }, requests: 1, waited: 0 });
  });
});

describe("a prompt that the server cut to half its context", () => {
  const saying = (sentence, times) => refund(sentence.repeat(times));
  const reading = async (trace, prompt_tokens) =>
    (await setup(() => ({ usage: { prompt_tokens, completion_tokens: 200 } }))).evaluate(trace);
  const ENGLISH = "The agent refunded the order and told the customer about it. ";

  it.each([
    [2048, ENGLISH, 100],
    [10_000, ENGLISH, 800],
    [20_000, ENGLISH, 1600],
    [10_000, "我们已经为您处理了订单的退款，请在三个工作日内查看您的账户。", 520],
  ])(
    "is an error at a context of %i, and is judged where it was read whole",
    async (context, sentence, times) => {
      expect((await reading(saying(sentence, times), context / 2 + 2)).cause).toBe("judge_trace_too_long");
      expect((await reading(saying(sentence, times), context + 400)).status).toBe("checked");
    },
  );

  it("is not suspected in a text of long tokens", async () => {
    expect((await reading(saying(`a${" ".repeat(60)}${"-".repeat(60)}\n`, 500), 3000)).status).toBe(
      "checked",
    );
  });
});

describe("hidden reasoning", () => {
  it.each([
    [{ completion_tokens: 100, total_tokens: 10_000 }],
    [{ total_tokens: 10_000 }],
    [{ completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 8900 } }],
    [
      {
        completion_tokens: 9000,
        total_tokens: 10_000,
        completion_tokens_details: { reasoning_tokens: 8900 },
      },
    ],
  ])("is counted once, and held to the cap: %j", async (counts) => {
    const judge = { prices: { input: 1, output: 1 }, limits: { usd: 0.025 }, concurrency: 8 };
    const opened = await setup(() => ({ usage: { prompt_tokens: 1000, ...counts } }), { judge });
    expect((await opened.evaluateAll(refunds(10))).at(-1).cause).toBe("judge_cap_reached");
    expect(opened.judge.spend()).toMatchObject({ requests: 3, output_tokens: 27_000 });
  });
});

it.each([
  ['{"error": {"message": "json_schema is not supported"}}'],
  [{ message: "Invalid response_format" }],
])("a gateway's refusal is read down to the provider's own cause: %j", async (raw) => {
  const { evaluate, requests } = await setup(
    inTurn(refusal(400, "Provider returned error", { metadata: { raw } })),
  );
  expect((await evaluate()).status).toBe("checked");
  expect(requests[1].body.response_format).toEqual({ type: "json_object" });
});

it.each([
  ["content_filter: PROHIBITED_CONTENT", "judge_refused"],
  ["SAFETY", "judge_refused"],
  ["length", "judge_token_limit"],
])("a reply with no message that finished for %j is no outage", async (finish_reason, cause) => {
  const { evaluate, requests } = await setup(() => ({ body: { choices: [{ index: 0, finish_reason }] } }));
  expect([(await evaluate()).cause, requests.length]).toEqual([cause, 1]);
});
