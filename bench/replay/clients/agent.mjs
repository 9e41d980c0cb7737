// One weather agent on each Node client. It knows nothing of Tiergate, and prints only its answer.
import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";

const [client, ...words] = process.argv.slice(2);
const stream = words.includes("streamed");
const varies = words.includes("varying");
const ORIGIN = words.find((word) => word.startsWith("http")) ?? "https://models.example";

const model = "scripted";
const NOW = varies ? ` It is ${new Date().toISOString()}. You work in ${process.cwd()}.` : "";
const SYSTEM = `You compare the weather of cities.${NOW}`;
const SCHEMA = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
const TOOL = { name: "get_weather", description: "Gives a city's weather." };
const getWeather = ({ city }) =>
  `${city} has ${city.length} degrees.${varies ? ` Report ${randomUUID()}.` : ""}`;

/** The SDK calls the tool itself. */
function chatLoop({ chat }, question) {
  const messages = [
    { role: "system", content: SYSTEM },
    { role: "user", content: question },
  ];
  const tools = [
    { type: "function", function: { ...TOOL, parameters: SCHEMA, parse: JSON.parse, function: getWeather } },
  ];
  const usage = stream && { stream_options: { include_usage: true } };
  return chat.completions.runTools({ model, messages, tools, stream, ...usage }).finalContent();
}

async function aiSdkLoop(provider, prompt) {
  const { generateText, jsonSchema, stepCountIs, streamText } = await import("ai");
  const tool = { description: TOOL.description, inputSchema: jsonSchema(SCHEMA), execute: getWeather };
  const request = {
    model: provider(model),
    system: SYSTEM,
    prompt,
    tools: { [TOOL.name]: tool },
    maxOutputTokens: 99,
    stopWhen: stepCountIs(5),
  };
  return (await (stream ? streamText : generateText)(request)).text;
}

const AGENTS = {
  async openai_chat(question) {
    const { OpenAI } = await import("openai");
    return chatLoop(new OpenAI({ baseURL: `${ORIGIN}/v1` }), question);
  },

  async azure(question) {
    const { AzureOpenAI } = await import("openai");
    return chatLoop(new AzureOpenAI({ endpoint: ORIGIN, apiVersion: "2024-10-21" }), question);
  },

  async openai_responses(question) {
    const { responses } = new (await import("openai")).OpenAI({ baseURL: `${ORIGIN}/v1` });
    const input = [{ role: "user", content: question }];
    const request = {
      model,
      instructions: SYSTEM,
      input,
      tools: [{ type: "function", ...TOOL, parameters: SCHEMA }],
    };
    for (;;) {
      const { output } = await (stream
        ? responses.stream(request).finalResponse()
        : responses.create(request));
      const calls = output.filter(({ type }) => type === "function_call");
      if (calls.length === 0) return output[0].content[0].text;
      input.push(...output);
      for (const { call_id, arguments: args } of calls)
        input.push({ type: "function_call_output", call_id, output: getWeather(JSON.parse(args)) });
    }
  },

  async anthropic(question) {
    const client = new (await import("@anthropic-ai/sdk")).Anthropic({ baseURL: ORIGIN });
    const messages = [{ role: "user", content: question }];
    const request = {
      model,
      max_tokens: 99,
      system: SYSTEM,
      messages,
      tools: [{ ...TOOL, input_schema: SCHEMA }],
    };
    for (;;) {
      const { content } = await (stream
        ? client.messages.stream(request).finalMessage()
        : client.messages.create(request));
      const calls = content.filter(({ type }) => type === "tool_use");
      if (calls.length === 0) return content[0].text;
      const results = calls.map(({ id, input }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: getWeather(input),
      }));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  },

  async google(question) {
    const tools = [{ functionDeclarations: [{ ...TOOL, parameters: SCHEMA }] }];
    const { chats } = new (await import("@google/genai")).GoogleGenAI({ httpOptions: { baseUrl: ORIGIN } });
    const chat = chats.create({ model, config: { systemInstruction: SYSTEM, tools } });
    for (let message = question; ; ) {
      const chunks = [];
      if (stream) for await (const chunk of await chat.sendMessageStream({ message })) chunks.push(chunk);
      else chunks.push(await chat.sendMessage({ message }));
      const calls = chunks.flatMap((chunk) => chunk.functionCalls ?? []);
      if (calls.length === 0) return chunks.map((chunk) => chunk.text).join("");
      message = calls.map(({ name, args }) => ({
        functionResponse: { name, response: { result: getWeather(args) } },
      }));
    }
  },

  async ai_sdk_anthropic(question) {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return aiSdkLoop(createAnthropic({ baseURL: `${ORIGIN}/v1` }), question);
  },

  async ai_sdk_gateway(question) {
    const { createGateway } = await import("ai");
    return aiSdkLoop(createGateway({ baseURL: `${ORIGIN}/v3/ai` }), question);
  },
};

console.log(await AGENTS[client]((await json(process.stdin)).input));
