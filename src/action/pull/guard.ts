import type { GithubConfig } from "../../config/github.js";
import type { Config } from "../../config/schema.js";
import { labelWarnings } from "../../report/wording/settings.js";
import type { RunRequest } from "../../run/context.js";
import { fingerprint } from "../../text/fingerprint.js";
import type { Job } from "../job.js";
import type { Grants } from "../posts.js";
import { approvalSubject } from "../settings/changes.js";
import { type Base, readingBase } from "./base.js";
import { type CheckedLabel, checkLabel, type LabelClaim, readPull } from "./labels.js";
import { approvalSubjectAt, compareWithBase } from "./settings.js";

interface Guard {
  request: Pick<RunRequest, "bar" | "override" | "warnings">;
  /** Whether the pull request's own baseline and config apply: it changes no settings, or the change is approved. */
  trusted: boolean;
  /** The baseline to use in place of the checkout's. */
  baseline: Buffer | undefined;
  grants: Grants;
}

/** Finds how a pull request changes the gate's settings, and what its labels allow. `policy` is the base's. */
export async function guardPull(job: Job, base: Base, config: Config, policy: GithubConfig): Promise<Guard> {
  const { changes, notices, baseline } = await readingBase(() => compareWithBase(job, base, config));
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
      subject: scoped(approvalSubject(changes)),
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
  const sentences = changes.map(({ sentence }) => job.host.mask(sentence));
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
  return { request, trusted, baseline: trusted ? undefined : baseline, grants };
}
