// An OpenAI-compatible endpoint for the two scripts that stand in for models: the agent's, and the judge.
// To start it alone: node stand-in.js PORT
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { assess } from "./judge.js";
import { createModel } from "./model.js";

const roughTokens = (value) => Math.ceil(JSON.stringify(value).length / 4);

/** Only the agent sends tools. */
function complete({ model, messages, tools }, agentModel) {
  const message = tools
    ? agentModel(messages, tools)
    : {
        role: "assistant",
        content: JSON.stringify(assess(messages.find(({ role }) => role === "user").content)),
      };
  return {
    model,
    choices: [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: roughTokens([messages, tools]), completion_tokens: roughTokens(message) },
  };
}

export async function startStandIn(port = 0) {
  const agentModel = createModel();
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (request.method === "GET") return send(200, { ready: true });
    try {
      send(200, complete(await json(request), agentModel));
    } catch {
      send(400, { error: { message: "The stand-in is a script, and has no answer to this request." } });
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { url } = await startStandIn(Number(process.argv[2] ?? 0));
  console.log(`The stand-in, a script and no model, is at ${url}`);
}
