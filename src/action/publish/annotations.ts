import type { Place } from "../../domain/case.js";
import type { RunRecord } from "../../domain/run.js";
import { oneLine } from "../../text/safe.js";

/** GitHub shows ten of a level for each step, and the verdict takes one. */
const MOST = 9;

export interface Annotation {
  title: string;
  message: string;
  place: Place;
}

/** For the cases that caused the verdict, and then the other broken ones. */
export function caseAnnotations({ result, decisions, transcripts }: RunRecord): Annotation[] {
  const causes = result.grounds.flatMap(({ verdict, cases }) => (verdict === "block" ? cases : []));
  const broken = result.changes.filter(({ kind }) => kind === "broken").map(({ id }) => id);
  const places = new Map(transcripts.map(({ case_id, place }) => [case_id, place]));
  const ids = [...new Set([...causes, ...broken])].filter((id) => places.has(id)).slice(0, MOST);
  return ids.flatMap((id) => {
    const place = places.get(id);
    const trace = decisions.find(({ case_id, decision }) => case_id === id && decision === "reject");
    if (!place || !trace) return [];
    const failed = trace.signals.filter(({ passed }) => !passed);
    const signal = failed.find(({ critical }) => critical) ?? failed[0];
    const message = oneLine(signal ? `${signal.name}: ${signal.detail}` : trace.reason);
    return [{ title: `Tiergate: case ${oneLine(id)} fails`, message, place }];
  });
}
