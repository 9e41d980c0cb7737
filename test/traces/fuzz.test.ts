import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readReply } from "../../src/agent/reply.js";
import { parseJsonValues } from "../../src/io/table-json.js";
import { TraceReader } from "../../src/traces/read.js";
import { toChatRecord } from "../../src/traces/write.js";
import { ROOT } from "../support/bundle.js";
import { fuzz, mutatedTexts, mutatedValues } from "../support/fuzz.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";
import { FORMATS } from "./conversation.js";
import { EXPORTS } from "./exports.js";
import { tracesIn } from "./read.js";

const folder = join(ROOT, "test/fixtures/traces");
const recorded = readdirSync(folder).map((name) =>
  parseJsonValues(readFileSync(join(folder, name), "utf8"), name).map(({ value }) => value),
);
const exported = readdirSync(join(ROOT, "test/fixtures/exports")).map((name) => {
  const bytes = readFileSync(join(ROOT, "test/fixtures/exports", name));
  const values = parseJsonValues(String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes), name);
  // A few spans of a long list are enough to damage, and keep the test quick.
  return values.flatMap(({ value }) => value).slice(0, values.length === 2 ? 1 : 5);
});
const written = [
  ...Object.values(FORMATS),
  ...Object.values(EXPORTS).map(([record]) => record),
  {
    trajectory: [{ action: "ls", observation: "a", thought: "" }],
    history: [{ role: "user", content: "Hi" }],
  },
  { success: true, prompt: { raw: "Hi" }, response: { output: "Yes" }, testCase: { vars: {} } },
  { output: "Done", tool_calls: [{ name: "a", args: {}, result: "ok" }], outcome: true, error: null },
  { output: "Done", intermediate_steps: [[{ tool: "a", tool_input: "x" }, "ok"]], usage: { tokens: 1 } },
].map((record) => ({ case_id: "a", trial: 0, ...record }));

function bodiesOf(value) {
  const reader = new TraceReader((body) => body);
  return [...reader.read({ value, text: "", place: { file: "t.json" } }), ...reader.end()];
}

test("a changed record is refused, or gives steps that can be saved and read back", { timeout: 0 }, () =>
  fuzz("trace records", mutatedValues([...written, ...recorded, ...exported]), (value) => {
    for (const body of bodiesOf(value)) {
      const saved = JSON.stringify(toChatRecord({ case_id: "a", trial: 0, ...body }));
      expect(() => bodiesOf(JSON.parse(saved))).not.toThrow();
      const [again] = bodiesOf(JSON.parse(saved));
      expect(again.steps).toEqual(JSON.parse(JSON.stringify(body.steps)));
    }
  }),
);

test.for(["t.jsonl", "t.json"])("a damaged %s is read or refused", { timeout: 0 }, (name) => {
  const dir = workspace();
  return fuzz(
    name,
    mutatedTexts(written.map((record) => jsonl([record, { ...record, trial: 1 }]))),
    (text) => {
      writeFiles(dir, { [name]: text });
      return tracesIn(join(dir, name));
    },
  );
});

test("a damaged reply of an agent is read or refused", { timeout: 0 }, () => {
  const replies = written.flatMap((record) => [
    JSON.stringify(record),
    `Start\n${JSON.stringify(record, null, 1)}`,
  ]);
  return fuzz("replies", mutatedTexts(replies), (text) => readReply({ text }, "a"));
});
