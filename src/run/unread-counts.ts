import type { Notice } from "../domain/notice.js";
import { warning } from "../domain/notice.js";
import type { Trace, Unread } from "../domain/trace.js";
import { UNREAD_KINDS } from "../domain/trace.js";
import { describePlace, placeFrom } from "../text/errors.js";
import { groupBy } from "../text/keys.js";
/** Counts what traces held that was not read, so that each kind is one warning. */
export class UnreadCounts {
  private readonly kinds = new Map<
    Unread["kind"],
    { traces: number; names: Set<string>; first: Pick<Trace, "case_id" | "place"> }
  >();

  add({ unread, case_id, place }: Trace): void {
    if (unread === undefined) return;
    for (const [kind, found] of groupBy(unread, (each) => each.kind)) {
      const seen = this.kinds.get(kind) ?? { traces: 0, names: new Set(), first: { case_id, place } };
      seen.traces++;
      for (const { name } of found) if (name !== undefined) seen.names.add(name);
      // Traces finish in any order, and the same run must give the same words.
      if (case_id < seen.first.case_id) seen.first = { case_id, place };
      this.kinds.set(kind, seen);
    }
  }

  /** Files are named from `folder`. */
  notices(folder: string): Notice[] {
    return UNREAD_KINDS.flatMap((kind) => {
      const seen = this.kinds.get(kind);
      if (seen === undefined) return [];
      const { case_id, place } = seen.first;
      const where = place && describePlace(placeFrom(folder, place));
      return warning("unread", {
        kind,
        traces: seen.traces,
        names: [...seen.names].sort(),
        case_id,
        place: where,
      });
    });
  }
}
