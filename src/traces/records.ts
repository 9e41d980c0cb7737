import type { Place } from "../domain/case.js";
import type { JsonRecord } from "../io/read.js";
import { listIn, listItems } from "../io/table-json.js";
import { InputError } from "../text/errors.js";
import { asFields, asList, describeShape, type Fields, isFields } from "../text/json.js";
import { quoted } from "../text/phrases.js";
import type { TraceFormat } from "./format.js";
import { adkSession } from "./formats/adk.js";
import { conversation, emptyRun } from "./formats/conversation.js";
import { inspectLog } from "./formats/inspect.js";
import { jaeger } from "./formats/jaeger.js";
import { langfuse } from "./formats/langfuse.js";
import { langSmith } from "./formats/langsmith.js";
import { mlflow } from "./formats/mlflow.js";
import { openTelemetry } from "./formats/opentelemetry.js";
import { phoenix } from "./formats/phoenix.js";
import { promptfoo } from "./formats/promptfoo.js";
import { sweAgent } from "./formats/swe-agent.js";
import { isMessage } from "./messages/read.js";

/** Other tools' exports. A list of their records is never one record. */
const EXPORTS: TraceFormat[] = [
  langfuse,
  langSmith,
  mlflow,
  jaeger,
  phoenix,
  inspectLog,
  promptfoo,
  sweAgent,
];

/** The first format that recognises a record reads it, so the most general one comes last. */
const FORMATS: TraceFormat[] = [...EXPORTS, adkSession, openTelemetry, conversation];

/** The keys under which a file may hold its list of records. */
const WRAPPERS = ["traces", "runs", "results", "data", "items"];

/** Visits a record, or each one that it lists. `outer` holds the objects around a listed one, the nearest first. */
export function eachRecord(
  record: JsonRecord,
  path: string | undefined,
  visit: (format: TraceFormat, record: JsonRecord, outer: Fields[]) => void,
  outer: Fields[] = [],
): void {
  const { value, place } = record;
  const under = path === undefined ? undefined : recordsUnder(record, path);
  const format = under ? undefined : formatOf(value);
  if (format) {
    visit(format, record, outer);
    return;
  }
  if (!under && listIn(value, WRAPPERS) === undefined) {
    if (!emptyRun.recognises(value) || pathOfRecords(value) !== undefined)
      throw notATrace(value, place, path);
    visit(emptyRun, record, outer);
    return;
  }
  if (!under && isFields(value)) refuseSecondList(value, place);
  const around = isFields(value) ? [value, ...outer] : outer;
  for (const item of under ?? listItems(record, WRAPPERS))
    eachRecord(item, under ? undefined : path, visit, around);
}

/** A second list may hold the runs that failed, or those of another agent. Only the user can tell. */
function refuseSecondList(value: Fields, place: Place): void {
  const read = listIn(value, WRAPPERS);
  const other = Object.keys(value).find((key) => value[key] !== read && startsWithRecord(value[key]));
  if (other === undefined) return;
  const fix = "Put all records in one list, or name the one to read in agent.records.";
  throw new InputError(`There is a second list of records, under ${quoted(other)}.`, fix, place);
}

function startsWithRecord(list: unknown): boolean {
  const [first] = asList(list);
  return isFields(first) && !isMessage(first) && formatOf(first) !== undefined;
}

function formatOf(value: unknown): TraceFormat | undefined {
  if (Array.isArray(value) && isExport(value[0])) return undefined;
  // Most records are a list of messages. Of the other formats, only Inspect's samples have one too.
  if (isFields(value) && Array.isArray(value.messages) && value.epoch === undefined) return conversation;
  return FORMATS.find((each) => each.recognises(value));
}

function isExport(value: unknown): boolean {
  return EXPORTS.some((format) => format.recognises(value));
}

/** The records under a dotted path, which may pass through lists. Undefined if the value has no such key. */
function recordsUnder(record: JsonRecord, path: string): JsonRecord[] | undefined {
  const [key = "", ...rest] = path.split(".");
  const { value, place } = record;
  if (!isFields(value) || !Object.hasOwn(value, key)) return undefined;
  const items = Array.isArray(value[key]) ? listItems(record, [key]) : [{ ...record, value: value[key] }];
  if (rest.length === 0) return items;
  return items.flatMap((item) => {
    const inner = recordsUnder(
      Array.isArray(value[key]) ? item : { ...item, text: "", place: { file: place.file } },
      rest.join("."),
    );
    if (inner === undefined) throw notATrace(item.value, item.place, rest.join("."));
    return inner;
  });
}

/** Whether an agent's reply is meant as a trace. Any other JSON is the answer itself. */
export function isTraceLike(value: unknown): boolean {
  if (isExport(listIn(value, WRAPPERS)?.[0])) return true;
  return FORMATS.some((format) => (format.recognisesReply ?? format.recognises)(value));
}

/** The path of the first list of records in a value, at most two keys down. */
function pathOfRecords(value: unknown, depth = 2): string | undefined {
  for (const [key, inner] of Object.entries(asFields(value))) {
    const [first] = asList(inner);
    if (startsWithRecord(inner)) return key;
    const further = depth > 1 ? pathOfRecords(first ?? inner, depth - 1) : undefined;
    if (further !== undefined) return `${key}.${further}`;
  }
  return undefined;
}

function notATrace(value: unknown, place: Place, path: string | undefined): InputError {
  const found = pathOfRecords(value);
  const usual = 'Give each trace "messages" or "output". docs/traces.md lists the other formats.';
  const unset = path === undefined ? usual : `It has no ${quoted(path)}, which agent.records names. ${usual}`;
  const fix =
    found === undefined ? unset : `If its records are under ${quoted(found)}, set agent.records to that.`;
  return new InputError(`This is not a trace in a known format: found ${describeShape(value)}.`, fix, place);
}
