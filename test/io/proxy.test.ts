import { expect, it } from "vitest";
import { proxyFor } from "../../src/io/proxy.js";
import { open, setup } from "../judge/setup.js";
import { team } from "../run/team.js";
import { mockJudge } from "../support/judge.js";
import { proxyServer } from "../support/proxy.js";
import { serve } from "../support/server.js";

const NO_PROXY = "<-loopback>";

it.each([
  ["https://api.example", { HTTPS_PROXY: "http://p:1" }, true],
  ["https://api.example", { https_proxy: "p:1", HTTPS_PROXY: "http://other:1" }, true],
  ["https://api.example", { HTTP_PROXY: "http://p:1" }, false],
  ["http://api.example", { http_proxy: "http://p:1" }, true],
  ["http://localhost:8080", { HTTP_PROXY: "http://p:1" }, false],
  ["http://[::1]:8080", { HTTP_PROXY: "http://p:1" }, false],
  ["http://127.0.0.1", { HTTP_PROXY: "http://p:1", no_proxy: NO_PROXY }, true],
])("%s with %j goes through the proxy: %s", (url, env, proxied) => {
  expect(proxyFor(new URL(url), env)?.host).toBe(proxied ? "p:1" : undefined);
});

it.each([
  ["a.corp.example", ["*", "CORP.example", ".corp.example", "*.corp.example", "x, a.corp.example:443"]],
  ["10.1.2.3", ["10.1.2.3", "10.0.0.0/8"]],
  ["[fd00::1]", ["fd00::1", "[fd00::1]:443", "fd00::/8"]],
])("NO_PROXY exempts %s by each of %j, and by no other entry", (host, entries) => {
  const isDirect = (entry) => !proxyFor(new URL(`https://${host}`), { HTTPS_PROXY: "p:1", NO_PROXY: entry });
  const others = ["", ",", "orp.example", "a.corp.example:80", "11.0.0.0/8", "fe00::/8"];
  expect([...entries, ...others].filter(isDirect)).toEqual(entries);
});

it("the judge and the agent go through the proxy, with its password", async () => {
  const [proxy, judge] = [await proxyServer(), await mockJudge()];
  const url = await serve((_request, _body, response) => response.end("Your order has been refunded."));
  const config = { agent: { url }, judge: { model: "m", base_url: judge.url }, pin: { trials: 1 } };
  const { cli } = team({ count: 1, config, files: { "cases.jsonl": '{"id": "a", "input": "Refund it."}' } });
  const { code } = await cli("pin", { env: { HTTP_PROXY: `http://me:p%40ss@${proxy.host}`, NO_PROXY } });
  expect([code, ...proxy.seen.map(({ line }) => line)]).toEqual([
    0,
    `POST ${url}/`,
    ...judge.requests.map(() => `POST ${judge.url}/chat/completions`),
  ]);
  expect(judge.requests).not.toEqual([]);
  expect(proxy.seen[0].headers["proxy-authorization"]).toBe(`Basic ${btoa("me:p@ss")}`);
});

it("an https judge is reached through a tunnel, and the proxy does not see its key", async () => {
  const [proxy, server] = [await proxyServer(), await mockJudge()];
  const env = { HTTPS_PROXY: proxy.host, NO_PROXY, OPENAI_API_KEY: "sk-0123456789" };
  const { evaluate } = await open(
    { url: server.url.replace("http", "https") },
    { env, judge: { retries: 0 } },
  );
  // The server speaks no TLS, so this error shows that a handshake reached it.
  expect((await evaluate()).detail).toMatch(/(EPROTO|ERR_SSL\w+), through the proxy/);
  expect(proxy.seen.map(({ line }) => line)).toEqual([`CONNECT ${new URL(server.url).host}`]);
  expect(JSON.stringify(proxy.seen)).not.toContain("sk-");
});

it.each([
  ["https", 403, "HTTP 403, through the proxy 127.0.0.1"],
  ["http", 407, "(407), through the proxy 127.0.0.1"],
  ["https", 0, "no reply within judge.timeout"],
])("a proxy that gives %s the answer %i is not taken for the judge", async (scheme, refuses, words) => {
  const [proxy, server] = [await proxyServer({ refuses }), await mockJudge()];
  const env = { [`${scheme}_proxy`]: proxy.host, NO_PROXY };
  const judge = { retries: 0, timeout: refuses ? 60 : 0.2 };
  const { evaluate } = await open({ url: server.url.replace("http", scheme) }, { env, judge });
  expect(await evaluate()).toMatchObject({
    cause: "judge_unreachable",
    detail: expect.stringContaining(words),
  });
});

it("a proxy of another kind is named, and nothing goes around it", async () => {
  const env = { HTTP_PROXY: "socks5://127.0.0.1:1", NO_PROXY };
  const { evaluate, requests } = await setup(undefined, { env, judge: { retries: 0 } });
  expect([(await evaluate()).detail, requests]).toEqual([
    expect.stringContaining("HTTP_PROXY is not an http"),
    [],
  ]);
});
