import { relative } from "node:path";
import { type Document, isMap, isPair, isScalar, visit } from "yaml";
import type { Case } from "../domain/case.js";
import { findFiles } from "../io/globs.js";
import { readText } from "../io/read.js";
import { endingOf, refuseWorkbook } from "../io/table.js";
import { fieldsOf, listIn, parseRecords, refuseRepeatedKey } from "../io/table-json.js";
import { exactYaml, parseYaml } from "../io/yaml.js";
import { describePlace, InputError } from "../text/errors.js";
import { asFields, unpacked } from "../text/json.js";
import { firstSpellings } from "../text/keys.js";
import { csvCases } from "./csv.js";
import { caseFrom, isForeignExpectation } from "./record.js";

/** The regression set, in the order of its files. It has at least one case, and no id twice. */
export async function readCases(patterns: string[], dir: string): Promise<Case[]> {
  const files = await findFiles(patterns, dir, "cases");
  const sets: Case[][] = [];
  for (const file of files) {
    refuseWorkbook(file);
    sets.push(casesIn(await readText(file), file));
  }
  if (sets.every((cases) => cases.length === 0)) {
    const fix = 'Add one, such as {"id": "first", "input": "Hello"}.';
    throw new InputError("There are no cases.", fix, { file: files[0] ?? dir });
  }
  return asOneSet(sets.flat(), dir);
}

/** The cases in one file's text, which may be none. The ending of `file` tells the format. */
export async function parseCases(text: string, file: string): Promise<Case[]> {
  return asOneSet(casesIn(text.replace(/^\uFEFF/, ""), file), file);
}

function casesIn(text: string, file: string): Case[] {
  if (text.trim() === "") return [];
  switch (endingOf(file)) {
    case "jsonl":
    case "ndjson":
    case "json": {
      const cases = parseRecords(text, file, ["cases"]).map((item) => {
        refuseRepeatedKey(item);
        return caseFrom(fieldsOf(item), () => item.place);
      });
      return text.includes('"cases"') ? withUnreadBeside(cases, unpacked(text)) : cases;
    }
    case "yaml":
    case "yml":
      return yamlCases(text, file);
    case "csv":
    case "tsv":
      return csvCases(text, file);
    default: {
      const fix = "End its name in .jsonl, .json, .yaml, .csv or .tsv.";
      throw new InputError("The file's ending does not tell the format of its cases.", fix, { file });
    }
  }
}

/** Refuses an id that is used twice, and gives each scenario one spelling. */
function asOneSet(cases: Case[], dir: string): Case[] {
  const spelled = firstSpellings();
  const seen = new Map<string, Case>();
  for (const testCase of cases) {
    const { id, place } = testCase;
    const first = seen.get(id)?.place;
    if (first) {
      const where =
        first.file === place.file && first.line !== undefined
          ? `on line ${first.line}`
          : `in ${describePlace({ ...first, file: relative(dir, first.file) || "this file" })}`;
      throw new InputError(
        `The id ${JSON.stringify(id)} is already used ${where}.`,
        "Give each case its own id.",
        place,
      );
    }
    seen.set(id, testCase);
    if (testCase.scenario !== undefined) testCase.scenario = spelled(testCase.scenario);
  }
  return cases;
}

const TEXT_KEYS = /^(id|case_id|scenario|contains|answer|forbidden_text|turns|opening)$/i;
const DATA_KEYS = /^(args|input|metadata)$/i;

function yamlCases(text: string, file: string): Case[] {
  const { document, locate } = parseYaml(text, file);
  keepAsWritten(document);
  const value = exactYaml(document);
  if (value === null) return [];
  const items = listIn(value, ["cases"]);
  if (items === undefined) return [caseFrom(value, locate)];
  const outer = items === value ? [] : ["cases"];
  const cases = items.map((item, index) => caseFrom(item, (path) => locate([...outer, index, ...path])));
  return withUnreadBeside(cases, value, /[:-] +\*\w/.test(text));
}

/** Expectations beside a file's list of `cases`, such as promptfoo's `defaultTest`, are meant for each of them. */
function withUnreadBeside(cases: Case[], whole: unknown, hasAliases = false): Case[] {
  const beside = Array.isArray(asFields(whole).cases) ? Object.entries(asFields(whole)) : [];
  // YAML's aliases can bring such defaults into the cases, where they are read.
  const holdsDefaults = ([, value]: [string, unknown]): boolean => !hasAliases && "expect" in asFields(value);
  const keys = beside.filter((each) => isForeignExpectation(each) || holdsDefaults(each)).map(([key]) => key);
  return keys.length === 0
    ? cases
    : cases.map((each) => ({ ...each, unread: [...(each.unread ?? []), ...keys] }));
}

/** YAML reads `007` as 7 and `1.10` as 1.1. Ids and required text keep their spelling, as does a leading zero. */
function keepAsWritten(document: Document): void {
  visit(document, {
    Scalar(role, node, path): void {
      if (role === "key" || node.value === null || typeof node.value === "string" || !node.source) return;
      const keys = path.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ""));
      const holder = path.at(-2);
      const isInTurn = isMap(holder) && holder.has("say") && (holder.has("when") || holder.has("expect"));
      const isInner = (key: string): boolean =>
        /^(word|any|pattern)$/.test(key) || (isInTurn && /^(when|say)$/.test(key));
      const isText =
        TEXT_KEYS.test(keys.findLast((key) => !isInner(key)) ?? "") &&
        !keys.some((key, at) => DATA_KEYS.test(key) || (key === "state" && keys[at - 1] === "expect"));
      if (isText || /^0\d/.test(node.source)) node.value = node.source;
    },
  });
}
