// The forward proxy, with real processes. Made-up HTTPS hosts are reached through a company's proxy on loopback.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAuthority } from "../../src/agent/record/certificates.js";
import { finalAnswer } from "../../src/domain/trace.js";
import { open, script } from "../agent/setup.js";
import { team } from "../run/team.js";
import { scriptedModel } from "../support/model.js";
import { proxyServer } from "../support/proxy.js";
import { serve } from "../support/server.js";
import { jsonl, workspace } from "../support/workspace.js";
import { model } from "./setup.js";

const BODY = JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hello" }] });

/** An HTTPS server for any name, under a company's own authority, and the variables of a machine in that company. */
async function company() {
  const [authority, requests, proxy] = [await createAuthority(), [], await proxyServer()];
  const answer = scriptedModel(() => ({ text: "Hi." }), requests);
  const server = createServer(
    { SNICallback: (name, done) => void authority.contextFor(name).then((context) => done(null, context)) },
    (request, response) => (request.method === "POST" ? answer(request, response) : response.end("plain")),
  );
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nhi"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const file = join(workspace({ "ca.pem": authority.certificate }), "ca.pem");
  const env = { HTTPS_PROXY: `http://ann:secret@${proxy.host}`, SSL_CERT_FILE: file, OWN_CA: file };
  return { url: `https://gateway.test:${server.address().port}`, requests, seen: proxy.seen, env };
}

const CLIENTS = {
  fetch: (url) =>
    script(`fetch("${url}", { method: "POST", body: '${BODY}', headers: { "api-key": "key-of-the-gateway" } })
      .then((reply) => console.log(reply.status))`),
  "node:https with an agent of its own": (url) =>
    script(`https.request("${url}", { method: "POST", agent: new https.Agent(), headers: { "api-key": "key-of-the-gateway" } },
      (reply) => console.log(reply.resume().statusCode)).end('${BODY}')`),
  Python: (url) => [
    "python3",
    "-c",
    `import urllib.request as u; r = u.urlopen(u.Request("${url}", b'${BODY}', {"api-key": "key-of-the-gateway"})); r.read(); print(r.status)`,
  ],
};

test.each(Object.keys(CLIENTS))("a key reaches only the host that the agent named: %s", async (client) => {
  const [{ url, requests, seen, env }, other] = [await company(), await model(() => ({ text: "Wrong." }))];
  const command = CLIENTS[client](`${url}/v1/chat/completions`);
  const { run } = await open(
    { command, record: true },
    { env: { ...other.env, ...env }, keepsRecordings: true },
  );
  const trace = await run();
  expect([finalAnswer(trace), trace.usage.tokens, other.requests]).toEqual(["200", 100, []]);
  expect(requests).toMatchObject([{ headers: { host: new URL(url).host, "api-key": "key-of-the-gateway" } }]);
  expect(seen).toMatchObject([
    {
      line: `CONNECT ${new URL(url).host}`,
      headers: { "proxy-authorization": `Basic ${btoa("ann:secret")}` },
    },
  ]);
  expect(JSON.stringify([seen, trace.recording])).not.toContain("key-of-the");
});

test("a key is not sent to a host whose certificate does not hold", async () => {
  const { url, requests, env } = await company();
  const command = CLIENTS.fetch(`${url}/v1/chat/completions`);
  const { run } = await open(
    { command, record: true, retries: 0 },
    { env: { HTTPS_PROXY: env.HTTPS_PROXY } },
  );
  expect([(await run()).outage?.cause, requests]).toEqual(["agent_provider_failed", []]);
});

test("no base URL and no key is set, and the authority's key is in no file", async () => {
  const command = script(`const { env } = process;
    const files = fs.readdirSync(path.dirname(env.SSL_CERT_FILE)).map((name) => path.join(path.dirname(env.SSL_CERT_FILE), name));
    const texts = files.map((file) => fs.readFileSync(file, "utf8")).join();
    console.log(Object.keys(env).filter((name) => /BASE|API/.test(name)).length, texts.includes("PRIVATE KEY"), files[0]);`);
  const { run, close } = await open({ command, record: true });
  const [set, hasKey, file] = finalAnswer(await run()).split(" ");
  await close();
  expect([set, hasKey]).toEqual(["0", "false"]);
  expect(() => readFileSync(file)).toThrow("ENOENT");
});

