// A trial's exchanges as lines. Each request repeats the conversation so far, and its line has only what is new.

import * as z from "zod";
import { texts, whole } from "../domain/fields.js";
import type { Exchange } from "../domain/recording.js";
import { asFields, asList, isFields } from "../text/json.js";

/** A request is written against the most similar of this many before it. */
const LOOK_BACK = 8;

const headers = z.record(z.string(), z.string());

const requestLine = z.object({
  request: z.unknown(),
  path: z.string(),
  via: z.string(),
  host: z.string().optional(),
  headers: headers.optional(),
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
  status: whole.optional(),
  replyHeaders: headers.optional(),
});

export const exchangeLine = z.union([replyLine, requestLine]);
type ExchangeLine = z.output<typeof exchangeLine>;
type RequestLine = z.output<typeof requestLine>;
type Delta = Pick<RequestLine, "request" | "after" | "same" | "continues">;

export function exchangeLines(exchanges: Exchange[]): ExchangeLine[] {
  const numberOf = numbering();
  return exchanges.flatMap(
    ({ via, host, path, headers, request, hash, reply, gaps, status, replyHeaders }, at) => {
      const ways = exchanges
        .slice(Math.max(0, at - LOOK_BACK), at)
        .reverse()
        .map((earlier, back) => delta(request, earlier.request, at - 1 - back, numberOf));
      const size = (way: Delta): number =>
        Object.values(asFields(way.request))
          .flat()
          .reduce((sum: number, part) => sum + numberOf(part).size, 0);
      const shortest = [{ request }, ...ways]
        .map((way) => ({ way, size: size(way) }))
        .reduce((best, each) => (each.size < best.size ? each : best)).way;
      return [
        { ...shortest, path, via, host, headers, hash },
        ...(reply ? [{ reply, gaps, status, replyHeaders }] : []),
      ];
    },
  );
}

type NumberOf = (part: unknown) => { number: number; size: number };

/** Gives equal parts one number. Requests mostly share their parts' objects, so each is written out only once. */
function numbering(): NumberOf {
  const [byObject, byText] = [
    new Map<unknown, ReturnType<NumberOf>>(),
    new Map<string, ReturnType<NumberOf>>(),
  ];
  return (part) => {
    if (!byObject.has(part)) {
      const text = JSON.stringify(part) ?? "";
      if (!byText.has(text)) byText.set(text, { number: byText.size, size: text.length });
      byObject.set(part, byText.get(text) as ReturnType<NumberOf>);
    }
    return byObject.get(part) as ReturnType<NumberOf>;
  };
}

function delta(request: unknown, earlier: unknown, after: number, numberOf: NumberOf): Delta {
  if (!isFields(request) || !isFields(earlier)) return { request };
  const numbers = (value: unknown): number[] => asList(value).map((item) => numberOf(item).number);
  const isSame = (a: unknown, b: unknown): boolean =>
    Array.isArray(a) && Array.isArray(b)
      ? numbers(a).join() === numbers(b).join()
      : numberOf(a) === numberOf(b);
  const [same, continues]: [string[], string[]] = [[], []];
  const changed = Object.entries(request).flatMap(([key, value]) => {
    if (isSame(value, earlier[key])) {
      same.push(key);
      return [];
    }
    const isMessages = Array.isArray(value) && value.every(isFields);
    const items = isMessages ? withRanges(value, numbers(value), numbers(earlier[key])) : undefined;
    if (items) continues.push(key);
    return [[key, items ?? value]];
  });
  return { request: Object.fromEntries(changed), after, same: same.sort(), continues: continues.sort() };
}

/** A list of messages with ranges in place of those that an earlier list has, or undefined if it has none of them. */
function withRanges(list: unknown[], numbers: number[], earlier: number[]): unknown[] | undefined {
  const items: unknown[] = [];
  for (const [index, number] of numbers.entries()) {
    const range = items.at(-1);
    if (Array.isArray(range) && number === earlier[range[1]]) range[1]++;
    else {
      const at = earlier.indexOf(number);
      items.push(at === -1 ? list[index] : [at, at + 1]);
    }
  }
  return items.some(Array.isArray) ? items : undefined;
}

export function exchangesIn(lines: ExchangeLine[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const line of lines) {
    if ("reply" in line) Object.assign(exchanges.at(-1) ?? {}, line);
    else {
      const { via, host, path, headers, hash } = line;
      exchanges.push({ via, host, path, headers, request: wholeRequest(line, exchanges), hash });
    }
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
