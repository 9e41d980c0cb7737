import { type CompareOptions, compareSides } from "../commands/compare/compare.js";
import type { CompareResult } from "../domain/result.js";
import { wordAssessment } from "../report/wording/assessment.js";
import { wordNotices } from "../report/wording/notices.js";
import { commandsFor } from "../text/commands.js";

/** Compares two sets of results, and puts what that found into words. */
export async function compareResults(
  base: string,
  candidate: string,
  options?: CompareOptions,
): Promise<CompareResult> {
  const { assessment, notices, ...sides } = await compareSides(base, candidate, options);
  const result = wordAssessment(assessment, "tables");
  return { ...result, notes: [...wordNotices(notices, commandsFor()), ...result.notes], ...sides };
}
