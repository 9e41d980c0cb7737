import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** A proxy on loopback that reaches only loopback. With `refuses`, it gives that status, or for 0 no answer at all. */
export async function proxyServer({ refuses } = {}) {
  const [seen, sockets] = [[], []];
  const note = ({ method, url, headers }) => seen.push({ line: `${method} ${url}`, headers });
  const server = createServer((incoming, response) => {
    note(incoming);
    if (refuses !== undefined) return refuses && response.writeHead(refuses).end();
    const { port, pathname: path } = new URL(incoming.url);
    const onward = request({
      host: "127.0.0.1",
      port,
      path,
      method: incoming.method,
      headers: incoming.headers,
    });
    incoming
      .pipe(onward)
      .on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
  });
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  server.on("connect", (incoming, socket) => {
    note(incoming);
    if (refuses !== undefined) return refuses && socket.end(`HTTP/1.1 ${refuses} No\r\n\r\n`);
    const onward = connect(Number(incoming.url.split(":").at(-1)), "127.0.0.1").on("error", () =>
      socket.destroy(),
    );
    sockets.push(onward);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(onward).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { host: `127.0.0.1:${server.address().port}`, seen };
}
