import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Completion, type Fault, outcomeOf } from "../../src/tiers/judge/transport/outcome.js";

/** Passes requests on to `origin` unchanged and keeps each outcome, since a run records only the replies it used. */
export async function startRelay(origin: string): Promise<{ url: string; outcomes: (Completion | Fault)[] }> {
  const outcomes: (Completion | Fault)[] = [];
  const relay = createServer(async (request, response) => {
    const headers = { "content-type": "application/json" };
    try {
      const reply = await fetch(origin + request.url, { method: "POST", headers, body: await text(request) });
      const body = await reply.text();
      outcomes.push(outcomeOf({ status: reply.status, headers: reply.headers, body }));
      response.writeHead(reply.status, headers).end(body);
    } catch (error) {
      outcomes.push(outcomeOf({ lost: String(error) }));
      response.destroy();
    }
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}/v1`, outcomes };
}
