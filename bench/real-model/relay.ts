import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Completion, type EndpointFault, readCompletion, unreachable } from "../../src/llm/outcome.js";

/** Passes requests on to `origin` unchanged and keeps each outcome, since a run records only the replies it used. */
export async function startRelay(
  origin: string,
): Promise<{ url: string; outcomes: (Completion | EndpointFault)[] }> {
  const outcomes: (Completion | EndpointFault)[] = [];
  const relay = createServer(async (request, response) => {
    const headers = { "content-type": "application/json" };
    try {
      const reply = await fetch(origin + request.url, { method: "POST", headers, body: await text(request) });
      const body = await reply.text();
      outcomes.push(readCompletion({ status: reply.status, headers: reply.headers, body }));
      response.writeHead(reply.status, headers).end(body);
    } catch (error) {
      outcomes.push(unreachable(String(error)));
      response.destroy();
    }
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}/v1`, outcomes };
}
