import { type Trace, UNREAD_KINDS, type Unread } from "../domain/trace.js";
import { asFields, asList, asName } from "../text/json.js";

export { unreadTextCalls } from "./text-calls.js";

/** Adds what was not read to a trace, each thing once. A name is kept only if it is one, and not free text. */
export function noteUnread<T extends Pick<Trace, "unread">>(trace: T, found: readonly Unread[]): T {
  if (found.length === 0) return trace;
  const named = [...(trace.unread ?? []), ...found].map(({ kind, name }) =>
    name !== undefined && /^[\p{L}\p{N}_.:/ -]{1,80}$/u.test(name) ? { kind, name } : { kind },
  );
  trace.unread = [...new Map(named.map((each) => [`${each.kind} ${each.name}`, each])).values()];
  return trace;
}

/** What a saved trace says was not read when the agent gave it. */
export function savedUnread(saved: unknown): Unread[] {
  return asList(saved).flatMap((entry) => {
    const kind = UNREAD_KINDS.find((each) => each === asFields(entry).kind);
    return kind ? [{ kind, name: asName(asFields(entry).name) }] : [];
  });
}
