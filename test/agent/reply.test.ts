import { expect, test } from "vitest";
import { readReply } from "../../src/agent/reply.js";
import { says } from "../support/builders.js";
import { jsonl } from "../support/workspace.js";
import { FORMATS, STEPS } from "../traces/conversation.js";

const read = (text) => readReply({ text }, "case-1");
const { messages } = FORMATS["OpenAI chat"];

test.each(Object.keys(FORMATS))("an agent may print %s", (format) => {
  expect(read(JSON.stringify(FORMATS[format])).steps).toEqual(STEPS);
});

test.each([
  ["a bare list of messages", JSON.stringify(messages)],
  ["a message a line", jsonl(messages)],
  ["a span a line", jsonl(FORMATS["GenAI spans"].spans)],
  ["a trace among lines of logging", `[INFO] Start\n{"level": 30}\n${JSON.stringify({ messages })}\nBye`],
  ["an indented trace after logging", `Start\r\n${JSON.stringify({ messages }, null, 2)}`],
])("an agent may print %s", (_, text) => {
  expect(read(text).steps).toEqual(STEPS);
});

test("a whole trace outranks the messages that were logged before it", () => {
  expect(read(jsonl([...messages, { messages, outcome: false }]))).toMatchObject({
    steps: STEPS,
    outcome: false,
  });
});

test.each([
  "Hello\nthere",
  '{"total": 5}',
  '{"error": "No such order"}',
  "[1, 2]",
  'Write\n{"output": 1}\nin the file.',
])("%j is the answer itself", (text) => {
  expect(read(`${text}\n`)).toEqual({ steps: [says(text)], usage: {}, metadata: {} });
});

test.each([
  '{"messages": [{"role": "assistant", "cont',
  "{'messages': [{'role': 'assistant'}]}",
  '[{"role": "assistant", "cont',
  `{"output": ${"[".repeat(300)}${"]".repeat(300)}}`,
])("a trace that cannot be parsed is a crash and no answer, number %#", (text) => {
  expect(read(text)).toMatchObject({ steps: [], crash: expect.stringContaining("not valid JSON") });
});

test("a trace that is not understood, or two traces, is an error that names the case", () => {
  expect(() => read('{"messages": [{"who": "me"}]}')).toThrow(/case "case-1": Message 1.*"who"/);
  expect(() => read(jsonl([{ messages }, { messages }]))).toThrow("It holds 2 traces");
});
