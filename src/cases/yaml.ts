import { type Document, isPair, isScalar, visit } from "yaml";
import type { Case } from "../domain/case.js";
import { listIn } from "../io/table-json.js";
import { parseYaml } from "../io/yaml.js";
import { LIMITS } from "../text/limits.js";
import { caseFrom } from "./record.js";

const TEXT_KEYS = /^(id|case_id|scenario|contains|answer|forbidden_text|turns)$/i;
const DATA_KEYS = /^(args|input|metadata)$/i;

export function yamlCases(text: string, file: string): Case[] {
  const { document, locate } = parseYaml(text, file);
  keepAsWritten(document);
  const value: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
  if (value === null) return [];
  const items = listIn(value, ["cases"]);
  if (items === undefined) return [caseFrom(value, locate)];
  const outer = items === value ? [] : ["cases"];
  return items.map((item, index) => caseFrom(item, (path) => locate([...outer, index, ...path])));
}

/** YAML reads `007` as 7 and `1.10` as 1.1. Ids and required text keep their spelling, as does a leading zero. */
function keepAsWritten(document: Document): void {
  visit(document, {
    Scalar(role, node, path): void {
      if (role === "key" || node.value === null || typeof node.value === "string" || !node.source) return;
      const keys = path.filter(isPair).map(({ key }) => (isScalar(key) ? String(key.value) : ""));
      const isText = TEXT_KEYS.test(keys.at(-1) ?? "") && !keys.some((key) => DATA_KEYS.test(key));
      if (isText || /^0\d/.test(node.source)) node.value = node.source;
    },
  });
}
