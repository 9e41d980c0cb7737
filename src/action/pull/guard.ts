import { posix } from "node:path";
import { settingsPatterns } from "../../config/files.js";
import type { GithubConfig } from "../../config/github.js";
import type { Project } from "../../config/load.js";
import type { Config } from "../../config/schema.js";
import { stricterChecks } from "../../report/wording/replay.js";
import { CHANGED, labelWarnings } from "../../report/wording/settings.js";
import type { RunRequest } from "../../run/context.js";
import { newlyRejected } from "../../run/rescore.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Job } from "../job.js";
import type { Grants } from "../posts.js";
import { openCommit, openHead } from "../repository/commits.js";
import { mergeBase } from "../repository/history.js";
import { besideConfig, type Commit } from "../repository/tree.js";
import { approvalSubject, freelyPinnedCases, settingsChanges, settingsNotices } from "../settings/changes.js";
import {
  type GateSettings,
  readConfigAt,
  readSettings,
  type SettingsChange,
  type SettingsFile,
} from "../settings/read.js";
import { type Base, readingBase } from "./base.js";
import { type CheckedLabel, checkLabel, type LabelClaim, readPull } from "./labels.js";
import { type BaseRecordings, findBaseRecordings } from "./recordings.js";

interface Guard {
  request: Pick<RunRequest, "bar" | "override" | "warnings">;
  /** Whether the pull request's own config applies: it changes no settings, or the change is approved. */
  trusted: boolean;
  /** The baseline to use in place of the checkout's. */
  baseline: Buffer | undefined;
  /** The recordings that belong to that baseline. */
  recordings: BaseRecordings | undefined;
  grants: Grants;
}

/** Finds how a pull request changes the gate's settings, and what its labels allow. `policy` is the base's. */
export async function guardPull(
  job: Job,
  base: Base,
  project: Project,
  policy: GithubConfig,
): Promise<Guard> {
  const compared = await readingBase(() => compareWithBase(job, base, project.config));
  const { notices, baseline, recordings } = compared;
  const changes =
    compared.changes.length > 0 ? compared.changes : await hiddenByChecks(job, project, compared);
  const pull = await readPull(job).catch((error) => {
    // If nothing needs approval, the run can go on without the labels. It only loses an override.
    if (changes.length > 0) throw error;
    job.log.warning(`${error.problem} So no override applies.`);
  });
  // A label stops counting when the pull request is pointed at another branch.
  const scoped = (subject: string | undefined): string => fingerprint([pull?.base.ref, subject]);
  const check = async (claim: LabelClaim, wanted = true): Promise<CheckedLabel> =>
    pull && wanted ? checkLabel(job, pull, claim) : { state: "absent" };
  const approval = await check(
    {
      kind: "approval",
      label: policy.approval_label,
      subject: scoped(subjectOf(compared)),
      subjectAt: async (head) => scoped(await approvalSubjectAt(job, base, head)),
    },
    changes.length > 0,
  );
  const override = await check({
    kind: "override",
    label: policy.override_label,
    subject: scoped(pull?.head.sha),
    subjectAt: async (head) => scoped(head),
  });

  const approved = approval.state === "valid";
  const trusted = approved || changes.length === 0;
  const sentences = changes.map(({ sentence }) => job.host.maskKeepingWords(sentence));
  const request = {
    bar: changes.length > 0 ? { changes: sentences, approved, label: policy.approval_label } : undefined,
    override: override.state === "valid" ? policy.override_label : undefined,
    warnings: [
      ...notices,
      ...labelWarnings("approval", policy.approval_label, approval),
      ...labelWarnings("override", policy.override_label, override),
    ],
  };
  const grants = { approval: approval.grant, override: override.grant };
  const usesOwnBaseline = approved || (trusted && !compared.isPinnedFreely);
  return { request, trusted, baseline: usesOwnBaseline ? undefined : baseline, recordings, grants };
}

/**
 * With recordings, stricter checks apply to the pinned trials too, and one that then fails can no longer show a drop.
 * So they need approval if they reject any. That takes the checkout, and is asked only if nothing else needs approval.
 */
async function hiddenByChecks(
  { host }: Job,
  project: Project,
  { newChecks }: SettingsComparison,
): Promise<SettingsChange[]> {
  const trials = newChecks === undefined ? 0 : await newlyRejected(project, host);
  return trials > 0 ? [{ sentence: stricterChecks(trials), now: newChecks }] : [];
}

function subjectOf({ changes, newChecks }: SettingsComparison): string {
  return approvalSubject(newChecks === undefined ? changes : [...changes, { now: newChecks }]);
}

