import type { Row } from "../../io/table-cells.js";
import { InputError } from "../../text/errors.js";
import { count } from "../../text/phrases.js";

const FAULTS_SHOWN = 20;

/** Reads every row before it refuses any, so that a table is mended in one go. */
export function mapRows<T>(rows: readonly Row[], read: (row: Row) => T): T[] {
  const faults: InputError[] = [];
  const values = rows.flatMap((row) => {
    try {
      return [read(row)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
      return [];
    }
  });
  const [first, ...others] = faults;
  if (!first) return values;
  if (others.length === 0) throw first;
  const lines = others
    .slice(0, FAULTS_SHOWN)
    .map(
      ({ place, problem, mend }) =>
        `  line ${place?.line}: ${problem}${mend === first.mend ? "" : ` ${mend}`}`,
    );
  const cut = others.length > FAULTS_SHOWN ? `, of which the first ${FAULTS_SHOWN}` : "";
  const more = `Faults in ${count(others.length, "more row")}${cut}:`;
  throw new InputError(first.problem, [first.mend, more, ...lines].join("\n"), first.place);
}
