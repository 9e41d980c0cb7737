import { RE2JS } from "re2js";
import { type PromoteConfig, REDACTION_KINDS, type RedactionKind } from "../../config/review.js";
import { snakeCase } from "../../io/table-cells.js";
import { isFields, unpacked } from "../../text/json.js";
import { KINDS } from "./stand-ins.js";

const REDACTED = "[redacted]";

/** A shorter value of a field, such as "no", would be found all over a trace. */
const SHORTEST_ECHO = 3;

/** A copy of JSON data without what is to be redacted. Texts that hold JSON stay valid JSON. */
export type Redact = <T>(value: T) => T;

/**
 * Gives a function that redacts one trace, whose `data` is searched for the named fields' values. Within the
 * trace a datum keeps one stand-in, so that a call still agrees with what the user said.
 */
export function redactorFor(config: PromoteConfig["redact"]): (data: unknown) => Redact {
  const fields = new Set(config.fields.map(snakeCase));
  const isNamed = (key: string): boolean => fields.size > 0 && fields.has(snakeCase(key));
  const own = config.patterns.map(({ pattern, with: text }) => replacer(pattern, text));
  const kinds = REDACTION_KINDS.filter((kind) => config.kinds.includes(kind));
  return (data) => {
    const steps = [...own, ...echoes(namedValues(data, isNamed, false)), ...kinds.map(standingIn)];
    const inText = (text: string): string => steps.reduce((sofar, step) => step(sofar), text);
    return <T>(value: T): T => redacted(value, inText, isNamed) as T;
  };
}

type Rewrite = (text: string) => string;

function replacer(source: string, replacement: string): Rewrite {
  const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
  return (text) => pattern.matcher(text).replaceAll((found: string) => (found === "" ? "" : replacement));
}

function standingIn(kind: RedactionKind): Rewrite {
  const { pattern, identity, standIn } = KINDS[kind];
  const numbers = new Map<string, number>();
  return (text) =>
    text.replace(pattern, (found) => {
      const datum = identity(found);
      if (datum === undefined) return found;
      if (!numbers.has(datum)) numbers.set(datum, numbers.size + 1);
      return standIn(found, numbers.get(datum) as number);
    });
}

function namedValues(value: unknown, isNamed: (key: string) => boolean, inside: boolean): string[] {
  const inner = unpacked(value);
  if (typeof inner === "string" || typeof inner === "number") return inside ? [String(inner).trim()] : [];
  if (typeof inner !== "object" || inner === null) return [];
  return Object.entries(inner).flatMap(([key, each]) => namedValues(each, isNamed, inside || isNamed(key)));
}

/** A name that a tool returned is usually in the conversation too. */
function echoes(values: string[]): Rewrite[] {
  const long = [...new Set(values)].filter(({ length }) => length >= SHORTEST_ECHO);
  if (long.length === 0) return [];
  const literals = long
    .sort((a, b) => b.length - a.length)
    .map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<![a-z\\d])(?:${literals.join("|")})(?![a-z\\d])`, "gi");
  return [(text) => text.replace(pattern, REDACTED)];
}

function redacted(value: unknown, inText: Rewrite, isNamed: (key: string) => boolean): unknown {
  const again = (inner: unknown): unknown => redacted(inner, inText, isNamed);
  if (Array.isArray(value)) return value.map(again);
  if (isFields(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [inText(key), isNamed(key) ? REDACTED : again(inner)]),
    );
  }
  if (typeof value === "number") return inText(String(value)) === String(value) ? value : REDACTED;
  if (typeof value !== "string") return value;
  const parsed = unpacked(value);
  if (typeof parsed === "string") return inText(value);
  const written = JSON.stringify(again(parsed));
  // Parsing rounds a long number, so a text in which nothing was found is searched once more as it stands.
  return written === JSON.stringify(parsed) ? inText(value) : written;
}
