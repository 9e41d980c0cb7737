import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type YAMLError,
} from "yaml";
import type { Place } from "../domain/case.js";
import { InputError, messageOf } from "../text/errors.js";
import { isTooDeepOrLarge, LIMITS, nestsTooDeep } from "../text/limits.js";
import { isLongInteger, rememberDigits } from "../text/long-integers.js";
import { tooDeep } from "./read.js";
import type { Locate } from "./validate.js";

export interface YamlFile {
  value: unknown;
  document: Document;
  locate: Locate;
}

export function parseYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: "error",
  });
  const placeAt = (offset = 0): Place => ({ file, line: lineCounter.linePos(offset).line });
  const [fault] = document.errors;
  if (fault) throw explain(fault, placeAt(fault.pos[0]));
  visit(document, {
    Pair(_at, { key }) {
      if (!isCollection(key)) return;
      const fix = 'Put quotes around a text that starts with {, such as "{{name}}".';
      throw new InputError("A list or a map stands where a key should.", fix, placeAt(key.range?.[0]));
    },
  });
  const locate: Locate = (path) => placeAt(findOffset(document.contents, path));
  return { value: plainValue(document, file), document, locate };
}

function explain({ code, message }: YAMLError, place: Place): InputError {
  if (code === "RESOURCE_EXHAUSTION") return tooDeep(place);
  if (code === "MULTIPLE_DOCS") {
    const fix = "Remove the `---` between them. In a list, start each item with `- `.";
    return new InputError("The file holds several YAML documents.", fix, place);
  }
  const fix = "Fix the YAML: indent with spaces, and quote a value that starts with * or holds a colon.";
  return new InputError(`This is not valid YAML: ${message}.`, fix, place);
}

function plainValue(document: Document, file: string): unknown {
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    const [problem, fix] = messageOf(error).startsWith("Excessive alias")
      ? [`The YAML has over ${LIMITS.yamlAliases} aliases.`, "Write some out, or split the file."]
      : [`The YAML cannot be read: ${messageOf(error)}.`, "Quote a value that starts with *."];
    throw new InputError(problem, fix, { file });
  }
  if (nestsTooDeep(value)) throw tooDeep({ file });
  return value;
}

/** The value of a document that `parseYaml` gave, with the digits of its long integers remembered. It edits the document. */
export function exactYaml(document: Document): unknown {
  const read = (): unknown => document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  const value = read();
  if (!isTooDeepOrLarge(value)) return value;
  visit(document, {
    Scalar(role, node): void {
      if (role !== "key" && typeof node.value === "number" && isLongInteger(node.source ?? ""))
        node.value = node.source;
    },
  });
  rememberDigits(value, read());
  return value;
}

/** Where the last key of `path` that the document has begins. */
function findOffset(node: unknown, [key, ...rest]: readonly PropertyKey[]): number | undefined {
  if (key === undefined) return undefined;
  if (isSeq(node)) {
    const item = node.items[Number(key)];
    return findOffset(item, rest) ?? (isNode(item) ? item.range?.[0] : undefined);
  }
  if (!isMap(node)) return undefined;
  const pair = node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(key));
  return pair && isScalar(pair.key) ? (findOffset(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}
