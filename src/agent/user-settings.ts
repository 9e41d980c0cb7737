// How the config's `user` fits the cases, the baseline and the key. None of it asks a model.

import type { Config } from "../config/schema.js";
import { type Case, userGoal } from "../domain/case.js";
import type { Notice } from "../domain/notice.js";
import { applying, warning } from "../domain/notice.js";
import type { SetHeader } from "../domain/trial.js";
import type { Environment } from "../io/host.js";
import { InputError } from "../text/errors.js";
import { fingerprint } from "../text/fingerprint.js";

export function refuseUnplayedGoals({ user }: Config, cases: readonly Case[]): void {
  const unplayed = user.model === undefined && cases.find(userGoal);
  if (!unplayed) return;
  const fix = "Set user.model in the config, or write out the turns.";
  throw new InputError("The case has a goal, and no model plays the user.", fix, unplayed.place);
}

/** What shapes the simulated user's words. Undefined where none of the cases has one. */
export function userIdentity({ user }: Config, cases: readonly Case[]): SetHeader["user"] {
  const { model, body, max_turns } = user;
  if (model === undefined || !cases.some(userGoal)) return undefined;
  return { model, settings: fingerprint({ body, max_turns }) };
}

/** What to tell those who run the agent on these cases, and compare it with the baseline of `pinned`. */
export function userNotices(config: Config, cases: readonly Case[], pinned?: SetHeader): Notice[] {
  return [...changedUser(config, cases, pinned), ...shownGoals(cases)];
}

export function changedUser(config: Config, cases: readonly Case[], pinned?: SetHeader): Notice[] {
  const [before, now] = [pinned?.user, userIdentity(config, cases)];
  if (!before || !now || (before.model === now.model && before.settings === now.settings)) return [];
  return [warning("user_changed", { before: before.model, now: now.model })];
}

/** This cannot be an error, since a `goal` beside an input may be the team's own data. */
function shownGoals(cases: readonly Case[]): Notice[] {
  const ids = cases.filter(({ stray_goal }) => stray_goal).map(({ id }) => id);
  return applying(ids.length > 0 && warning("goal_shown", { ids }));
}

/**
 * The simulated user's environment. A key that was given directly is the judge's, so the user gets it only where it
 * has the judge's address and key variable. With no judge, it gets it only at an address that no config chose.
 */
export function userEnvironment(config: Config, env: Environment, apiKey: string | undefined): Environment {
  const { base_url, api_key_env } = config.user;
  const judge = config.judge ?? config.verify?.judge;
  const isShared = base_url === judge?.base_url && (!judge || judge.api_key_env === api_key_env);
  return apiKey && api_key_env && isShared ? { ...env, [api_key_env]: apiKey } : env;
}
