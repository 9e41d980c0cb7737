import { resolve } from "node:path";
import type { Project } from "../../config/load.js";
import { loadRubric } from "../../config/rubric.js";
import { configSchema } from "../../config/schema.js";
import type { JudgeIdentity } from "../../domain/run.js";
import type { Host } from "../../io/host.js";
import { snakeCase } from "../../io/table-cells.js";
import { STANDING_VERSION, writeStanding } from "../../store/agreement.js";
import { KEPT_FOLDER } from "../../store/reviewed.js";
import { DEFAULT_OUT } from "../../store/run-folder.js";
import { InputError } from "../../text/errors.js";
import { list } from "../../text/phrases.js";
import { judgeIdentity } from "../../tiers/judge/identity.js";
import { type Saving, save, skipped } from "../ratings/saving.js";
import { labelsFor, projectIfAny, readSources, reviewedFolder, type Source } from "../ratings/sources.js";
import { compareSides, type RaterComparison } from "./compare.js";
import { judgeOf, type Rater, sideOf } from "./sides.js";

export interface AgreeRequest {
  /** A run's folder, a baseline, a table or labels, or a glob for several of one kind. Without it, the reviewed runs. */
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

export interface AgreeResult extends RaterComparison {
  /** Whose standing was measured. Null unless one side is a known judge and the other is people. */
  judge: JudgeIdentity | null;
  /** Null where there is no judge to record a standing for. */
  saved: Saving | null;
}

/** Measures agreement between two raters and, where they are a judge and people, records the judge's standing. */
export async function agree(request: AgreeRequest, host: Host): Promise<AgreeResult> {
  const project = await projectIfAny(request.config, host.cwd);
  const first = await readSources([request.a ?? reviewedFolder(project) ?? DEFAULT_OUT], host.cwd);
  const second =
    request.b === undefined ? await labelsOf(project, host) : await readSources([request.b], host.cwd);
  refuseStrangers([...first, ...second]);
  const { blind } = request;
  const b = await sideOf(second, { blind, rubricHash: judgeOf(first)?.rubric.hash });
  const read = await sideOf(first, { blind, rubricHash: b.judge?.rubric.hash });
  const a = request.record && !read.judge && !b.judge ? await asConfiguredJudge(read, project) : read;
  if (a.judge && b.judge && request.record) {
    throw new InputError(
      "Two judges give no standing.",
      "Compare the judge with people's labels or ratings.",
    );
  }
  const people = peopleOf(a, b);
  const comparison = compareSides(a, b, people);
  const judge = people ? (a.judge ?? b.judge) : null;
  return { ...comparison, judge, saved: judge && (await record(comparison, judge, request, project, host)) };
}

/** The usual cause is that a later run replaced the one that was reviewed, and nothing else is wrong. */
function refuseStrangers(sources: readonly Source[]): void {
  const runs = sources.filter((source) => source.kind === "run");
  const labels = sources.flatMap((source) => (source.kind === "labels" ? source.labels : []));
  const labelled = new Set<string | undefined>(labels.map(({ trace_hash }) => trace_hash));
  const traces = runs.flatMap((run) => run.traces);
  const isUsable = ({ trace_hash, dimensions }: (typeof traces)[number]): boolean =>
    (trace_hash === undefined || labelled.has(trace_hash)) && Object.keys(dimensions).length > 0;
  if (runs.length === 0 || labels.length === 0 || traces.some(isUsable)) return;
  const mend = runs.some(({ kept }) => kept)
    ? "Review a run that uses L2, or name the folders of the runs that were labelled."
    : `A later run replaces the one that was labelled. Name ${KEPT_FOLDER}, where \`review\` keeps a copy.`;
  const names = list(
    runs.map(({ name }) => name),
    2,
  );
  throw new InputError(`No trace in ${names} has both a label and a judge's ratings.`, mend);
}

function peopleOf(a: Rater, b: Rater): "a" | "b" | undefined {
  if (Boolean(a.judge) === Boolean(b.judge)) return undefined;
  return a.judge ? "b" : "a";
}

async function labelsOf(project: Project | undefined, { cwd }: Host): Promise<Source[]> {
  const labels = await labelsFor([], project, cwd);
  if (labels.length > 0) return [{ kind: "labels", name: "the labels", labels }];
  throw new InputError(
    "There are no labels to compare with.",
    "Give some with `tiergate review`, or name a second table or run.",
  );
}

async function asConfiguredJudge(side: Rater, project: Project | undefined): Promise<Rater> {
  const judge = project && (await judgeIdentity(project));
  if (!project || !judge) {
    throw new InputError(
      "There is no judge to record a standing for.",
      "Name a config that has one, with --config.",
    );
  }
  const { dimensions } = await loadRubric(project);
  return {
    ...side,
    judge,
    critical: dimensions.filter(({ critical }) => critical).map(({ name }) => snakeCase(name)),
  };
}

async function record(
  { standing, dimensions }: RaterComparison,
  judge: JudgeIdentity,
  request: AgreeRequest,
  project: Project | undefined,
  { cwd, now }: Host,
): Promise<Saving> {
  const usual = resolve(project?.dir ?? cwd, configSchema.shape.agreement.parse(project?.config.agreement));
  const file = request.out === undefined ? usual : resolve(cwd, request.out);
  if (request.record === false) return skipped(file, cwd, "You asked for no record.");
  if (standing.state === "undetermined") return skipped(file, cwd, "There is no standing to record.");
  const configured = project && file === usual ? await judgeIdentity(project) : null;
  if (configured && configured.fingerprint !== judge.fingerprint) {
    return skipped(file, cwd, "These ratings are by another judge or rubric than the config has now.");
  }
  return save(file, cwd, (to) =>
    writeStanding(to, {
      version: STANDING_VERSION,
      state: standing.state,
      kappa: standing.kappa,
      judge_model: judge.model,
      judge_fingerprint: judge.fingerprint,
      time: now().toISOString(),
      dimensions: dimensions.map(({ name, kappa, items }) => ({ name, kappa, items })),
    }),
  );
}
