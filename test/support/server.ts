import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** An HTTP server on loopback for one test. `handle` gets the request, its body as text, the response and the bytes. */
export async function serve(handle) {
  const server = createServer((request, response) => {
    buffer(request).then(
      (bytes) => handle(request, new TextDecoder().decode(bytes), response, bytes),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
