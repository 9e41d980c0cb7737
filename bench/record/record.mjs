// Records test/fixtures/traces/ from the real packages. docs/traces.md has the commands.
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { mapChatMessagesToStoredMessages, SystemMessage } from "@langchain/core/messages";
import { tool as langChainTool } from "@langchain/core/tools";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { generateText, stepCountIs, tool } from "ai";
import * as openai from "openai";
import { z } from "zod";
import { startModel } from "./model.mjs";

const [out = "out", python = ".venv/bin/python"] = process.argv.slice(2);
mkdirSync(out, { recursive: true });
const { url, exported, server } = await startModel();
const save = (name, lines) => writeFileSync(join(out, name), `${lines.join("\n")}\n`);

const SYSTEM = "You plan trips.";
const CASES = {
  trip: "Book two nights in the warmer of Paris and Oslo.",
  "sold-out": "Book nine nights in the warmer of Paris and Oslo.",
};
const TOOLS = {
  get_weather: {
    schema: z.object({ city: z.string() }),
    run: ({ city }) => (city === "Paris" ? "21 C" : "9 C"),
  },
  book_trip: {
    schema: z.object({ city: z.string(), nights: z.number() }),
    run({ nights }) {
      if (nights > 2) throw Object.assign(new Error("No rooms left"), { stack: "Error: No rooms left" });
      return "Booked";
    },
  },
};

const provider = new NodeTracerProvider({
  resource: resourceFromAttributes({ "service.name": "trips" }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url: `${url}/traces` }))],
});
provider.register();

async function saveSpans(name) {
  await provider.forceFlush();
  save(name, exported.splice(0));
}

async function vercel() {
  const model = createOpenAICompatible({ name: "loopback", baseURL: url })("scripted");
  const tools = Object.fromEntries(
    Object.entries(TOOLS).map(([name, { schema, run }]) => [
      name,
      tool({ inputSchema: schema, execute: run }),
    ]),
  );
  const lines = [];
  for (const [case_id, prompt] of Object.entries(CASES)) {
    const experimental_telemetry = { isEnabled: true, metadata: { case_id } };
    const input = { system: SYSTEM, prompt };
    const result = await generateText({
      model,
      ...input,
      tools,
      stopWhen: stepCountIs(5),
      experimental_telemetry,
    });
    const asked = [
      { role: "system", content: SYSTEM },
      { role: "user", content: prompt },
    ];
    lines.push({ case_id, messages: [...asked, ...result.response.messages], usage: result.totalUsage });
    if (case_id === "trip") save("vercel-result.jsonl", [JSON.stringify({ case_id, input, output: result })]);
  }
  save(
    "vercel-messages.jsonl",
    lines.map((line) => JSON.stringify(line)),
  );
  await saveSpans("vercel-otlp.jsonl");
}

async function langGraph() {
  const llm = new ChatOpenAI({ model: "scripted", apiKey: "none", configuration: { baseURL: url } });
  const tools = Object.entries(TOOLS).map(([name, { schema, run }]) => langChainTool(run, { name, schema }));
  const agent = createReactAgent({ llm, tools });
  const [constructors, stored] = [[], []];
  for (const [case_id, content] of Object.entries(CASES)) {
    const { messages } = await agent.invoke({
      messages: [new SystemMessage(SYSTEM), { role: "user", content }],
    });
    constructors.push(JSON.stringify({ case_id, messages }));
    stored.push(JSON.stringify({ case_id, messages: mapChatMessagesToStoredMessages(messages) }));
  }
  save("langchain-constructors.jsonl", constructors);
  save("langchain-stored.jsonl", stored);
}

/** A hand-written loop, in which only the model's calls have spans. */
async function openInference() {
  new OpenAIInstrumentation().manuallyInstrument(openai);
  const client = new openai.OpenAI({ baseURL: url, apiKey: "none" });
  const tools = Object.entries(TOOLS).map(([name, { schema }]) => ({
    type: "function",
    function: { name, parameters: z.toJSONSchema(schema) },
  }));
  const messages = [
    { role: "system", content: SYSTEM },
    { role: "user", content: CASES.trip },
  ];
  await trace.getTracer("trips").startActiveSpan("run", { attributes: { case_id: "trip" } }, async (span) => {
    while (messages.at(-1).role !== "assistant") {
      const [{ message }] = (await client.chat.completions.create({ model: "scripted", messages, tools }))
        .choices;
      messages.push(message);
      for (const { id, function: called } of message.tool_calls ?? []) {
        messages.push({
          role: "tool",
          tool_call_id: id,
          content: TOOLS[called.name].run(JSON.parse(called.arguments)),
        });
      }
    }
    span.end();
  });
  await saveSpans("openinference-otlp.jsonl");
}

await vercel();
await langGraph();
await openInference();
await promisify(execFile)(python, ["record_pydantic_ai.py", url, out]);
await provider.shutdown();
server.close();
