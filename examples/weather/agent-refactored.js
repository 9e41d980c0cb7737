// Version 1 again, written as a class. It asks the model the same things, so every call is replayed.
import OpenAI from "openai";
import { PROMPTS, systemPrompt } from "./prompts.js";
import { callTool, newCalendar, TOOLS } from "./tools.js";

class Conversation {
  client = new OpenAI();
  calendar = newCalendar();
  stepsLeft = 10;

  constructor(system) {
    this.request = {
      tools: TOOLS,
      messages: [{ role: "system", content: system }],
      model: process.env.OPENAI_MODEL || "scripted-agent-not-a-model",
    };
  }

  async send(...messages) {
    if (this.stepsLeft-- === 0) return "Sorry, that took too many steps.";
    this.request.messages.push(...messages);
    const reply = (await this.client.chat.completions.create(this.request)).choices[0].message;
    const results = (reply.tool_calls ?? []).map((call) => this.resultOf(call));
    return results.length > 0 ? this.send(reply, ...results) : reply.content;
  }

  resultOf({ id, function: called }) {
    return { role: "tool", tool_call_id: id, content: callTool(called, this.calendar) };
  }
}

export default ({ input }) =>
  new Conversation(systemPrompt(PROMPTS, input)).send({ role: "user", content: input });
