import type { Case } from "../domain/case.js";
import { cellBoolean, type Row } from "../io/table-cells.js";
import { parseCsv } from "../io/table-csv.js";
import { InputError } from "../text/errors.js";
import { asFields, type Fields, isFields, unpacked } from "../text/json.js";
import { keepDigits } from "../text/long-integers.js";
import { list, nearest } from "../text/phrases.js";
import { EXPECT_KEYS } from "./expectation.js";
import { caseFrom, EVERYDAY_KEYS } from "./record.js";

const EXPECT_PREFIX = /^expect(ed)?_/;

/** Any other text in braces or brackets is a fact as it stands, such as a piece of an answer in JSON. */
const FACT = /^\{\s*["'“]?(word|any|pattern)["'”]?\s*:/;
const LIST_OF_FACTS = new RegExp(String.raw`^\[\s*(["'“\d\]]|${FACT.source.slice(1)})`);

const TURN_AS_JSON = /^\{\s*["'“]?(when|say|expect|goal|persona|opening)["'”]?\s*:/;
const LIST_OF_TURNS = new RegExp(String.raw`^\[\s*(["'“\d\]]|${TURN_AS_JSON.source.slice(1)})`);

export function csvCases(text: string, file: string): Case[] {
  const { rows, columns } = parseCsv(text, file, { required: ["id"], aliases: new Map([["case_id", "id"]]) });
  if (rows.length > 0 && !["input", "turns", "turns_goal"].some((name) => columns.includes(name))) {
    throw new InputError(
      `There is no column "input": found ${list(columns, 10)}.`,
      'Name the column that holds the request "input".',
      { file },
    );
  }
  return rows.map((row) => {
    const testCase = caseFrom(fieldsIn(row), () => row.place);
    // Reading a heading drops the underscores that promptfoo's start with, and the user knows it by them.
    if (testCase.unread) testCase.unread = testCase.unread.map((key) => key.replace(/^expected\d+$/, "__$&"));
    return testCase;
  });
}

/** Folds a row's columns into the object that the other formats hold. An empty cell is a key left out. */
function fieldsIn(row: Row): Fields {
  const fields: Fields = {};
  const expect: Fields = {};
  const quarantine: Fields = {};
  const user: Fields = {};
  for (const column of Object.keys(row.values)) {
    const text = String(row.values[column]).trim();
    if (text === "") continue;
    const key = expectKey(column, row);
    if (key !== undefined) expect[key] = expectedValue(key, text, row);
    else if (/^quarantine_(reason|until)$/.test(column)) quarantine[column.replace("quarantine_", "")] = text;
    else if (/^turns_(goal|persona|opening)$/.test(column)) user[column.replace("turns_", "")] = text;
    else fields[column] = cellValue(column, text, row);
  }
  if (Object.keys(expect).length > 0) {
    fields.expect = keepDigits({ ...(fields.expect as Fields), ...expect }, asFields(fields.expect));
  }
  if (Object.keys(quarantine).length > 0) fields.quarantine = quarantine;
  if (Object.keys(user).length === 0) return fields;
  if (fields.turns === undefined) return { ...fields, turns: user };
  throw new InputError(
    'The case has both "turns" and a goal or persona.',
    "Empty one of those cells.",
    row.place,
  );
}

function expectKey(column: string, { place }: Row): string | undefined {
  const key = column.replace(EXPECT_PREFIX, "");
  if (EXPECT_KEYS.includes(key) && !EVERYDAY_KEYS.includes(column)) return key;
  if (key === column && column !== "expected") return undefined;
  const guess = key === column ? undefined : nearest(key.replace(/^tool(s|_calls)?$/, "calls"), EXPECT_KEYS);
  const meant = guess
    ? `"expect_${guess}"`
    : '"expect_contains" (required text) or "expect_answer" (a reference)';
  throw new InputError(`Unknown column "${column}".`, `Did you mean ${meant}? If not, rename it.`, place);
}

function cellValue(key: string, text: string, row: Row): unknown {
  switch (key) {
    case "must_pass":
      return cellBoolean(row, key);
    case "expect":
    case "quarantine":
      return jsonCell(key, text, row);
    case "metadata":
      return unpacked(text);
    case "turns":
      if (LIST_OF_TURNS.test(text) || /^\{\s*"(goal|persona|opening)"/.test(text))
        return jsonCell(key, text, row);
      return lines(text).map((line) => (TURN_AS_JSON.test(line) ? jsonCell(key, line, row) : line));
    default:
      return text;
  }
}

function expectedValue(key: string, text: string, row: Row): unknown {
  switch (key) {
    case "state":
    case "state_rules":
      return jsonCell(key, text, row);
    case "criteria":
      return /^\[\s*["'“\]]/.test(text) ? jsonCell(key, text, row) : lines(text);
    case "calls":
      return /^[[{]/.test(text) ? [jsonCell(key, text, row)].flat() : toolNames(key, text, row);
    case "forbidden_tools":
      return text.startsWith("[") ? jsonCell(key, text, row) : toolNames(key, text, row);
    case "contains":
    case "forbidden_text":
      if (LIST_OF_FACTS.test(text)) return jsonCell(key, text, row);
      return lines(text).map((line) => (FACT.test(line) ? jsonCell(key, line, row) : line));
    default:
      return text;
  }
}

function lines(text: string): string[] {
  return text.split(/\s*\n\s*/);
}

function jsonCell(key: string, text: string, { place }: Row): unknown {
  const value = unpacked(text);
  if (isFields(value) || (Array.isArray(value) && key !== "expect")) return value;
  const fix = 'Write it with straight double quotes, such as {"contains": ["1250"]} or ["a", "b"].';
  throw new InputError(`The cell for "${key}" is not the JSON that it needs.`, fix, place);
}

function toolNames(key: string, text: string, { place }: Row): string[] {
  const names = text.split(/[,;|\n]/).map((name) => name.trim());
  if (names.every((name) => !/[\s(){}]/.test(name))) return names.filter((name) => name !== "");
  const fix =
    'Write names with commas between them, or JSON such as [{"name": "refund", "args": {"order": 7}}].';
  throw new InputError(`The cell for "${key}" holds neither tools' names nor JSON.`, fix, place);
}
