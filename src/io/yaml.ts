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
} from "yaml";
import { InputError, messageOf } from "../text/errors.js";
import { LIMITS, nestsTooDeep } from "../text/limits.js";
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
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const [fault] = document.errors;
  if (fault?.code === "MULTIPLE_DOCS") {
    const fix = "Remove the `---` between them. In a list, start each item with `- `.";
    throw new InputError("The file holds several YAML documents.", fix, {
      file,
      line: lineAt(fault.pos[0]),
    });
  }
  if (fault?.code === "RESOURCE_EXHAUSTION") throw tooDeep({ file, line: lineAt(fault.pos[0]) });
  if (fault) {
    const fix = "Mend the YAML: indent with spaces, and quote a value that starts with * or holds a colon.";
    const place = { file, line: lineAt(fault.pos[0]) };
    throw new InputError(`This is not valid YAML: ${fault.message}.`, fix, place);
  }
  visit(document, {
    Pair(_at, { key }) {
      if (!isCollection(key)) return;
      const fix = 'Put quotes around a text that starts with {, such as "{{name}}".';
      throw new InputError("A list or a map stands where a key should.", fix, {
        file,
        line: lineAt(key.range?.[0] ?? 0),
      });
    },
  });
  const locate: Locate = (path) => ({ file, line: lineAt(findOffset(document.contents, path) ?? 0) });
  return { value: plainValue(document, file), document, locate };
}

function plainValue(document: Document, file: string): unknown {
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch (error) {
    if (messageOf(error).startsWith("Excessive alias")) {
      throw new InputError(
        `The YAML has over ${LIMITS.yamlAliases} aliases.`,
        "Write some out, or split the file.",
        { file },
      );
    }
    throw new InputError(
      `The YAML cannot be read: ${messageOf(error)}.`,
      "Quote a value that starts with *.",
      { file },
    );
  }
  if (nestsTooDeep(value)) throw tooDeep({ file });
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
