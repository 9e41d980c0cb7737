import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decoded, keptReply, parseRequest, replyOnWire } from "../../src/agent/record/wire.js";
import { LIMITS } from "../../src/text/limits.js";
import { replyAs } from "../support/model.js";

const again = (body, type) => replyOnWire(JSON.parse(JSON.stringify(keptReply(body, type))));

test.each([
  ["gzip", gzipSync],
  ["GZIP", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
  ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
  ["identity", Buffer.from],
])("a request compressed with %s is the same request", (name, pack) => {
  expect(parseRequest(pack('{"model":"m"}'), { "content-encoding": name })).toEqual({ model: "m" });
});

test("a body is not unpacked past the limit", () => {
  expect(decoded(gzipSync(Buffer.alloc(LIMITS.traceBytes + 1), { level: 1 }), "gzip")).toBeUndefined();
});

test("an upload is the same whatever its boundary, and another with other bytes", async () => {
  const upload = async (bytes) => {
    const body = new FormData();
    body.append("prompt", "Blåbær\r\n\r\nog is");
    body.append("file", new Blob([Buffer.from(bytes)]), "a.mp3");
    const sent = new Response(body);
    return parseRequest(Buffer.from(await sent.arrayBuffer()), {
      "content-type": sent.headers.get("content-type"),
    });
  };
  const first = await upload([255, 0]);
  expect(first).toEqual({
    $multipart: {
      prompt: "Blåbær\r\n\r\nog is",
      file: { filename: "a.mp3", file: expect.stringMatching(/^2 bytes/) },
    },
  });
  expect(await upload([255, 0])).toEqual(first);
  expect(await upload([254, 0])).not.toEqual(first);
});

test("a form is read by its fields, and JSON under a form's type as JSON", () => {
  const sent = (text) =>
    parseRequest(Buffer.from(text), { "content-type": "application/x-www-form-urlencoded" });
  expect([sent("a=1+2&b=x&b=y"), sent('{"a":1}')]).toEqual([
    { $form: { a: "1 2", b: ["x", "y"] } },
    { a: 1 },
  ]);
});

test("a binary reply is given again byte for byte", () => {
  const body = Buffer.from([255, 251, 144, 0]);
  expect(again(body, "audio/mpeg")).toEqual({ type: "audio/mpeg", body });
});

test.each(["converse", "invoke"])(
  "Bedrock's %s stream is kept as text, and given again byte for byte",
  (api) => {
    const { events, type } = replyAs(api, {
      text: "It is refunded.",
      calls: [{ name: "refund", args: { order: 7 } }],
    });
    const body = Buffer.concat(events);
    expect(JSON.stringify(keptReply(body, type))).toMatch(/It is refunded\..*\{\\"order\\":7\}/);
    expect(again(body, type)).toEqual({ type, body });
  },
);
