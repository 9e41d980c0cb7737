// Requests and replies as they cross the wire, and as they are kept. What is kept gives the agent the same reply again.

import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import zlib from "node:zlib";
import { createParser } from "eventsource-parser";
import type { ModelReply, StreamEvent } from "../../domain/recording.js";
import { asList, type Fields, isFields, parseExact, unpacked } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { LIMITS } from "../../text/limits.js";
import { AMAZON_STREAM, amazonEvents, amazonFrames, type TextEvent } from "./amazon-stream.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const KEPT_NUMBER = /\{"\$number":"([\d.eE+-]+)"\}/g;

/** Parses an object or a list. A number that would be written back in another way becomes `{"$number": "1.0"}`. */
function parseKeeping(text: string, isKept: (number: string) => boolean): unknown {
  const value = unpacked(text);
  if (value === text) return text;
  let keeps = false;
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    if (token.startsWith('"') || String(Number(token)) === token || !isKept(token)) return token;
    keeps = true;
    return `{"$number":"${token}"}`;
  });
  return keeps ? JSON.parse(marked) : value;
}

/** To an agent in Python, 1.0 is not 1. */
const parseReply = (text: string): unknown => parseKeeping(text, () => true);

type Unpack = typeof zlib.unzipSync;
const UNPACK = new Map<string, Unpack | undefined>([
  ["gzip", zlib.unzipSync],
  ["x-gzip", zlib.unzipSync],
  ["deflate", zlib.unzipSync],
  ["br", zlib.brotliDecompressSync],
  // Node 20 has none.
  ["zstd", (zlib as { zstdDecompressSync?: Unpack }).zstdDecompressSync],
]);

/** A body without its compression. Undefined if that is unknown or damaged, or the body is then past the limit. */
export function decoded(body: Buffer, contentEncoding = ""): Buffer | undefined {
  const names = contentEncoding.toLowerCase().match(/[\w-]+/g) ?? [];
  try {
    return names
      .filter((name) => name !== "identity")
      .reduceRight<Buffer | undefined>(
        (packed, name) => packed && UNPACK.get(name)?.(packed, { maxOutputLength: LIMITS.traceBytes }),
        body,
      );
  } catch {
    return undefined;
  }
}

const hashed = (body: Buffer): string =>
  `${body.length} bytes, ${createHash("sha256").update(body).digest("hex")}`;

/** A request's JSON or its form's fields, or else a hash of its bytes. */
export function parseRequest(sent: Buffer, headers: IncomingHttpHeaders = {}): unknown {
  const body = decoded(sent, headers["content-encoding"]);
  if (!body) return `packed, ${hashed(sent)}`;
  const type = headers["content-type"] ?? "";
  const boundary = /^multipart\/.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (boundary) return { $multipart: partsIn(body, boundary) };
  // Two long ids must not match because they round to one number.
  const value = parseKeeping(body.toString(), (number) => /^-?\d{16,}$/.test(number));
  if (typeof value !== "string" || value === "") return value;
  // Some clients give this type to any body, and a form has no bytes but these.
  const isForm = /x-www-form-urlencoded/i.test(type) && /^[!-~]+$/.test(value);
  return isForm ? { $form: byName([...new URLSearchParams(value)]) } : hashed(body);
}

/** Whether `parseRequest` could not undo a request's compression. */
export function isStillPacked(request: unknown): boolean {
  return typeof request === "string" && request.startsWith("packed, ");
}

/** A name that a form has more than once gets a list. */
function byName(fields: [name: string, value: unknown][]): Fields {
  const named = [...groupBy(fields, ([name]) => name)];
  return Object.fromEntries(
    named.map(([name, own]) => [name, own.length > 1 ? own.map(([, value]) => value) : own[0]?.[1]]),
  );
}

