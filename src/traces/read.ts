import { InputError, type Place } from "../errors.js";
import { itemsOf, type JsonRecord, listIn } from "../io/table-json.js";
import { holdsConversation } from "./exchange.js";
import { isMessage } from "./messages.js";
import { notATrace, recordBody, type TraceBody } from "./record.js";
import { type Fields, isFields, valueAt } from "./shape.js";

/** A trace as a file or an agent gave it, before it has a case and a trial. */
export interface FoundTrace {
  body: TraceBody;
  /** Looks up a field by its dotted path. */
  field: (path: string) => unknown;
  /** The JSON that it was read from, where that is known. */
  text: string;
  place: Place;
}

const WRAPPERS = ["traces", "runs", "results", "data"];

/** Reads the JSON values of one file, or of one reply of an agent, into traces. */
export class TraceReader {
  read(record: JsonRecord): FoundTrace[] {
    try {
      return this.readValue(record);
    } catch (error) {
      throw placed(error, record.place);
    }
  }

  end(): FoundTrace[] {
    return [];
  }

  private readValue(record: JsonRecord): FoundTrace[] {
    const { value, text, place } = record;
    const fields: unknown = Array.isArray(value) && value.some(isMessage) ? { messages: value } : value;
    const body = isFields(fields) ? recordBody(fields) : undefined;
    if (body) return [{ body, field: (path) => valueAt(fields as Fields, path), text, place }];
    if (listIn(value, WRAPPERS) === undefined) throw notATrace(value);
    return itemsOf(record, WRAPPERS).flatMap((item) => this.read(item));
  }
}

/** Readers of a format know nothing of files, so their errors get their place here. */
export function placed(error: unknown, place: Place): unknown {
  return error instanceof InputError && !error.place
    ? new InputError(error.problem, error.mend, place)
    : error;
}

/** Whether an agent's reply is meant as a trace. Any other JSON is the answer itself. */
export function isTraceLike(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isMessage);
  return isFields(value) && (value.crash !== undefined || holdsConversation(value));
}
