import type { SavedFile } from "../../domain/agree.js";
import type { DecidedTrace } from "../../domain/decision.js";
import type { Notice } from "../../domain/notice.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { ratedByJudge } from "../../run/standing.js";
import { STANDING_VERSION, writeStanding } from "../../store/agreement.js";
import { REVIEWED_FOLDER } from "../../store/reviewed.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { ProjectFiles } from "../ratings/project-files.js";
import { ratedInLabel } from "../ratings/ratings.js";
import { byKind, commonJudge, readSources, type Source } from "../ratings/sources.js";
import { compareRaters, compareWithJudge, type RaterComparison } from "./compare.js";
import { type Rater, readRater } from "./raters.js";

export interface AgreeRequest {
  /** A run's folder, a baseline, a table or labels, or a glob for several of one kind. Without it, the ratings that the labels record, or else the reviewed runs. */
  a?: string;
  /** The same. Without it, the project's labels. */
  b?: string;
  config?: string;
  /** Count only labels that were given without seeing the judge's scores. */
  blind?: boolean;
  /** True takes `a` as the configured judge's ratings, and `b` as people's. False records nothing. */
  record?: boolean;
  out?: string;
}

export interface AgreeFindings extends RaterComparison {
  judge: JudgeIdentity | null;
  saved: SavedFile<Notice> | null;
}

/** Measures agreement between two raters and, where they are a judge and people, records the judge's standing. */
export async function agree(request: AgreeRequest, host: Host): Promise<AgreeFindings> {
  const files = await ProjectFiles.open(request.config, host);
  const [a, b] =
    (request.a === undefined && (await judgeInLabels(request, files))) || (await namedRaters(request, files));
  if (a.judge && b.judge && request.record) {
    const fix = "Compare the judge with people's labels or ratings.";
    throw new InputError("Two judges give no standing.", fix);
  }
  const judge = a.judge && b.judge ? null : (a.judge ?? b.judge);
  if (!judge) return { ...compareRaters(a, b), judge, saved: null };
  const comparison = compareWithJudge(a, b, a.judge ? "b" : "a");
  return { ...comparison, judge, saved: await record(comparison, judge, request, files, host.now()) };
}

/** The configured judge's ratings as the labels record them, and the labels. That is what a run compares too. */
async function judgeInLabels(
  { blind }: AgreeRequest,
  files: ProjectFiles,
): Promise<[Rater, Rater] | undefined> {
  const [judge, labels] = [await files.judge(), await files.labels()];
  const rated = judge ? [...ratedByJudge(labels, judge).values()].map(ratedInLabel) : [];
  if (!judge || rated.length === 0) return undefined;
  const recorded: Rater = {
    kind: "run",
    name: "the judge",
    rated,
    judge,
    critical: [],
    labels: [],
    notices: [],
  };
  const people = await readRater(await projectLabels(files), { blind, rubricHash: judge.rubric.hash });
  return [await asConfiguredJudge(recorded, files), people];
}

async function namedRaters(request: AgreeRequest, files: ProjectFiles): Promise<[Rater, Rater]> {
  const { cwd } = files;
  const first = await readSources([request.a ?? files.existing(REVIEWED_FOLDER) ?? DEFAULT_OUT], cwd);
  const second = request.b === undefined ? await projectLabels(files) : await readSources([request.b], cwd);
  requireLabelledTrace([...first, ...second]);
  const { blind } = request;
  const b = await readRater(second, { blind, rubricHash: commonJudge(byKind(first).runs)?.rubric.hash });
  const a = await readRater(first, { blind, rubricHash: b.judge?.rubric.hash });
  return [request.record && !a.judge && !b.judge ? await asConfiguredJudge(a, files) : a, b];
}

/** When a run and labels share no trace, the usual cause is that a later run replaced the reviewed one. */
function requireLabelledTrace(sources: readonly Source[]): void {
  const { runs, labels } = byKind(sources);
  const labelled = new Set(labels.map(({ trace_hash }) => trace_hash));
  const isUsable = ({ trace_hash, dimensions }: DecidedTrace): boolean =>
    (trace_hash === undefined || labelled.has(trace_hash)) && Object.keys(dimensions).length > 0;
  if (runs.length === 0 || labels.length === 0 || runs.some(({ traces }) => traces.some(isUsable))) return;
  const fix = runs.some(({ isCopy }) => isCopy)
    ? "Review a run that uses a judge, or name the folders of the runs that were labelled."
    : `A later run replaces the one that was labelled. Name ${REVIEWED_FOLDER}, which has a copy.`;
  const names = runs.map(({ name }) => name);
  throw new InputError(`No trace in ${list(names, 2)} has both a label and a judge's ratings.`, fix);
}

async function projectLabels(files: ProjectFiles): Promise<Source[]> {
  const labels = await files.labels();
  if (labels.length > 0) return [{ kind: "labels", name: "the labels", labels }];
  const fix = `Give some with \`${files.commands.of("review")}\`, or name a second table or run.`;
  throw new InputError("There are no labels to compare with.", fix);
}

async function asConfiguredJudge(rater: Rater, files: ProjectFiles): Promise<Rater> {
  const judge = await files.judge();
  if (!judge) {
    const fix = "Name a config that has one, with --config.";
    throw new InputError("There is no judge to record a standing for.", fix);
  }
  const critical = (await files.dimensions()).filter((dimension) => dimension.critical);
  return { ...rater, judge, critical: critical.map(({ name }) => snakeCase(name)) };
}

async function record(
  { standing, dimensions }: RaterComparison,
  judge: JudgeIdentity,
  request: AgreeRequest,
  files: ProjectFiles,
  now: Date,
): Promise<SavedFile<Notice>> {
  const file = files.output("agreement", request.out);
  if (request.record === false) return files.skipped(file, "not_wanted");
  if (standing.state === "undetermined") return files.skipped(file, "no_standing");
  const configured = file === files.output("agreement") ? await files.judge() : null;
  if (configured && configured.fingerprint !== judge.fingerprint) return files.skipped(file, "other_judge");
  return files.save(file, writeStanding, {
    version: STANDING_VERSION,
    state: standing.state,
    kappa: standing.kappa,
    judge_model: judge.model,
    judge_fingerprint: judge.fingerprint,
    time: now.toISOString(),
    dimensions: dimensions.map(({ name, kappa, items }) => ({ name, kappa, items })),
  });
}
