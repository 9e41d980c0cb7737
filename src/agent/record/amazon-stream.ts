// Bedrock streams its replies as binary frames. They are kept as events, so that they can be read and masked.

import { isUtf8 } from "node:buffer";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { asFields, isFields, unpacked } from "../../text/json.js";

export const AMAZON_STREAM = "application/vnd.amazon.eventstream";

export interface TextEvent {
  event?: string;
  data: string;
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Undefined for a stream that is damaged, or that holds anything but JSON. */
export function amazonEvents(body: Buffer): TextEvent[] | undefined {
  const events: TextEvent[] = [];
  try {
    for (let start = 0; start < body.length; start += body.readUInt32BE(start)) {
      const frame = codec.decode(body.subarray(start, start + body.readUInt32BE(start)));
      const event = String((frame.headers[":event-type"] ?? frame.headers[":exception-type"])?.value);
      const data = Buffer.from(frame.body).toString();
      const { bytes } = asFields(JSON.parse(data));
      // InvokeModel wraps each of the model's own events in base64.
      const inner = event === "chunk" && typeof bytes === "string" ? Buffer.from(bytes, "base64") : undefined;
      const isWrapped = inner && isUtf8(inner) && isFields(unpacked(inner.toString()));
      events.push({ event, data: isWrapped ? inner.toString() : data });
    }
  } catch {
    return undefined;
  }
  return events;
}

export function amazonFrames(events: TextEvent[]): Buffer {
  const header = (value: string) => ({ type: "string", value }) as const;
  const frames = events.map(({ event = "", data }) => {
    const isWrapped = event === "chunk" && !("bytes" in asFields(unpacked(data)));
    const json = isWrapped ? JSON.stringify({ bytes: Buffer.from(data).toString("base64") }) : data;
    const kind = event.endsWith("Exception") ? "exception" : "event";
    const headers = {
      [`:${kind}-type`]: header(event),
      ":content-type": header("application/json"),
      ":message-type": header(kind),
    };
    return codec.encode({ headers, body: Buffer.from(json) });
  });
  return Buffer.concat(frames);
}
