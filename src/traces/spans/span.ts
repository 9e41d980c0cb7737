import { type Fields, valueAt } from "../../text/json.js";
import { groupBy } from "../../text/keys.js";
import { LIMITS } from "../../text/limits.js";

export interface SpanEvent {
  name: string;
  attributes: Fields;
}

/** One timed piece of a run, whichever exporter wrote it. Its attributes follow OpenTelemetry's conventions. */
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
  const leaf = entries.find(([path]) => path.length === 0);
  if (leaf) return leaf[1];
  const fields = [...groupBy(entries, ([[key]]) => key as string)].map(
    ([key, inner]) => [key, built(inner.map(([path, value]) => [path.slice(1), value]))] as const,
  );
  if (!fields.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(fields);
  return fields.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value);
}
