import { type Fields, valueAt } from "../../text/json.js";
import { LIMITS } from "../../text/limits.js";

export interface SpanEvent {
  name: string;
  attributes: Fields;
}

/** An OpenTelemetry span, whichever exporter wrote it. */
export interface Span {
  traceId: string;
  id: string | undefined;
  parentId: string | undefined;
  name: string;
  /** In milliseconds. */
  start: number;
  end: number;
  attributes: Fields;
  resource: Fields;
  events: SpanEvent[];
  error: string | undefined;
}

/** The first of these attributes that the span, or an event that carries its details, has. */
export function attribute({ attributes, events }: Span, ...names: string[]): unknown {
  const details = events.filter(({ name }) => name.endsWith("operation.details"));
  for (const name of names) {
    const value =
      valueAt(attributes, name) ?? details.find((event) => name in event.attributes)?.attributes[name];
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

type Entry = [path: string[], value: unknown];

/** Rebuilds what was flattened into keys such as `llm.input_messages.0.message.role`. */
export function unflattened(attributes: Fields, prefix: string): unknown {
  const entries = Object.entries(attributes)
    .filter(([key]) => key.startsWith(`${prefix}.`))
    .map(([key, value]): Entry => [key.slice(prefix.length + 1).split(".", LIMITS.nesting), value]);
  return entries.length === 0 ? valueAt(attributes, prefix) : built(entries);
}

function built(entries: Entry[]): unknown {
  const groups = new Map<string, Entry[]>();
  for (const [[key, ...rest], value] of entries) {
    if (key === undefined) return value;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push([rest, value]);
  }
  const fields = [...groups].map(([key, inner]) => [key, built(inner)] as const);
  if (!fields.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(fields);
  return fields.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value);
}