test("other traffic passes through as it is, WebSockets too, and is not recorded", async () => {
  const { url, env } = await company();
  const local = await serve((request, text, response) =>
    response.writeHead(201, { "set-cookie": ["a=1", "b=2"] }).end(`${request.method} ${text}`),
  );
  const command = script(`(async () => {
    const reply = await fetch("${local}/notes", { method: "PUT", body: "x" });
    const upgrade = https.get("${url}/live", { headers: { connection: "Upgrade", upgrade: "websocket" } });
    const [{ statusCode }, socket] = await events.once(upgrade, "upgrade");
    socket.destroy();
    console.log(reply.status, await reply.text(), reply.headers.getSetCookie().join("|"), statusCode);
  })()`);
  const { run, agent } = await open({ command, record: true }, { env, keepsRecordings: true });
  const trace = await run();
  expect([finalAnswer(trace), trace.recording.exchanges]).toEqual(["201 PUT x a=1|b=2 101", []]);
  expect(agent.notices()).toMatchObject([{ code: "other_hosts", data: { hosts: [new URL(local).host] } }]);
});

test("a client that trusts only its own certificates still works, and as a service is an error", async () => {
  const { url, env } = await company();
  const code = `import os, ssl, urllib.request as u
print(u.urlopen("${url}", context=ssl.create_default_context(cafile=os.environ["OWN_CA"])).read().decode())`;
  const start = (record) => open({ command: ["python3", "-c", code], record, retries: 0 }, { env });
  expect(finalAnswer(await (await start(true)).run())).toBe("plain");
  await expect((await start({ services: "gateway.test" })).run()).rejects.toThrow("SSL_CERT_FILE");
});

test("the proxy serves no other process, and no trial that is over", async () => {
  const { origin, requests } = await model(() => ({ text: "Hi." }));
  const { run } = await open({ command: "echo $HTTP_PROXY", record: true });
  const { port, username, password } = new URL(finalAnswer(await run()));
  const ask = async (method, path, headers) => {
    const sent = httpRequest({ host: "127.0.0.1", port, method, path, headers }).end();
    const [reply] = await once(sent, method === "CONNECT" ? "connect" : "response");
    reply.destroy();
    return reply.statusCode;
  };
  const old = { "proxy-authorization": `Basic ${btoa(`${username}:${password}`)}` };
  const statuses = [{}, old].flatMap((headers) => [
    ask("POST", origin, headers),
    ask("CONNECT", new URL(origin).host, headers),
  ]);
  expect([await Promise.all(statuses), requests]).toEqual([[407, 407, 407, 407], []]);
});

test("a model in NO_PROXY, beside a service on the same host, is not taken for a tool's back end", async () => {
  const { origin, requests } = await model(() => ({ text: "Hi." }));
  const record = { services: [await serve((_, __, response) => response.end())] };
  const { cli } = team({
    config: { agent: { command: CLIENTS.fetch(`${origin}/chat/completions`), record } },
    files: { "cases.jsonl": jsonl([{ id: "a", input: "Hi" }]) },
  });
  const { stdout } = await cli("pin --trials 1 --json", { env: { NO_PROXY: "127.0.0.1" } });
  expect([requests.length, stdout.includes("The agent wrote to")]).toEqual([1, false]);
});

test("a host in NO_PROXY is left alone, and a trial that thereby shows no model call is an error", async () => {
  const { origin, requests } = await model(() => ({ text: "Hi." }));
  const { cli, lines } = team({
    config: {
      agent: { command: CLIENTS.fetch(`${origin}/chat/completions`), record: true },
      recordings: "kept",
    },
    files: { "cases.jsonl": jsonl([{ id: "a", input: "Hi", expect: { contains: ["200"] } }]) },
  });
  expect((await cli("pin --trials 1")).stderr).toContain("tools will really run");
  const { code } = await cli("run --trials 1 --no-replay", { env: { NO_PROXY: "127.0.0.1" } });
  expect([code, requests.length, lines(".tiergate/run/decisions.jsonl")[0].error]).toEqual([
    2,
    2,
    expect.stringContaining("agent.record.variables"),
  ]);
  const free = await cli("run --replay-only", { env: { NO_PROXY: "127.0.0.0/8" } });
  expect([free.code, requests.length, free.stderr]).toEqual([
    2,
    2,
    expect.stringContaining("is in NO_PROXY"),
  ]);
});
