import { asFields, type Fields, isFields } from "../../text/json.js";
import type { TraceFormat } from "../format.js";
import { statedOn } from "../spans/exported.js";
import type { Span } from "../spans/span.js";
import { readSpan } from "./opentelemetry.js";

const TRACE_ID = "context.trace_id";

/** Phoenix's table of spans, as pandas writes it: one row, or all of it by column. Its API gives ordinary spans. */
export const phoenix: TraceFormat = {
  recognises: (value) => asFields(value)[TRACE_ID] !== undefined,
  read(value, sink) {
    const table = asFields(value);
    const ids = table[TRACE_ID];
    if (!isFields(ids)) return sink.spans([fromRow(table)], statedOn(table));
    const rowAt = (index: string): Fields => ({
      "context.span_id": index,
      ...Object.fromEntries(Object.entries(table).map(([column, cells]) => [column, asFields(cells)[index]])),
    });
    sink.spans(Object.keys(ids).map(rowAt).map(fromRow), {});
  },
};

function fromRow(row: Fields): Span {
  // A table has every column in every row, so an empty cell is an attribute that the span lacks.
  const attributes = Object.entries(row).flatMap(([column, cell]) =>
    column.startsWith("attributes.") && cell !== null ? [[column.slice("attributes.".length), cell]] : [],
  );
  const context = { trace_id: row[TRACE_ID], span_id: row["context.span_id"] };
  return readSpan(
    { ...row, context, attributes: { ...asFields(row.attributes), ...Object.fromEntries(attributes) } },
    row,
  );
}
