import { join } from "node:path";
import { expect, test } from "vitest";
import { readJsonLines } from "../../src/io/read.js";
import { Recordings, recordingFile, recordingHash, recordingLines } from "../../src/store/recordings.js";
import { SavedTraces } from "../../src/store/saved-traces.js";
import { LIMITS } from "../../src/text/limits.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { tapeFor } from "./setup.js";

const sent = (...messages) => ({ via: "model", host: "a.test", path: "/p", request: { messages } });

test("an image is stored as its hash, and another image is another request", () => {
  const image = (letter) => ({ url: `data:image/png;base64,${letter.repeat(100_000)}` });
  const pinned = tapeFor(undefined);
  pinned.add(sent(image("A"))).reply = { json: "A cat." };
  const exchanges = pinned.exchanges();
  expect(JSON.stringify(exchanges).length).toBeLessThan(400);
  const replies = ["A", "B"].map((letter) => tapeFor({ exchanges }).add(sent(image(letter))).reply);
  expect(replies).toEqual([{ json: "A cat." }, undefined]);
});

test("what requests repeat counts once, and a trial past the limit is refused before its call is made", () => {
  const [tape, page] = [tapeFor(undefined), "word ".repeat(20_000)];
  tape.replyBytes = 100 * 2 ** 20 - 150_000;
  const asked = [sent({ page }), sent({ page }, { page }), sent({ page }, { other: page })];
  expect(asked.map((each) => tape.add(each) !== undefined)).toEqual([true, true, false]);
});

test("what is stored can be read back, though a line is past the limit for traces", async () => {
  const [dir, long] = [workspace(), "x".repeat(LIMITS.traceBytes)];
  const lines = [{ asked: "a", trace: {} }, { reply: { text: long, type: "text/plain" } }];
  writeFiles(dir, { [recordingFile("a")]: [...recordingLines("a", [[0, lines]])].join("") });
  const read = await new Recordings(dir).lines({ case_id: "a", trial: 0, recording: recordingHash(lines) });
  expect(read[1].reply.text.length).toBe(long.length);

  const saved = new SavedTraces(join(dir, "traces.jsonl"));
  await saved.save({ case_id: "a" }, "stamp", "first", { exchanges: lines.slice(1) });
  for await (const { value } of readJsonLines(saved.file)) lines.push(value);
  expect(lines.at(-1)).toEqual({ case_id: "a", tiergate: { version: 2, of: "stamp" } });
});
