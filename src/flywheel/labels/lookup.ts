import type { Project } from "../../config/load.js";
import { list } from "../../text/phrases.js";
import { labelFiles } from "./files.js";
import { decidedBy, mergeLabels } from "./merge.js";
import { readLabels } from "./store.js";

export type LabelLookup = (traceHash: string) => { good: boolean; by: string } | undefined;

/** What people found about a trace, for L3. A pass or a failure holds whatever rubric it was given under. */
export async function labelLookup(project: Project): Promise<LabelLookup> {
  const merged = mergeLabels(await readLabels(await labelFiles(project, project.dir)));
  return (traceHash) => {
    const label = merged.get(traceHash);
    return label && { good: label.pass, by: list(decidedBy(label)) };
  };
}
