import { isFields, unpacked } from "../../text/json.js";

/** The text that a JSON string spells. Any other value comes back as it is. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith('"')) return value;
  const wrapped = unpacked(`[${value}]`);
  return Array.isArray(wrapped) && wrapped.length === 1 ? wrapped[0] : value;
}

/** The data or text that a value holds as JSON, which exporters may have written as a JSON string again. */
export function decoded(value: unknown): unknown {
  return unpacked(unquoted(value));
}

const PYTHON_TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|\b(?:True|False|None)\b/g;
const PYTHON_WORDS: Record<string, string> = { True: "true", False: "false", None: "null" };

/** The object that Python printed as `{'city': 'Oslo'}`, which LangChain records in place of JSON. */
export function fromPython(value: unknown): unknown {
  if (typeof value !== "string" || !value.startsWith("{'") || value.length > 100_000) return value;
  const escaped = (mark: string): string => (mark === "\\'" ? "'" : mark === '"' ? '\\"' : mark);
  const json = value.replace(
    PYTHON_TOKEN,
    (token) => PYTHON_WORDS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/g, escaped)}"`,
  );
  const parsed = unpacked(json);
  return isFields(parsed) ? parsed : value;
}
