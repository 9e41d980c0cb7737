import { onTestFinished } from "vitest";
import { openJudges } from "../../src/tiers/judge/judge.js";
import { call, calls, says, testCase, trace, user } from "../support/builders.js";
import { mockJudge } from "../support/judge.js";
import { host, project, workspace } from "../support/workspace.js";

export const ANSWER = "I refunded order 7, and $1,250 is on its way back to you.";

export const refund = (answer = ANSWER, more = {}) =>
  trace(
    [user("Please refund order 7."), calls(call("refund", { order: 7 }, '{"refunded": 1250}')), says(answer)],
    more,
  );

/** `n` traces that differ. */
export const refunds = (n) => Array.from({ length: n }, (_, at) => refund(`${ANSWER} Reference ${at}.`));

/** A judge at `server`. `judge` is its section of the config, and `config` the rest. */
export async function open(
  server,
  { judge = {}, config = {}, tier = "L2", dir = workspace(), env, signal, sleep, ...options } = {},
) {
  const section = { model: "judge-1", base_url: server.url, ...judge };
  const sections = tier === "L2" ? { judge: section } : { verify: { judge: section } };
  const judges = await openJudges(project({ ...sections, ...config }, dir), host({ env, signal, sleep }), {
    tiers: [tier],
    cache: "use",
    isClose: () => false,
    ...options,
  });
  const opened = judges[tier];
  onTestFinished(() => opened.close());
  const evaluate = (one = refund(), more = {}) => opened.evaluate(one, testCase(more));
  return {
    judge: opened,
    dir,
    evaluate,
    evaluateAll: (many) => Promise.all(many.map((one) => evaluate(one))),
  };
}

/** A scripted server, and a judge at it. */
export async function setup(script, options) {
  const server = await mockJudge(script);
  return { server, requests: server.requests, ...(await open(server, options)) };
}

/** A script that does each of `actions` once, then answers well. */
export const inTurn =
  (...actions) =>
  ({ index }) =>
    actions[index];

export const signal = (finding, name) => finding.signals.find((each) => each.name === name);