/** Clients draw a new boundary for each request, so it is left out. A file is kept as its hash. */
function partsIn(body: Buffer, boundary: string): unknown {
  const parts = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`).slice(1, -1);
  if (parts.length === 0) return hashed(body);
  const fields = parts.map((part): [string, unknown] => {
    const start = part.indexOf("\r\n\r\n") + 4;
    const head = Buffer.from(part.slice(0, start), "latin1").toString();
    const name = /;\s*name="?([^";\r]*)/i.exec(head)?.[1] ?? "";
    const filename = /;\s*filename\*?="?([^"\r]*)/i.exec(head)?.[1];
    const bytes = Buffer.from(part.slice(start), "latin1");
    return [
      name,
      filename === undefined && isUtf8(bytes) ? bytes.toString() : { filename, file: hashed(bytes) },
    ];
  });
  return byName(fields);
}

function written(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value).replace(KEPT_NUMBER, "$1");
}

/** A kept value with ordinary numbers. */
function plain(value: unknown): unknown {
  return typeof value === "string" ? value : parseExact(written(value));
}

const plainItems = new WeakMap<object, unknown>();

/** Each request repeats the messages before it, as the same objects, so each of them is gone through once. */
export function plainRequest(request: Fields): Fields {
  const plainItem = (item: unknown): unknown => {
    if (!isFields(item)) return item;
    if (!plainItems.has(item)) plainItems.set(item, plain(item));
    return plainItems.get(item);
  };
  const entries = Object.entries(request);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Array.isArray(value) ? value.map(plainItem) : plainItem(value)]),
  );
}

export function keptReply(body: Buffer, type: string): ModelReply {
  const frames = type.startsWith(AMAZON_STREAM) && amazonEvents(body);
  if (frames) return { events: keptEvents(frames), type: AMAZON_STREAM };
  if (!isUtf8(body)) return { base64: body.toString("base64"), type };
  const text = body.toString();
  if (/^text\/event-stream/i.test(type)) return { events: keptEvents(eventsIn(text)) };
  const json = parseReply(text);
  return json === text ? { text, type } : { json };
}

export function replyOnWire(reply: ModelReply): { type: string; body: string | Buffer } {
  if ("text" in reply) return { type: reply.type, body: reply.text };
  if ("base64" in reply) return { type: reply.type, body: Buffer.from(reply.base64, "base64") };
  if ("json" in reply) return { type: "application/json", body: written(reply.json) };
  const events = reply.events.flatMap((run) => splitRun(run).map((data) => ({ event: run.event, data })));
  if (reply.type === AMAZON_STREAM) return { type: reply.type, body: amazonFrames(events) };
  const lines = events.map(
    ({ event, data }) => `${event ? `event: ${event}\n` : ""}${data.replace(/^/gm, "data: ")}\n\n`,
  );
  return { type: "text/event-stream", body: lines.join("") };
}

/** The whole response, or each event of a stream, with ordinary numbers. */
export function valuesIn(reply: ModelReply): unknown[] {
  if ("base64" in reply) return [];
  if ("json" in reply) return [plain(reply.json)].flat();
  // Ollama streams a line for each event, and some servers give an event stream the wrong type.
  if ("text" in reply) return reply.text.split(/\r?\n/).map((line) => unpacked(line.replace(/^data: ?/, "")));
  // Only its name says what one of Bedrock's own events is.
  const named = ({ event = "", data }: StreamEvent): unknown =>
    reply.type === AMAZON_STREAM && event !== "chunk" ? { [event]: data } : data;
  return asList(plain(reply.events.map(named)));
}

function eventsIn(stream: string): TextEvent[] {
  const events: TextEvent[] = [];
  // Some servers end their last event with the connection, and not with an empty line.
  createParser({ onEvent: (event) => events.push(event) }).feed(`${stream}\n\n`);
  return events;
}

function keptEvents(events: TextEvent[]): StreamEvent[] {
  return joinRuns(events.map(({ event, data }) => ({ event, data: parseReply(data) })));
}

/** The fields in which providers stream a text a piece at a time. */
const PIECE =
  /^(?:content|text|delta|arguments|partial_json|input|stringValue|generation|outputText|thinking|reasoning(?:_content)?|refusal)$/;

function pieceIn(value: unknown): { holder: Fields; key: string } | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const isPiece = typeof item === "string" && item !== "" && PIECE.test(key);
    const found = isPiece ? { holder: value as Fields, key } : pieceIn(item);
    if (found) return found;
  }
  return undefined;
}

/** A stream has an event for each word. Joined, it takes a hundredth of the room, and a person can read it. */
function joinRuns(events: StreamEvent[]): StreamEvent[] {
  const runs: StreamEvent[] = [];
  let open: { run: StreamEvent; holder: Fields; frame: string; pieces: number[] } | undefined;
  for (const each of events) {
    // OpenAI and Bedrock pad each event with letters, which no client reads.
    if (isFields(each.data)) delete each.data.obfuscation;
    if (isFields(each.data) && /^abc[a-zA-Z\d]*$|^ab?$/.test(String(each.data.p))) delete each.data.p;
    const piece = pieceIn(each.data);
    if (!piece) {
      open = undefined;
      runs.push(each);
      continue;
    }
    const { holder, key } = piece;
    const text = holder[key] as string;
    holder[key] = "";
    const frame = JSON.stringify([key, each.event, { ...(each.data as Fields), sequence_number: 0 }]);
    if (open?.frame === frame) open.run.pieces = open.pieces;
    else {
      open = { run: each, holder, frame, pieces: [] };
      runs.push(each);
    }
    open.holder[key] += text;
    open.pieces.push(text.length);
  }
  return runs;
}

/** Changes the text that a stream adds up to, wherever its events cut it. `change` must keep the text's length. */
export function withStreamedText(events: StreamEvent[], change: (text: string) => string): StreamEvent[] {
  const copy = structuredClone(events);
  const pieces = copy.flatMap(({ data }) => pieceIn(data) ?? []);
  const whole = change(pieces.map(({ holder, key }) => holder[key]).join(""));
  let start = 0;
  for (const { holder, key } of pieces) {
    const end = start + (holder[key] as string).length;
    holder[key] = whole.slice(start, end);
    start = end;
  }
  return copy;
}

function splitRun({ data, pieces }: StreamEvent): string[] {
  const copy = pieces && (structuredClone(data) as Fields);
  const piece = pieceIn(copy);
  if (!pieces || !copy || !piece) return [written(data)];
  const whole = piece.holder[piece.key] as string;
  let start = 0;
  return pieces.map((length) => {
    piece.holder[piece.key] = whole.slice(start, start + length);
    start += length;
    const text = written(copy);
    if (typeof copy.sequence_number === "number") copy.sequence_number++;
    return text;
  });
}
