// Version 1, which the baseline was pinned on: an ordinary tool-calling loop. It returns only its answer.
// Its calls go through Tiergate's proxy, which sees them.
import OpenAI from "openai";
import { PROMPTS, systemPrompt } from "./prompts.js";
import { callTool, newCalendar, TOOLS } from "./tools.js";

const model = process.env.OPENAI_MODEL || "scripted-agent-not-a-model";
const MOST_STEPS = 10;

export default async function answer({ input }, prompts = PROMPTS) {
  const client = new OpenAI();
  const calendar = newCalendar();
  const messages = [
    { role: "system", content: systemPrompt(prompts, input) },
    { role: "user", content: input },
  ];
  for (let step = 0; step < MOST_STEPS; step++) {
    const { choices } = await client.chat.completions.create({ model, messages, tools: TOOLS });
    const { message } = choices[0];
    if (!message.tool_calls?.length) return message.content;
    messages.push(message);
    for (const call of message.tool_calls)
      messages.push({ role: "tool", tool_call_id: call.id, content: callTool(call.function, calendar) });
  }
  return "Sorry, that took too many steps.";
}
