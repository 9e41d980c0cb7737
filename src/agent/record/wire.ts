// A model's reply as it crosses the wire, and as it is kept. What is kept gives the agent the same reply again.

import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { ModelReply, StreamEvent } from "../../domain/recording.js";
import { type Fields, isFields, parseExact, unpacked } from "../../text/json.js";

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

/** A request's JSON, or else a hash of its bytes. Two long ids must not match because they round to one number. */
export function parseRequest(body: Buffer): unknown {
  const value = parseKeeping(body.toString(), (number) => /^-?\d{16,}$/.test(number));
  if (typeof value !== "string" || value === "") return value;
  return `${body.length} bytes, ${createHash("sha256").update(body).digest("hex")}`;
}

function written(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value).replace(KEPT_NUMBER, "$1");
}

/** A kept value with ordinary numbers. */
export function plain(value: unknown): unknown {
  return typeof value === "string" ? value : parseExact(written(value));
}

/** A reply as it is kept. One that is not text, such as speech, cannot be. */
export function keptReply(body: Buffer, type: string): ModelReply | undefined {
  if (!isUtf8(body)) return undefined;
  const text = body.toString();
  if (type.startsWith("text/event-stream")) return { events: joinRuns(eventsIn(text)) };
  const json = parseReply(text);
  return json === text ? { text, type } : { json };
}

export function replyOnWire(reply: ModelReply): { type: string; body: string } {
  if ("text" in reply) return { type: reply.type, body: reply.text };
  if ("json" in reply) return { type: "application/json", body: written(reply.json) };
  if (!("events" in reply)) throw new Error("A binary reply cannot be replayed.");
  const events = reply.events.flatMap(({ event, ...run }) =>
    splitRun(run).map((data) => `${event ? `event: ${event}\n` : ""}${data.replace(/^/gm, "data: ")}\n\n`),
  );
  return { type: "text/event-stream", body: events.join("") };
}

function eventsIn(stream: string): StreamEvent[] {
  const events: StreamEvent[] = [];
  const onEvent = ({ event, data }: EventSourceMessage): void => {
    events.push({ event, data: parseReply(data) });
  };
  // Some servers end their last event with the connection, and not with an empty line.
  createParser({ onEvent }).feed(`${stream}\n\n`);
  return events;
}

/** The fields in which providers stream a text a piece at a time. */
const PIECE = /^(?:content|text|delta|arguments|partial_json|thinking|reasoning(?:_content)?|refusal)$/;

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
    // OpenAI pads each event with random letters, which no client reads.
    if (isFields(each.data)) delete each.data.obfuscation;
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
