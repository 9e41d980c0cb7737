import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { Meter } from "../../src/llm/meter.js";
import { Model } from "../../src/llm/model.js";
import { LIMITS } from "../../src/text/limits.js";
import { said } from "../support/notices.js";
import { serve } from "../support/server.js";
import { host } from "../support/workspace.js";

const messages = [
  { role: "system", content: "Play a customer." },
  { role: "assistant", content: "I want a refund." },
  { role: "user", content: "Which order?" },
];
const completion = JSON.stringify({ choices: [{ message: { content: "Order 7." } }] });

/** A model of a caller that is no judge, at a server that answers as `respond` does. */
async function open(respond, caller = {}) {
  const bodies = [];
  const base_url = await serve((_, text, response) => respond(response, bodies.push(JSON.parse(text))));
  const endpoint = { model: "m", base_url, api_key_env: false, headers: {}, header_env: {}, body: {} };
  const user = { name: "The user", section: "user", concurrency: 2, timeout: 5, retries: 0, limits: {} };
  const meter = new Meter({ ...user, ...caller }, [endpoint]);
  const model = new Model(endpoint, { ...user, ...caller }, meter, host());
  onTestFinished(() => model.close());
  return { bodies, meter, base_url, ask: () => model.complete({ messages, replyTokens: 30 }) };
}

it("sends any messages, with no format unless one is asked for, and meters them", async () => {
  const { ask, bodies, meter } = await open((response) => response.end(completion));
  expect((await ask()).text).toBe("Order 7.");
  expect(bodies).toEqual([{ model: "m", messages, temperature: 0 }]);
  expect(meter.spend()).toMatchObject({ requests: 1, input_tokens: 11, output_tokens: 30 });
  expect(said(meter)).toEqual([expect.stringMatching(/^The user gave no token counts/)]);
});

it("names the caller and its section in a fault and at a cap", async () => {
  const { ask, base_url } = await open((response) => response.writeHead(500).end(), {
    limits: { requests: 1 },
  });
  await expect(ask()).rejects.toThrow(
    `The user m at ${base_url} did not answer: HTTP 500. Check user.base_url`,
  );
  await expect(ask()).rejects.toThrow("The user reached its cap, user.limits.requests: 1.");
});

it("reads a compressed reply, and holds it to the limit once it is unpacked", async () => {
  const { ask } = await open((response, count) => {
    const body = count === 1 ? completion : " ".repeat(LIMITS.modelReplyBytes) + completion;
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(body));
  });
  expect((await ask()).text).toBe("Order 7.");
  await expect(ask()).rejects.toThrow("The user's reply is over the limit of 2 MB.");
});

it("names the time-out when a reply stalls, on a connection that was used before", async () => {
  const { ask } = await open(
    (response, count) => (count === 1 ? response.end(completion) : response.write("{")),
    {
      timeout: 0.3,
    },
  );
  await ask();
  await expect(ask()).rejects.toThrow("no reply within user.timeout, 0.3 s");
});
