import { LIMITS } from "../limits.js";

/** A text shorter than this is parsed in little memory however it nests, and its value is checked instead. */
const LONG = 1024 * 1024;

/** Whether a long JSON text nests past the limit. Parsing it to find out could take gigabytes. */
export function isLongAndTooDeep(json: string): boolean {
  if (json.length < LONG) return false;
  let level = 0;
  for (let index = 0; index < json.length && level <= LIMITS.nesting; index++) {
    const mark = json[index];
    if (mark === '"') index = endOfString(json, index) - 1;
    else if (mark === "[" || mark === "{") level++;
    else if (mark === "]" || mark === "}") level--;
  }
  return level > LIMITS.nesting;
}

/** The index just after the JSON string that opens at `opening`. */
export function endOfString(json: string, opening: number): number {
  let index = opening + 1;
  while (index < json.length && json[index] !== '"') index += json[index] === "\\" ? 2 : 1;
  return index + 1;
}
