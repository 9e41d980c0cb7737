/**
 * Records an unchanged agent on each real client against a scripted model, checks its trace, replays it from another
 * folder with no key, and then lets the model fail. Each agent has a made-up HTTPS host in its code, and no base-URL
 * variable. Needs Linux, python3, openssl and iproute2, and installs the clients once.
 *
 *   npx tsx bench/replay/clients.ts [--downloads DIR] [--only PATTERN]
 */
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { recordedTraces } from "../../src/agent/recorded.js";
import { replyAs, scriptedModel } from "../../test/support/model.js";
import { scratchFolder } from "../data.js";
import { holds } from "../targets.js";
import { leaveNetwork, serveHost } from "./made-up-host.js";
import { installClients, recordedProject } from "./project.js";

const { values: flags } = parseArgs({
  options: {
    downloads: { type: "string", default: join(homedir(), ".cache/tiergate-replay") },
    only: { type: "string", default: "" },
  },
});

const commands = installClients(flags.downloads);
leaveNetwork();

const BOTH = ["openai_chat", "openai_responses", "azure", "anthropic", "google"];
const CLIENTS = {
  node: [...BOTH, "ai_sdk_anthropic", "ai_sdk_gateway"],
  python: [...BOTH, "google_interactions", "bedrock", "litellm", "openai_agents", "langgraph"],
};
const SETUPS = [
  ...Object.entries(CLIENTS).flatMap(([language, clients]) =>
    clients.flatMap((client) => [`${language} ${client}`, `${language} ${client} streamed`]),
  ),
  // The time and the folder are in the prompt, and a random id is in each tool's result.
  "node ai_sdk_anthropic varying",
  "python openai_agents varying",
  "python langgraph varying",
  // The agent first does something that only passes through.
  "python google upload",
  "python openai_chat websocket",
];

const CITIES = ["Paris", "Oslo"];
const QUESTION = "Is Paris warmer than Oslo?";
const ANSWER = "Paris is warmer, by 1 degree. 巴黎 🌤";
const KEYS = {
  OPENAI_API_KEY: "sk-bench-0001",
  ANTHROPIC_API_KEY: "sk-bench-0002",
  GEMINI_API_KEY: "sk-bench-0003",
  AZURE_OPENAI_API_KEY: "sk-bench-0004",
  AI_GATEWAY_API_KEY: "sk-bench-0005",
  AWS_ACCESS_KEY_ID: "sk-bench-0006",
  AWS_SECRET_ACCESS_KEY: "sk-bench-0007",
};
const calls = CITIES.map((city) => ({ name: "get_weather", args: { city } }));
const RIGHT = {
  said: [
    "system: You compare the weather of cities.",
    `user: ${QUESTION}`,
    "assistant: ",
    `assistant: ${ANSWER}`,
  ],
  calls: calls.map((call) => ({ ...call, hasResult: true })),
  tools: ["get_weather"],
  model: "scripted-1",
  tokens: 200,
};

let isDown = false;
const requests: unknown[] = [];
const model = scriptedModel(({ results, body }, response) => {
  if (isDown) {
    const message = "The key was revoked.";
    const error = { code: 401, type: "authentication_error", status: "UNAUTHENTICATED", message };
    response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    return undefined;
  }
  const reply = results.length === 0 ? { calls } : { text: ANSWER };
  const isChatStream = body.stream && response.req.url.includes("/chat/");
  if (!isChatStream || body.stream_options?.include_usage) return reply;
  // OpenAI gives a stream's usage only on request.
  const events = replyAs("chat", reply).events.filter((event) => !event.includes('"usage"'));
  response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  return undefined;
}, requests);

/** Gemini gives an upload's address in a header, and says in another that it is complete. */
async function upload(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { length } = await buffer(request);
  response.writeHead(200, {
    "content-type": "application/json",
    "x-goog-upload-url": `https://${request.headers.host}/upload/v1beta/files?upload_id=1`,
    "x-goog-upload-status": request.headers["x-goog-upload-command"] === "start" ? "active" : "final",
  });
  response.end(JSON.stringify({ file: { name: "files/a", sizeBytes: length } }));
}

/** Opens a WebSocket, and says one word. */
function greet({ headers }: IncomingMessage, socket: Duplex): void {
  const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash("sha1").update(key).digest("base64");
  const head = `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}`;
  socket.write(`${head}\r\n\r\n\x81\x05Hello`, "latin1");
  socket.on("error", () => socket.destroy()).once("data", () => socket.end());
}

const { server, env } = await serveHost((request, response) =>
  (request.url?.startsWith("/upload/") ? upload : model)(request, response),
);
server.on("upgrade", greet);

async function pinnedTrace(dir: string): Promise<unknown> {
  const file = join(dir, ".tiergate/pin/traces.jsonl");
  for await (const { steps, tools, model, usage } of recordedTraces([file], { case_id: "case_id" })) {
    const made = steps.flatMap((step) => step.calls);
    return {
      said: steps.map(({ role, text }) => `${role}: ${text.replace(/ It is .*/, "")}`),
      calls: made.map(({ name, args, result }, at) => ({
        name,
        args,
        hasResult: result?.text.includes(`${CITIES[at]} has`),
      })),
      tools: tools?.map(({ name }) => name),
      model,
      tokens: usage.tokens,
    };
  }
}

async function check(name: string): Promise<void> {
  const [language, ...words] = name.split(" ");
  const cases = [{ id: "warmer", input: QUESTION, expect: { calls } }];
  const agent = { command: [...commands[language], ...words], retries: 0 };
  const { dir, cli, recordings } = recordedProject(agent, cases, env);
  isDown = false;
  await cli("pin --trials 1", KEYS);
  const trace = await pinnedTrace(dir);
  const isRight = isDeepStrictEqual(trace, RIGHT) && !recordings().includes("sk-bench");

  const copy = scratchFolder();
  cpSync(dir, copy, { recursive: true });
  requests.length = 0;
  const { replay, counts } = await cli("run --trials 1", {}, copy);
  const live = requests.length;

  isDown = true;
  const failed = (await cli("run --trials 1 --no-replay", KEYS)).counts;
  holds(
    `${name}: ${isRight ? "the right trace" : JSON.stringify(trace)}; ${replay?.identical} identical, ${counts.pass} passed, ${live} live calls; in an outage ${failed.error} error`,
    isRight && replay?.identical === 1 && counts.pass === 1 && live === 0 && failed.error === 1,
  );
}

console.log(`Node ${process.version}`);
for (const name of SETUPS.filter((each) => new RegExp(flags.only).test(each)))
  await check(name).catch((error: Error) => holds(`${name}: ${error.message}`, false));
server.closeAllConnections();
server.close();