interface SettingsComparison {
  changes: SettingsChange[];
  /** What a reviewer should know, but need not approve. */
  notices: string[];
  /** The base's baseline, if it has one that can be read. */
  baseline?: Buffer;
  recordings?: BaseRecordings;
  /** It pins again with results that are no worse. That needs no approval, but it must pass against the base's pin. */
  isPinnedFreely?: boolean;
  /** The pull request's checks, where they differ from those of a base with recordings. */
  newChecks?: unknown;
}

/** How the checked-out pull request changes the gate's settings. */
async function compareWithBase(job: Job, base: Base, config: Config): Promise<SettingsComparison> {
  const after = await readSettings(job.checkout, job.checkout.config, config);
  return compare(base, after, await openHead(job));
}

/** What an approval would have been for at an earlier head, compared with the commit that it branched from. */
async function approvalSubjectAt(job: Job, base: Base, sha: string): Promise<string> {
  const branchedAt = await mergeBase(job.checkout, base.sha, sha);
  if (!branchedAt) throw new Error("the commit that was labelled cannot be fetched");
  const commit = await openCommit(job, branchedAt);
  const head = await openCommit(job, sha);
  const path = job.checkout.config;
  const config = await readConfigAt(head, path);
  if (typeof config === "string") return config;
  const then = { ...base, commit, config: await readConfigAt(commit, base.path) };
  return subjectOf(await compare(then, await readSettings(head, path, config), head));
}

async function compare(base: Base, after: GateSettings, head: Commit): Promise<SettingsComparison> {
  const config = typeof base.config === "string" ? after.config : base.config;
  const before = await readSettings(base.commit, base.path, config);
  const notices = settingsNotices(before, after);
  if (base.config === "missing" && before.baseline === "missing") return { changes: [], notices };
  const freelyPinned = freelyPinnedCases(before, after);
  const recordings = await findBaseRecordings(before, base.commit, head, freelyPinned);
  const changes = [
    ...(base.config === "unreadable" ? [{ sentence: CHANGED.unreadableConfig, now: after.config }] : []),
    ...settingsChanges(
      before,
      { ...after, files: await committedFiles(after.files, before, head) },
      freelyPinned,
    ),
    ...(recordings?.changes ?? []),
    ...(await hiddenChanges(base.commit, head, after)),
  ];
  if (typeof before.baseline === "string") return { changes, notices };
  const baseline = await base.commit.read(besideConfig(base.path, config.baseline));
  const [old, now] = [config, after.config].map(({ checks, tools }) => ({ checks, tools }));
  const isRescored = before.baseline.header.recorded && fingerprint(old) !== fingerprint(now);
  return {
    changes,
    notices,
    baseline,
    recordings,
    isPinnedFreely: freelyPinned.length > 0,
    newChecks: isRescored ? now : undefined,
  };
}

/** Leaves out files that are in neither commit, such as a build's output. They would look new in every run. */
async function committedFiles(
  files: SettingsFile[],
  before: GateSettings,
  head: Commit,
): Promise<SettingsFile[]> {
  const known = new Set([...before.files.map(({ path }) => path), ...(await head.entries()).keys()]);
  const kept: SettingsFile[] = [];
  // A file behind a link to a folder is not listed, but can be read.
  for (const file of files) if (known.has(file.path) || (await head.read(file.path))) kept.push(file);
  return kept;
}

/** Changes that the files on the runner do not show: a submodule with settings in it, and a committed cache. */
async function hiddenChanges(base: Commit, head: Commit, after: GateSettings): Promise<SettingsChange[]> {
  const patterns = [...Object.values(settingsPatterns(after.config)), after.config.recordings ?? []].flat();
  const guarded = patterns.map((pattern) => besideConfig(after.path, pattern));
  const cache = after.config.cache && besideConfig(after.path, after.config.cache);
  const changes: SettingsChange[] = [];
  for (const [path, { id, submodule }] of await head.entries()) {
    // If the cache's folder is inside a listed file, that file is a link, which can lead anywhere.
    const counts = submodule
      ? [...guarded, cache].some((one) => one && isWithin(one, path))
      : cache && (isWithin(path, cache) || isWithin(cache, path));
    if (!counts || (await base.entries()).get(path)?.id === id) continue;
    changes.push({ sentence: submodule ? CHANGED.submodule(path) : CHANGED.cache(path), now: [path, id] });
  }
  return changes;
}

function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(posix.join(folder, "/"));
}
