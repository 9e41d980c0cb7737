import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { postJson } from "../../src/io/http.js";
import { serve } from "../support/server.js";

const post = (url, more = {}, timeoutSeconds = 60) =>
  postJson(
    { url: new URL(url), headers: {}, body: "{}", signal: new AbortController().signal, env: {}, ...more },
    { timeoutSeconds, maxBytes: 1000 },
  );

/** A server that speaks no protocol. */
async function bare(onSocket) {
  const sockets = [];
  const server = createServer((socket) => onSocket(sockets[sockets.push(socket.on("error", () => {})) - 1]));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { host: `127.0.0.1:${server.address().port}`, sockets };
}

test("a URL's password is sent, a header is sent once, and a reply's header may hold any text", async () => {
  const url = await serve(({ headers }, _, response) => {
    response.setHeader("x-note", Buffer.from("天气").toString("latin1"));
    response.end(Buffer.from(`${headers.authorization} ${headers["content-type"]}`));
  });
  const reply = await post(url.replace("//", "//me:p%40ss@"), { headers: { "Content-Type": "text/plain" } });
  expect(reply.body).toBe(`Basic ${btoa("me:p@ss")} text/plain`);
});

test("a connection is used again, unless a new one is asked for", async () => {
  const url = await serve(({ socket }, _, response) => response.end(String(socket.remotePort)));
  const [first, second, third] = [await post(url), await post(url), await post(url, { newConnection: true })];
  expect([second.body === first.body, third.body === first.body]).toEqual([true, false]);
});

test("a server that hangs up after each reply leaves no dead sockets to warn of", async () => {
  const warnings = [];
  const note = ({ name }) => warnings.push(name);
  process.on("warning", note);
  onTestFinished(() => process.off("warning", note));
  const url = await serve((_request, _, response) => response.setHeader("connection", "close").end("ok"));
  for (let sent = 0; sent < 30; sent++) expect((await post(url)).body).toBe("ok");
  expect(warnings).toEqual([]);
});

test("a time-out closes a connection whose handshake never ends", async () => {
  const { host, sockets } = await bare((socket) => socket.resume());
  expect(await post(`https://${host}`, {}, 0.5)).toEqual({ failure: "no_connection" });
  await vi.waitUntil(() => sockets.every(({ destroyed }) => destroyed), 30_000);
});

test("a proxy that hangs up on a tunnel is asked once", async () => {
  const { host, sockets } = await bare((socket) => socket.once("data", () => socket.end()));
  const reply = await post("https://127.0.0.1:1", { env: { HTTPS_PROXY: host, NO_PROXY: "<-loopback>" } });
  expect([reply.cause, sockets.length]).toEqual([`other side closed, through the proxy ${host}`, 1]);
});
