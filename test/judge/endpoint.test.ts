import { describe, expect, it, onTestFinished, vi } from "vitest";
import { judgeIdentity, judgeSecrets, missingKey } from "../../src/tiers/judge/settings.js";
import { mockJudge } from "../support/judge.js";
import { project } from "../support/workspace.js";
import { open, setup } from "./setup.js";

const KEY = "sk-test-0123456789";

async function sent(options) {
  const { evaluate, requests } = await setup(undefined, options);
  await evaluate();
  return requests[0];
}

describe("the endpoint", () => {
  it("gets the key from the named variable, or the one that was given directly", async () => {
    const options = {
      judge: { api_key_env: "JUDGE" },
      env: { JUDGE: `${KEY}\n`, OPENAI_API_KEY: "another" },
    };
    expect((await sent(options)).headers.authorization).toBe(`Bearer ${KEY}`);
    expect((await sent({ ...options, apiKey: "given" })).headers.authorization).toBe("Bearer given");
  });

  it("gets nothing that the openai package finds in the environment", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    const env = {
      OPENAI_ORG_ID: "leak",
      OPENAI_PROJECT_ID: "leak",
      OPENAI_API_KEY: "leak",
      OPENAI_CUSTOM_HEADERS: "x-own: leak",
    };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const { headers } = await sent({ env, judge: { api_key_env: false } });
    expect(JSON.stringify(headers)).not.toContain("leak");
    expect(headers.authorization).toBeUndefined();
  });

  it("gets extra headers and body fields", async () => {
    const judge = {
      headers: { "X-Team": "a" },
      header_env: { "X-Auth": "GATE" },
      body: { seed: 7, temperature: null },
    };
    const { headers, body } = await sent({ judge, env: { GATE: KEY } });
    expect(headers).toMatchObject({ "x-team": "a", "x-auth": KEY });
    expect([body.seed, "temperature" in body]).toEqual([7, false]);
  });

  it.each([
    ["/v1/", {}, "/v1/chat/completions"],
    ["/v1/chat/completions", {}, "/v1/chat/completions"],
    [
      "",
      { api_version: "2024-10-21" },
      "/openai/deployments/judge-1/chat/completions?api-version=2024-10-21",
    ],
    [
      "/openai/deployments/d/chat/completions?api-version=1",
      {},
      "/openai/deployments/d/chat/completions?api-version=1",
    ],
  ])("may be written as %j with %j", async (path, judge, expected) => {
    const server = await mockJudge();
    const url = server.url.replace("/v1", path);
    await (await open({ url }, { judge, env: { OPENAI_API_KEY: KEY } })).evaluate();
    const [{ url: asked, headers }] = server.requests;
    expect(asked).toBe(expected);
    expect(headers["api-key"]).toBe(expected.includes("api-version") ? KEY : undefined);
  });

  it("falls back to OPENAI_BASE_URL", async () => {
    const server = await mockJudge();
    await (await open({}, { env: { OPENAI_BASE_URL: server.url } })).evaluate();
    expect(server.requests).toHaveLength(1);
  });

  it("cannot put a secret in a finding", async () => {
    const script = ({ headers }) => ({
      status: 401,
      body: `${"x".repeat(280)} ${headers["x-auth"].slice(7)}`,
    });
    const { evaluate } = await setup(script, {
      judge: { header_env: { "X-Auth": "GATE" } },
      env: { GATE: `Bearer ${KEY}` },
    });
    expect((await evaluate()).detail).toMatch(/x \*\*\*\. Check/);
  });

  it.each([
    [{ header_env: { "X-Auth": "GATE" } }, {}, "The judge needs GATE"],
    [{}, { OPENAI_API_KEY: "two\nlines" }, "has a line break"],
    [{ base_url: "http://me:pass@127.0.0.1:1/v1" }, {}, "holds a user name"],
    [{ api_key_env: KEY }, {}, "not the key"],
    [{ limits: { usd: 1 } }, {}, "needs prices"],
    [{ body: { stream: true } }, {}, "cannot set"],
  ])("with %j and %j is refused before any work", async (judge, env, message) => {
    await expect(setup(undefined, { judge, env })).rejects.toThrow(message);
  });
});

describe("a key", () => {
  const both = project({ judge: { model: "a" }, verify: { judge: { model: "b", api_key_env: "STRONG" } } });

  it("is missing only for the tiers that will run", () => {
    expect(missingKey(both, {}, ["L1"])).toBeUndefined();
    expect(missingKey(both, { OPENAI_API_KEY: "" }, ["L1", "L2"])).toBe("OPENAI_API_KEY");
    expect(missingKey(both, {}, ["L2"], KEY)).toBeUndefined();
    expect(missingKey(both, {}, ["L2", "L3"], KEY)).toBe("STRONG");
  });

  it.each([
    [{ base_url: "http://localhost:11434/v1" }, undefined],
    [{ base_url: "http://[::1]:8080/v1" }, undefined],
    [{ base_url: "https://localhost.example/v1" }, "OPENAI_API_KEY"],
    [{ base_url: "https://judge.example/v1", api_key_env: false }, undefined],
  ])("with %j lacks %s", (judge, expected) => {
    expect(missingKey(project({ judge: { model: "a", ...judge } }), {}, ["L2"])).toBe(expected);
  });

  it("is a secret whatever its variable is called", () => {
    expect(judgeSecrets(both, { STRONG: KEY, OTHER: "x" })).toEqual([KEY]);
  });
});

describe("the judge's fingerprint", () => {
  const of = async (judge, config) =>
    (await judgeIdentity(project({ judge: { model: "a", ...judge }, ...config }))).fingerprint;

  it("ignores where and how fast the judge runs", async () => {
    const running = {
      base_url: "http://127.0.0.1:1",
      concurrency: 1,
      timeout: 5,
      prices: { input: 1, output: 2 },
      limits: { requests: 1 },
    };
    expect(await of(running)).toBe(await of({}));
  });

  it("changes with all that shapes a score", async () => {
    const changes = [
      {},
      { model: "b" },
      { background: "x" },
      { votes: 3 },
      { panel: [{ model: "b" }] },
      { per_dimension: true },
      { max_trace_chars: 5000 },
      { body: { temperature: 1 } },
    ];
    const prints = await Promise.all([...changes.map((judge) => of(judge)), of({}, { rubric: "tool-use" })]);
    expect(new Set(prints).size).toBe(prints.length);
  });
});
