import { readText } from "../../../io/read.js";
import { endingOf, refuseWorkbook } from "../../../io/table.js";
import { parseCsv } from "../../../io/table-csv.js";
import { parseJsonValues } from "../../../io/table-json.js";
import { exactYaml, parseYaml } from "../../../io/yaml.js";
import { InputError } from "../../../text/errors.js";

/** The data in a file of another tool. A table is a list of its rows, under their headings as they are written. */
export async function readData(file: string): Promise<unknown> {
  refuseWorkbook(file);
  const text = await readText(file);
  const ending = endingOf(file);
  if (ending === "csv" || ending === "tsv") {
    // A heading that only these tools have finds the header below a title.
    const required = /__expected\d*|\bexpected_out(?:put|come)\b/i.exec(text)?.slice(0, 1) ?? [];
    return parseCsv(text, file, { required, keepsHeadings: true }).rows.map(({ values }) => values);
  }
  if (ending === "yaml" || ending === "yml") return exactYaml(parseYaml(text, file).document);
  if (!isDataFile(file)) {
    throw new InputError(
      "The file's ending does not tell its format.",
      "End its name in .yaml, .json, .jsonl or .csv.",
      { file },
    );
  }
  const values = parseJsonValues(text, file).map(({ value }) => value);
  return values.length === 1 ? values[0] : values;
}

export function isDataFile(file: string): boolean {
  return /^(ya?ml|jsonl?|ndjson|[ct]sv)$/.test(endingOf(file));
}

export function isTableFile(file: string): boolean {
  return /^[ct]sv$/.test(endingOf(file));
}
