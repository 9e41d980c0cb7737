// A trial's exchanges as lines. Each request repeats the conversation so far, and its line has only what is new.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { texts, whole } from "../domain/fields.js";
import type { Exchange } from "../domain/recording.js";
import { asFields, asList, isFields } from "../text/json.js";

/** A request is written against the most similar of this many before it. */
const LOOK_BACK = 8;

const requestLine = z.object({
  request: z.unknown(),
  path: z.string(),
  via: z.string(),
  hash: z.string().optional(),
  /** The earlier request, by its number from 0, that the next two refer to. */
  after: whole.optional(),
  /** The fields that are as they were there. */
  same: texts.optional(),
  /** The lists in which `[from, to]` stands for those items of the list there. */
  continues: texts.optional(),
});

const event = z.object({
  event: z.string().optional(),
  data: z.unknown(),
  pieces: z.array(whole).optional(),
});

const replyLine = z.object({
  reply: z.union([
    z.strictObject({ events: z.array(event), type: z.string().optional() }),
    z.strictObject({ base64: z.string(), type: z.string() }),
    z.strictObject({ text: z.string(), type: z.string() }),
    z.strictObject({ json: z.unknown() }),
  ]),
  gaps: z.array(z.object({ mark: z.string(), from: z.string().optional() })).optional(),
});

export const exchangeLine = z.union([replyLine, requestLine]);
type ExchangeLine = z.output<typeof exchangeLine>;
type RequestLine = z.output<typeof requestLine>;
type Delta = Pick<RequestLine, "request" | "after" | "same" | "continues">;

export function exchangeLines(exchanges: Exchange[]): ExchangeLine[] {
  return exchanges.flatMap(({ via, path, request, hash, reply, gaps }, at) => {
    const ways = exchanges
      .slice(Math.max(0, at - LOOK_BACK), at)
      .reverse()
      .map((earlier, back) => delta(request, earlier.request, at - 1 - back));
    const shortest = [...ways, { request }]
      .map((way) => ({ way, length: JSON.stringify(way).length }))
      .reduce((best, each) => (each.length < best.length ? each : best)).way;
    return [{ ...shortest, path, via, hash }, ...(reply ? [{ reply, gaps }] : [])];
  });
}

function delta(request: unknown, earlier: unknown, after: number): Delta {
  if (!isFields(request) || !isFields(earlier)) return { request };
  const [same, continues]: [string[], string[]] = [[], []];
  const changed = Object.entries(request).flatMap(([key, value]) => {
    if (isDeepStrictEqual(value, earlier[key])) {
      same.push(key);
      return [];
    }
    const items = withRanges(value, earlier[key]);
    if (items) continues.push(key);
    return [[key, items ?? value]];
  });
  return { request: Object.fromEntries(changed), after, same: same.sort(), continues: continues.sort() };
}

/** A list of messages with ranges in place of those that an earlier list has, or undefined if it has none of them. */
function withRanges(list: unknown, earlier: unknown): unknown[] | undefined {
  if (!Array.isArray(list) || !Array.isArray(earlier) || !list.every(isFields)) return undefined;
  const items: unknown[] = [];
  for (const item of list) {
    const range = items.at(-1);
    if (Array.isArray(range) && isDeepStrictEqual(item, earlier[range[1]])) range[1]++;
    else {
      const at = earlier.findIndex((each) => isDeepStrictEqual(item, each));
      items.push(at === -1 ? item : [at, at + 1]);
    }
  }
  return items.some(Array.isArray) ? items : undefined;
}

export function exchangesIn(lines: ExchangeLine[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const line of lines) {
    if ("reply" in line) Object.assign(exchanges.at(-1) ?? {}, line);
    else
      exchanges.push({
        via: line.via,
        path: line.path,
        request: wholeRequest(line, exchanges),
        hash: line.hash,
      });
  }
  return exchanges;
}

function wholeRequest(
  { request, after, same = [], continues = [] }: RequestLine,
  before: Exchange[],
): unknown {
  if (after === undefined) return request;
  const earlier = asFields(before[after]?.request);
  const filled = (key: string): unknown[] =>
    asList(asFields(request)[key]).flatMap((item) =>
      Array.isArray(item) ? asList(earlier[key]).slice(...item) : [item],
    );
  return {
    ...Object.fromEntries(same.map((key) => [key, earlier[key]])),
    ...asFields(request),
    ...Object.fromEntries(continues.map((key) => [key, filled(key)])),
  };
}
