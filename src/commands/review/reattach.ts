import type { Project } from "../../config/load.js";
import type { ReattachResult } from "../../domain/review.js";
import type { Host } from "../../io/host.js";
import { isTiedToSource, type MergedLabel, sourceHash } from "../../run/labels.js";
import { type Setup, withSetup } from "../../run/setup.js";
import { traceFiles, tracesOfCases } from "../../run/sources.js";
import { appendLabel } from "../../store/labels.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { groupBy } from "../../text/keys.js";
import { reviewerFile } from "./labels.js";

interface Found {
  case_id: string;
  trial: number;
  hash: string;
  source: string | undefined;
}

/**
 * Ties each label that has only a trace's hash to the record that the trace is read from. One that matches no trace
 * goes to the trace of its case and trial. It keeps its hash, so pinned trials and reviewed runs still match it.
 */
export function reattach(
  project: Project,
  traces: string[] | undefined,
  host: Host,
): Promise<ReattachResult> {
  return withSetup(project, host, undefined, async (setup) => {
    const { labels } = setup;
    const byCase = groupBy(await labelledCasesTraces(setup, traces), ({ case_id }) => case_id);
    const result: ReattachResult = { attached: [], kept: 0, unmatched: [], files: [] };
    for (const label of labels.all().filter((each) => !isTiedToSource(each))) {
      const ofCase = byCase.get(label.case_id) ?? [];
      const same = ofCase.find(({ hash }) => hash === label.trace_hash);
      const trace = same ?? standIn(label, ofCase, labels.ofCase(label.case_id));
      if (same) result.kept++;
      else result[trace ? "attached" : "unmatched"].push(label.case_id);
      if (trace) result.files.push(...(await tie(label, trace, setup)));
    }
    return { ...result, files: [...new Set(result.files)] };
  });
}

async function labelledCasesTraces(setup: Setup, named: string[] | undefined): Promise<Found[]> {
  const { labels } = setup;
  const files = await traceFiles(setup, { traces: named });
  if (!files) {
    const fix = "Name them after --reattach. For a live agent, label its conversations again.";
    throw new InputError("The config names no recorded traces to attach the labels to.", fix);
  }
  const found: Found[] = [];
  for await (const trace of tracesOfCases(setup, files, { has: (id) => labels.ofCase(id).length > 0 })) {
    const { case_id, trial } = trace;
    found.push({ case_id, trial, hash: labels.hashOf(trace), source: sourceHash(trace) });
  }
  return found;
}

/** Repeats each reviewer's label with the trace's source, and gives the files that were written. */
async function tie({ labels }: MergedLabel, { source }: Found, { project, host }: Setup): Promise<string[]> {
  for (const label of labels)
    await appendLabel(reviewerFile(label.by, project), { ...label, source_hash: source });
  return labels.map(({ by }) => placeFrom(host.cwd, { file: reviewerFile(by, project) }).file);
}

/** The trace of a label's trial, unless it has a label of its own, or a second lost label could mean it too. */
function standIn(label: MergedLabel, traces: Found[], labels: MergedLabel[]): Found | undefined {
  const trialOf = (each: MergedLabel): number => each.labels.at(-1)?.trial ?? 0;
  const trace = traces.find(({ trial }) => trial === trialOf(label));
  const isRival = (other: MergedLabel): boolean =>
    other.trace_hash === trace?.hash || (!isTiedToSource(other) && trialOf(other) === trialOf(label));
  return labels.some((other) => other !== label && isRival(other)) ? undefined : trace;
}
