import { InputError } from "../../text/errors.js";
import type { Rated } from "../ratings/ratings.js";
import type { Rater } from "./sides.js";

export interface Matched {
  pairs: [Rated, Rated][];
  /** Items that only one side has. */
  unmatched: { a: number; b: number };
}

type Key = "trace_hash" | "trial" | "case_id";

/** Pairs the two sides' items by the most exact key that both have throughout. */
export function match(a: Rater, b: Rater): Matched {
  const bothHave = (key: Key): boolean =>
    [a, b].every(({ rated }) => rated.every((item) => item[key] !== undefined));
  const key = (["trace_hash", "trial"] as const).find(bothHave) ?? "case_id";
  const [left, right] = [indexOf(a, key), indexOf(b, key)];
  const pairs = [...left].flatMap(([id, item]): [Rated, Rated][] => {
    const other = right.get(id);
    return other ? [[item, other]] : [];
  });
  if (pairs.length === 0) throw nothingInCommon(a, b, key);
  return { pairs, unmatched: { a: left.size - pairs.length, b: right.size - pairs.length } };
}

function indexOf({ name, rated }: Rater, key: Key): Map<string, Rated> {
  const index = new Map<string, Rated>();
  for (const item of rated) {
    const id = JSON.stringify([item.case_id, item[key]]);
    const earlier = index.get(id);
    // An agent that gave the same trace twice was rated on it once, so a run may repeat a hash.
    const isSameTrace =
      !item.place && item.trace_hash !== undefined && item.trace_hash === earlier?.trace_hash;
    if (earlier && !isSameTrace) {
      const problem = `${name} rates case "${item.case_id}" more than once, so its ratings cannot be paired.`;
      const mend =
        'Keep one row for each trace. Where a case has several traces, give both sides a "trial" or "trace_hash" column.';
      throw new InputError(problem, mend, item.place);
    }
    index.set(id, earlier ?? item);
  }
  return index;
}

function nothingInCommon(a: Rater, b: Rater, key: Key): InputError {
  const sample = ({ rated: [first] }: Rater): string => {
    if (!first) return "nothing";
    return key === "trial" ? `"${first.case_id}", trial ${first.trial}` : `"${first.case_id}"`;
  };
  const mend =
    key === "trace_hash"
      ? "A label holds for the very trace that it was given on. Name the run that was reviewed."
      : `The first begins with ${sample(a)}, and the second with ${sample(b)}. Name items alike in both.`;
  return new InputError(`${a.name} and ${b.name} have no trace in common.`, mend);
}
