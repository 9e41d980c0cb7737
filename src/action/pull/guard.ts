import type { GithubConfig } from "../../config/github.js";
import type { Config } from "../../config/schema.js";
import type { RunRequest } from "../../run/context.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Job } from "../job.js";
import { subjectOf } from "../settings/changes.js";
import { type Base, readingBase } from "./base.js";
import { type Claim, type LabelState, readPull, standingOf } from "./labels.js";
import { movedBar, subjectAt } from "./moved-bar.js";
import type { Grants } from "./sticky.js";

export interface Guard {
  request: Pick<RunRequest, "bar" | "override" | "warnings">;
  /** Whether the pull request's own baseline and config apply: it leaves the bar alone, or is approved. */
  trusted: boolean;
  /** The baseline to use in place of the checkout's. */
  baseline: Buffer | undefined;
  grants: Grants;
}

/** Finds what a pull request does to the bar, and what its labels allow. `policy` is the base's. */
export async function guardPull(job: Job, base: Base, config: Config, policy: GithubConfig): Promise<Guard> {
  const { changes, notices, baseline } = await readingBase(() => movedBar(job, base, config));
  const pull = await readPull(job).catch((error) => {
    // Without an approval to look for, unknown labels can only cost an override.
    if (changes.length > 0) throw error;
    job.log.warning(`${error.problem} So no override applies.`);
  });
  // A pull request that is aimed at another branch is another change.
  const scoped = (subject: string | undefined): string => fingerprint([pull?.base.ref, subject]);
  const check = async (claim: Claim, wanted = true): Promise<LabelState> =>
    pull && wanted ? standingOf(job, pull, claim) : { state: "absent" };
  const approval = await check(
    {
      kind: "approval",
      label: policy.approval_label,
      subject: scoped(subjectOf(changes)),
      subjectAt: async (head) => scoped(await subjectAt(job, base, head)),
    },
    changes.length > 0,
  );
  const override = await check({
    kind: "override",
    label: policy.override_label,
    subject: scoped(pull?.head.sha),
    subjectAt: async (head) => scoped(head),
  });

  const approved = approval.state === "holds";
  const trusted = approved || changes.length === 0;
  const sentences = changes.map(({ sentence }) => job.host.mask(sentence));
  const request = {
    bar: changes.length > 0 ? { changes: sentences, approved, label: policy.approval_label } : undefined,
    override: override.state === "holds" ? policy.override_label : undefined,
    warnings: [
      ...notices,
      ...doubtsOn(approval, policy.approval_label, "these changes to the bar"),
      ...doubtsOn(override, policy.override_label, "this commit"),
    ],
  };
  const grants = { approval: approval.grant, override: override.grant };
  return { request, trusted, baseline: trusted ? undefined : baseline, grants };
}

function doubtsOn(standing: LabelState, label: string, subject: string): string[] {
  const mend = "To give it again, remove it and add it back.";
  if (standing.state === "lapsed") {
    return [`The label \`${label}\` has lapsed: it was not put on for ${subject}. ${mend}`];
  }
  if (standing.unverified) {
    return [
      `The label \`${label}\` could not be verified: GitHub hides the pushes of a private fork, so it may not have been put on for ${subject}. It counts because the queue admits only a head that passed this check.`,
    ];
  }
  if (standing.state !== "unknown") return [];
  const cause = `GitHub did not tell whether it was put on for ${subject} (${standing.cause})`;
  return [`The label \`${label}\` does not count: ${cause}. ${mend}`];
}
