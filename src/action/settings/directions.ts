import { fingerprint } from "../../text/fingerprint.js";

/** True if a change of one key cannot make the gate easier to pass. A key that is not set is undefined. */
type Direction = (before: unknown, after: unknown) => boolean;

const any: Direction = () => true;
const added: Direction = (before) => before === undefined;

/** For a floor, which is loosest when it is not set. */
const higher: Direction = (before = Number.NEGATIVE_INFINITY, after) => Number(after) > Number(before);

/** For a limit, which is loosest when it is not set. */
const lower: Direction = (before = Number.POSITIVE_INFINITY, after) => Number(after) < Number(before);

/** For a limit that is 0 when it is not set. */
const lowerFromNone: Direction = (before = 0, after = 0) => Number(after) <= Number(before);

const grows: Direction = (before, after) =>
  Array.isArray(before) &&
  Array.isArray(after) &&
  before.every((item) => after.some((other) => fingerprint(other) === fingerprint(item)));

const shrinks: Direction = (before, after) => grows(after, before);

/** For a list that may be left out. */
const growsFromNone: Direction = (before = [], after) => grows(before, after);
const shrinksToNone: Direction = (before = [], after) => shrinks(before, after);

/** For a cap on effort, which is strictest when it is not set. */
const raisedOrLifted: Direction = (before, after) => after === undefined || Number(after) > Number(before);

function toward(...looseToStrict: unknown[]): Direction {
  return (before, after) =>
    looseToStrict.includes(before) && looseToStrict.indexOf(after) > looseToStrict.indexOf(before);
}

/** For `paths`. A new `!pattern` watches fewer files. So does the first plain pattern, as none at all means all files. */
const watchesMore: Direction = (before, after) => {
  if (after === undefined) return true;
  const signed = (list: unknown, negative: boolean): string[] =>
    ((list ?? []) as string[]).filter((pattern) => pattern.startsWith("!") === negative);
  const wanted = signed(before, false);
  return (
    wanted.length > 0 &&
    grows(wanted, signed(after, false)) &&
    shrinks(signed(before, true), signed(after, true))
  );
};

/** These keys change no score. If one of them keeps a trace from being judged, the run is an error. */
const JUDGE_TRANSPORT = ["api_key_env", "concurrency", "timeout", "retries", "limits", "prices", "cache_mb"];

function anyChange(section: string, keys: string[]): Record<string, Direction> {
  return Object.fromEntries(keys.map((key) => [`${section}.${key}`, any]));
}

/** By a key's path, where `*` is any one key. A key that is not here needs approval for any change. */
export const DIRECTIONS: Record<string, Direction> = {
  // The cases themselves are compared, wherever they are kept.
  cases: any,
  tools: added,
  // Another folder could hold replies that were committed earlier.
  cache: (_, after) => after === false,
  pin: any,
  recordings: added,
  review: any,
  promote: any,
  "patrol.sample": higher,
  paths: watchesMore,

  // The agent is what is being tested. But recorded traces in place of a live agent could be the old agent's.
  ...anyChange("agent", ["command", "url", "module", "version", "model", "keep_alive"]),
  "agent.traces": (before) => before !== undefined,
  ...anyChange("agent", [
    "case_id",
    "records",
    "api",
    "api_key_env",
    "api_key_header",
    "headers",
    "concurrency",
  ]),
  "agent.timeout": lower,
  "agent.retries": lower,
  // Without `record` the checks may see no calls, and what is ignored lets a changed request get the old reply.
  "agent.record.variables": (before, after) =>
    after !== undefined && grows(Object.keys(before ?? {}), Object.keys(after ?? {})),
  "agent.record.services": shrinksToNone,
  "agent.record.ignore": shrinksToNone,
  "agent.record.ignore_fields": shrinksToNone,
  // Lower prices would hide a rise in cost, and a lower cap would end a run before its verdict is firm.
  "agent.prices": added,
  "agent.limits.*": raisedOrLifted,

  "checks.read_only_tools": shrinks,
  "checks.handover_tools": grows,
  "checks.forbidden_tools": grows,
  "checks.forbidden_text": grows,
  "checks.forbidden_patterns": grows,
  "checks.policies": grows,
  "checks.output_format": added,
  "checks.length.min": higher,
  "checks.length.max": lower,
  "checks.budgets.repeated_calls": lowerFromNone,
  "checks.budgets.tool_errors": lowerFromNone,
  "checks.budgets.*": lower,
  "checks.agents.*.tools": shrinks,
  "checks.overrides.*.critical": (_, after) => after === true,

  ...anyChange("verify", ["concurrency", "timeout"]),
  "judge.criteria": grows,
  ...anyChange("user", ["api_key_env", "timeout", "retries", "limits", "prices"]),
  ...anyChange("judge", JUDGE_TRANSPORT),
  ...anyChange("verify.judge", JUDGE_TRANSPORT),

  // `thresholdChanges` also tests these two. A higher coverage or band is not safe: it turns rejections into deferrals.
  "thresholds.accept": higher,
  "thresholds.reject": higher,

  // Alpha has no safe direction: a lower one blocks less, and a higher one rules a drop out sooner.
  "gate.margin": lower,
  "gate.min_drop": lower,
  "gate.max_errors": lower,
  "gate.never": growsFromNone,
  "gate.scores": growsFromNone,
  "gate.max_false_pass": lower,
  "gate.floors.pass_rate": higher,
  "gate.floors.*.*": higher,
  "gate.limits.*.*": lower,

  "stages.*.max_tier": toward("L1", "L2", "L3"),
  "stages.*.mode": toward("cascade", "full"),
  "stages.*.trials": higher,
  "stages.*.max_trials": higher,
  "stages.*.on_inconclusive": toward("warn", "fail"),
  "stages.*.audit": higher,
  "stages.*.max_extra_runs": raisedOrLifted,
  "stages.*.replay": toward(true, false),

  "github.protected_paths": grows,
  "github.comment": (_, after) => after !== "never",
  "github.forks": toward("rules", "fail"),
  "github.report_only": toward(true, false),
};

export function needsNoApproval(path: string[], before: unknown, after: unknown): boolean {
  const rule = Object.entries(DIRECTIONS).find(([pattern]) => {
    const keys = pattern.split(".");
    return keys.length === path.length && keys.every((key, at) => key === "*" || key === path[at]);
  });
  return rule?.[1](before, after) ?? false;
}
