import { fingerprint } from "../../text/fingerprint.js";
import { cut, tail } from "../../text/safe.js";

const VALUE_LENGTH = 120;
const LEAD_LENGTH = 30;

/** How a value changed, as the predicate of a sentence. A value that is not set is undefined. */
export function describeEdit(before: unknown, after: unknown): string {
  if (before === undefined) return `is set to ${shown(after)}`;
  if (after === undefined) return `is removed; it was ${shown(before)}`;
  return describeList(before, after) ?? `goes from ${shown(before, after)} to ${shown(after, before)}`;
}

/** Only the items that differ, which would be lost in a long list that is cut short. */
function describeList(before: unknown, after: unknown): string | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  const without = (all: unknown[], others: unknown[]): unknown[] => {
    const known = new Set(others.map((other) => fingerprint(other)));
    return all.filter((item) => !known.has(fingerprint(item)));
  };
  const [lost, gained] = [without(before, after), without(after, before)];
  const said = [
    ...(lost.length > 0 ? [`loses ${shown(lost, gained)}`] : []),
    ...(gained.length > 0 ? [`gains ${shown(gained, lost)}`] : []),
  ];
  return said.join(" and ") || undefined;
}

/** Where a long value would be cut before it parts from `other`, its start is cut instead. */
function shown(value: unknown, other: unknown = null): string {
  const [text, rival] = [asJson(value), asJson(other)];
  let same = 0;
  while (same < text.length && text[same] === rival[same]) same++;
  const late = same > VALUE_LENGTH - LEAD_LENGTH;
  return `\`${cut(late ? `…${tail(text.slice(0, same), LEAD_LENGTH)}${text.slice(same)}` : text, VALUE_LENGTH)}\``;
}

/** A backtick would end the code span. */
function asJson(value: unknown): string {
  return JSON.stringify(value).replaceAll("`", "\\u0060");
}
