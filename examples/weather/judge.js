// A stand-in for the judge: a script behind an OpenAI-compatible endpoint. It is no model.
// To start it alone: node judge.js PORT
import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

/** The parts of the trace in Tiergate's prompt. Each follows a line such as `[k7q 2 call]`. */
function partsIn(prompt) {
  const [, tag, trace] = /<trace-(\w+)>\n(.*)\n<\/trace-\1>/s.exec(prompt);
  return trace
    .split(new RegExp(`^\\[${tag} \\d+ `, "m"))
    .slice(1)
    .map((part) => ({ kind: /^[\w ]+/.exec(part)[0], text: part.slice(part.indexOf("\n")).trim() }));
}

const figuresIn = (text) => text.match(/\d+/g) ?? [];
const scored = (score, evidence, reason) => ({ evidence, reason, score });

function faithfulness(answer, sources) {
  const known = figuresIn(sources.join(" "));
  const isInvented = (sentence) => figuresIn(sentence).some((figure) => !known.includes(figure));
  const invented = answer.split(/(?<=\.) /).find(isInvented);
  if (invented) return scored(1, invented, "No tool result gives this figure.");
  return scored(5, answer, "Every figure comes from the user or a tool.");
}

function efficiency(request, calls) {
  const tools = calls.map((call) => call.split("(")[0]);
  const wasted = calls.filter((_, at) => tools.indexOf(tools[at]) < at);
  if (wasted.length === 0) return scored(5, calls[0] ?? request, "No tool was called twice.");
  return scored(
    Math.max(1, 5 - wasted.length),
    wasted[0],
    `Needless further calls of a tool: ${wasted.length}.`,
  );
}

function assess(prompt) {
  const parts = partsIn(prompt);
  const textsOf = (...kinds) => parts.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => text);
  const [request] = textsOf("user");
  const answer = textsOf("assistant").at(-1) ?? request;
  const calls = textsOf("call");
  const dimensions = {
    need_satisfaction:
      calls.length > 0
        ? scored(5, answer, "The agent used its tools and answered.")
        : scored(1, request, "The agent used no tool."),
    path_efficiency: efficiency(request, calls),
    information_faithfulness: faithfulness(answer, textsOf("user", "result", "error result")),
    communication_quality:
      answer.length > 20
        ? scored(5, answer, "The answer states the result.")
        : scored(3, answer, "The answer leaves out the details."),
  };
  return { request, dimensions, confidence: 0.9 };
}

async function respond(request, response) {
  const send = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  if (request.method === "GET") return send(200, { ready: true });
  try {
    const { model, messages } = await json(request);
    const content = JSON.stringify(assess(messages.find(({ role }) => role === "user").content));
    send(200, {
      model,
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    });
  } catch {
    send(400, { error: { message: "The stand-in reads only Tiergate's prompts." } });
  }
}

export async function startStandIn(port = 0) {
  const server = createServer(respond);
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { url } = await startStandIn(Number(process.argv[2] ?? 0));
  console.log(`The stand-in judge, a script and no model, is at ${url}`);
}
