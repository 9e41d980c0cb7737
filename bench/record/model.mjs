// A scripted OpenAI-compatible model on loopback. It also collects the spans that are exported to it as OTLP JSON.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const call = (id, name, args) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(args) },
});

function reply(messages) {
  const results = messages.filter(({ role }) => role === "tool");
  if (results.length === 0) {
    const calls = ["Paris", "Oslo"].map((city) => call(`call_${city}`, "get_weather", { city }));
    return { content: null, tool_calls: calls };
  }
  if (results.length === 2) {
    const nights = JSON.stringify(messages).includes("nine nights") ? 9 : 2;
    return {
      content: "Paris is warmer.",
      tool_calls: [call("call_book", "book_trip", { city: "Paris", nights })],
    };
  }
  const isBooked = JSON.stringify(results[2]).includes("Booked");
  return { content: isBooked ? "I booked two nights in Paris." : "Paris has no rooms." };
}

export async function startModel() {
  const exported = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    response.setHeader("content-type", "application/json");
    if (request.url === "/v1/traces") {
      exported.push(body);
      return response.end("{}");
    }
    const message = { role: "assistant", ...reply(JSON.parse(body).messages) };
    const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: 90, completion_tokens: 10, total_tokens: 100 };
    const id = `chatcmpl-${body.length}`;
    response.end(
      JSON.stringify({ id, object: "chat.completion", created: 1, model: "scripted", choices, usage }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, exported, server };
}
