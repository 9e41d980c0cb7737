import type { CaseConfidence } from "../../domain/decision.js";
import { readTable } from "../../io/table.js";
import { cellBoolean, cellNumber, cellText, type Table } from "../../io/table-cells.js";
import { InputError } from "../../text/errors.js";
import { count } from "../../text/phrases.js";
import { mapRows } from "../ratings/rows.js";
import type { TableSource } from "../ratings/sources.js";
import type { CalibrationSample, Verified } from "./sample.js";

type Row = Table["rows"][number];

/** A row whose `pass` is blank was scored and not verified. */
export async function sampleOfTable({ name, file }: TableSource): Promise<CalibrationSample> {
  const { rows, columns } = await readTable(file, { required: ["case_id", "confidence", "pass"] });
  if (rows.length === 0)
    throw new InputError("The table has no rows.", "Add a row for each trace.", { file });
  const weighted = columns.includes("probability");
  const read = mapRows(rows, (row) => {
    const [scored, good] = [scoredOf(row), cellBoolean(row, "pass")];
    return { scored, good, probability: weighted && good !== undefined ? probabilityOf(row) : 1 };
  });
  const verified = read.flatMap(({ scored, good, probability }): Verified[] =>
    good === undefined ? [] : [{ ...scored, good, probability }],
  );
  const blank = rows.length - verified.length;
  const warning = `${name}: "pass" is blank in ${count(blank, "row")}. The guarantee holds only if the others were picked at random; if not, give each one's chance in a "probability" column.`;
  return {
    name,
    scored: read.flatMap(({ scored, good }) => (weighted || good !== undefined ? [scored] : [])),
    verified,
    unknown: [],
    warnings: blank > 0 && !weighted ? [warning] : [],
  };
}

function scoredOf(row: Row): CaseConfidence {
  const [case_id, confidence] = [cellText(row, "case_id"), cellNumber(row, "confidence")];
  if (case_id === undefined) throw new InputError('"case_id" is blank.', "Name the row's case.", row.place);
  if (confidence === undefined || confidence < 0 || confidence > 1) {
    const problem = `"confidence" is ${confidence ?? "blank"}, not a number from 0 to 1.`;
    throw new InputError(problem, "Scale the judge's score to that range, or remove the row.", row.place);
  }
  return { case_id, confidence };
}

function probabilityOf(row: Row): number {
  const probability = cellNumber(row, "probability");
  if (probability !== undefined && probability > 0 && probability <= 1) return probability;
  const problem = `"probability" is ${probability ?? "blank"}, not a number over 0 and up to 1.`;
  throw new InputError(problem, "Give the chance that this row was picked to be verified.", row.place);
}
