import { describe, expect, it } from "vitest";
import { readReply } from "../../src/agent/reply.js";
import { parseCases } from "../../src/cases/read.js";
import { createMasks, maskTrace } from "../../src/text/mask.js";
import { readOneRun } from "../../src/traces/read.js";
import { toChatRecord } from "../../src/traces/write.js";
import { open, script } from "./setup.js";

const wanted = { state: { order: { id: 7, status: "refunded" } }, criteria: ["Is polite.", "Says when."] };

describe("a case's expected state and criteria", () => {
  it.each([
    ["cases.json", JSON.stringify([{ id: "a", input: "Hi", expect: wanted }])],
    [
      "cases.yaml",
      "- id: a\n  input: Hi\n  expect:\n    state: {order: {id: 7, status: refunded}}\n    criteria: [Is polite., Says when.]",
    ],
    [
      "cases.csv",
      'id,input,expect_state,expect_criteria\na,Hi,"{""order"":{""id"":7,""status"":""refunded""}}","Is polite.\nSays when."',
    ],
  ])("are read from %s", async (file, text) => {
    expect((await parseCases(text, file))[0].expect).toEqual(wanted);
  });

  it("leave a user's own columns and keys of those names as metadata", async () => {
    const [row] = await parseCases("id,input,state,criteria\na,Hi,Ohio,cheap", "cases.csv");
    expect([row.expect, row.metadata]).toEqual([{}, { state: "Ohio", criteria: "cheap" }]);
    const [own] = await parseCases('{"id": "a", "input": "Hi", "expected_state": {"a": 1}}', "cases.jsonl");
    expect(own.unread).toEqual(["expected_state"]);
  });
});

describe("a trace's state", () => {
  it("is the last one that the agent gave", async () => {
    const replies = [{ state: { a: 1, b: 1 } }, { state: { a: 2 } }, {}];
    const { run } = await open({
      command: script(
        `console.log(JSON.stringify({ output: "Done.", ...${JSON.stringify(replies)}[request.turn] }))`,
      ),
    });
    const trace = await run({ input: { turns: ["one", "two", "three"] } });
    expect(trace.state).toEqual({ a: 2 });
  });

  it("is masked, and reads back from a saved trace", () => {
    const body = readReply({ value: { output: "Done.", state: { key: "sk-1234567890abcdef" } } }, "a");
    const masked = maskTrace(
      { case_id: "a", trial: 0, ...body },
      createMasks({ API_KEY: "sk-1234567890abcdef" }),
    );
    const saved = JSON.stringify(toChatRecord(masked));
    expect(saved).not.toContain("sk-123");
    expect(readOneRun([JSON.parse(saved)], { file: "saved" })[0].state).toEqual({ key: "***" });
  });
});
