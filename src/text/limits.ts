const MB = 1024 * 1024;

/** Input past one of these is refused. Each is far above what real agents produce. */
export const LIMITS = {
  /** One trace, which is one line of a JSONL file or all that an agent prints. */
  traceBytes: 32 * MB,
  /** A file that is read whole: a config, a rubric, tools, or cases, traces and tables that are not JSONL. */
  fileBytes: 256 * MB,
  modelReplyBytes: 2 * MB,
  /** Arrays and objects inside one another. */
  nesting: 200,
  yamlAliases: 1000,
} as const;

export function describeBytes(bytes: number): string {
  return `${bytes / MB} MB`;
}

/** Whether a parsed value nests deeper than the limit, past which recursive code would overflow the stack. */
export function nestsTooDeep(value: unknown): boolean {
  return exceeds(value, LIMITS.nesting, Number.POSITIVE_INFINITY);
}

/** Whether a parsed value nests too deep or has a number that parsing may have rounded. One walk looks for both. */
export function isTooDeepOrLarge(value: unknown): boolean {
  return exceeds(value, LIMITS.nesting, Number.MAX_SAFE_INTEGER);
}

function exceeds(value: unknown, room: number, largest: number): boolean {
  if (typeof value === "number") return Math.abs(value) > largest;
  if (typeof value !== "object" || value === null) return false;
  if (room === 0) return true;
  // Every trace passes here. These loops allocate nothing, unlike `some` or `Object.values`.
  if (Array.isArray(value)) {
    for (const item of value) if (exceeds(item, room - 1, largest)) return true;
    return false;
  }
  for (const key in value) {
    const inner = (value as Record<string, unknown>)[key];
    if (typeof inner !== "string" && exceeds(inner, room - 1, largest)) return true;
  }
  return false;
}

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
