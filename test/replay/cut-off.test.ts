import { expect, test } from "vitest";
import { readAnswer } from "../../src/agent/record/apis.js";
import { serve } from "../support/server.js";
import { acting, chat } from "./setup.js";

const HALF = "Your refund of";
const completion = (content, finish_reason) => ({
  choices: [{ message: { role: "assistant", content }, finish_reason }],
});

test.each([
  ["/chat/completions", "stop", "length", (why) => completion(HALF, why)],
  [
    "/messages",
    "end_turn",
    "max_tokens",
    (stop_reason) => ({ type: "message", role: "assistant", content: [], stop_reason }),
  ],
  [
    "/models/m:generateContent",
    "STOP",
    "MAX_TOKENS",
    (finishReason) => ({ candidates: [{ content: { parts: [{ text: HALF }] }, finishReason }] }),
  ],
  [
    "/responses",
    undefined,
    "max_output_tokens",
    (reason) => ({ object: "response", output: [], incomplete_details: { reason } }),
  ],
])("a reply of %s tells whether it stopped at the limit of tokens", (path, whole, cut, reply) => {
  expect(readAnswer(path, { json: reply(cut) }).isCutOff).toBe(true);
  expect(readAnswer(path, { json: reply(whole) }).isCutOff).toBe(false);
});

async function crashOf(replies) {
  const left = [...replies];
  const url = await serve((_, __, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(left.shift())),
  );
  const act = async (post) => {
    const texts = [];
    for (const _ of replies) texts.push((await chat(post, [{ role: "user", content: "Hi." }])).content);
    return texts.at(-1);
  };
  return (await (await acting(act, { OPENAI_BASE_URL: url })).run()).crash;
}

test("an answer that the model's limit cut short did not finish", async () => {
  expect(await crashOf([completion(HALF, "length")])).toContain("cut short");
});

test("a reply that was cut short is no fault where the agent asks again, or wants one word", async () => {
  expect(await crashOf([completion(HALF, "length"), completion("It is sent.", "stop")])).toBeUndefined();
  expect(await crashOf([completion("billing", "length")])).toBeUndefined();
});
