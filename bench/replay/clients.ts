/**
 * Records an unchanged agent on each real client against a scripted model on loopback, checks its trace, replays it
 * with no key, and then lets the model fail. Needs python3, and installs the clients once.
 *
 *   npx tsx bench/replay/clients.ts [--downloads DIR] [--only NAME]
 */
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { recordedTraces } from "../../src/agent/recorded.js";
import { startModel } from "../../test/support/model.js";
import { holds } from "../targets.js";
import { installClients, recordedProject } from "./project.js";

const { values: flags } = parseArgs({
  options: {
    downloads: { type: "string", default: join(homedir(), ".cache/tiergate-replay") },
    only: { type: "string", default: "" },
  },
});

const CITIES = ["Paris", "Oslo"];
const QUESTION = "Is Paris warmer than Oslo?";
const ANSWER = "Paris is warmer, by 1 degree. 巴黎 🌤";
const KEYS = {
  OPENAI_API_KEY: "sk-bench-0001",
  ANTHROPIC_API_KEY: "sk-bench-0002",
  GEMINI_API_KEY: "sk-bench-0003",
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
const model = await startModel(({ results }, response) => {
  if (!isDown) return results.length === 0 ? { calls } : { text: ANSWER };
  const error = {
    code: 401,
    type: "authentication_error",
    status: "UNAUTHENTICATED",
    message: "The key was revoked.",
  };
  response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify({ error }));
});

async function pinnedTrace(dir: string): Promise<unknown> {
  const file = join(dir, ".tiergate/pin/traces.jsonl");
  for await (const { steps, tools, model, usage } of recordedTraces([file], { case_id: "case_id" })) {
    const made = steps.flatMap((step) => step.calls);
    return {
      said: steps.map(({ role, text }) => `${role}: ${text}`),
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

async function check(name: string, command: string[]): Promise<void> {
  const cases = [{ id: "warmer", input: QUESTION, expect: { calls } }];
  const { dir, cli, recordings } = recordedProject({ command }, cases, model.env);
  isDown = false;
  await cli("pin --trials 2", KEYS);
  const trace = await pinnedTrace(dir);
  const isRight = isDeepStrictEqual(trace, RIGHT) && !recordings().includes("sk-bench");
  const before = model.requests.length;
  const { replay, counts } = await cli("run --trials 2");
  const live = model.requests.length - before;
  isDown = true;
  const failed = (await cli("run --trials 1 --no-replay", KEYS)).counts;
  holds(
    `${name}: ${isRight ? "the right trace" : JSON.stringify(trace)}; ${replay?.identical} of 2 identical, ${counts.pass} passed, ${live} live calls; in an outage ${failed.error} error`,
    isRight && replay?.identical === 2 && counts.pass === 2 && live === 0 && failed.error === 1,
  );
}

const commands = installClients(flags.downloads);
const SDKS = ["openai_chat", "openai_responses", "anthropic", "google"];
for (const [language, clients] of Object.entries({
  node: SDKS,
  python: [...SDKS, "openai_agents", "langgraph"],
})) {
  for (const words of clients.flatMap((client) => [[client], [client, "streamed"]])) {
    const name = [language, ...words].join(" ");
    if (name.includes(flags.only)) await check(name, [...commands[language], ...words]);
  }
}
model.close();
