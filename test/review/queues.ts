import { join } from "node:path";
import { Writable } from "node:stream";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { main } from "../../src/cli/main.js";
import { loadRubric } from "../../src/config/rubric.js";
import { findLabelFiles } from "../../src/run/labels.js";
import { readLabels } from "../../src/store/labels.js";
import { traceHash } from "../../src/traces/write.js";
import { says, user } from "../support/builders.js";
import { DIST } from "../support/bundle.js";
import { jsonl, project, workspace } from "../support/workspace.js";

const { name, version, hash, dimensions } = await loadRubric(project());
export const RUBRIC = { name, version, hash };
export const DIMENSIONS = dimensions.map((dimension) => dimension.name);
export const rated = (...ratings) => Object.fromEntries(ratings.map((value, at) => [DIMENSIONS[at], value]));

/** A trace as L2 decided it. `ratings` are in the rubric's order. */
export function decided({ ratings = [4, 4, 4, 4], quote = "", ...more } = {}) {
  const signals = ratings.map((rating, at) => ({
    name: DIMENSIONS[at],
    tier: "L2",
    passed: rating >= 3,
    score: (rating - 1) / 4,
    critical: dimensions[at].critical,
    detail: `The judge's reason for ${rating}.`,
    judgement: {
      rating,
      quote: Array.isArray(quote) ? quote[at] : quote,
      quote_found: true,
      rubric_version: "1",
      rubric_hash: "abc",
      model: "judge",
    },
  }));
  const vetoed = signals.some(({ critical, passed }) => critical && !passed);
  return {
    case_id: "case-1",
    trial: 0,
    round: "first",
    decision: vetoed ? "reject" : "pass",
    reason: vetoed ? "critical_signal_failed" : "confidence_high",
    tiers: ["L1", "L2"],
    confidence: 0.9,
    coverage: 1,
    hard_errors: [],
    dimensions: rated(...ratings),
    judge: { request: "A refund.", confidence: 0.9 },
    signals,
    ...more,
  };
}

export function item(
  case_id,
  { steps = [user(`Ask ${case_id}.`), says("Done.")], picked, crash, ...more } = {},
) {
  const input = steps.find(({ role }) => role === "user")?.text ?? "";
  const transcript = { case_id, trial: 0, place: { file: "traces.jsonl" }, input, expect: {}, steps, crash };
  return {
    trace_hash: traceHash(transcript, (text) => text),
    picked: picked ?? { reason: "random", probability: 0.25 },
    decided: decided({ case_id, ...more }),
    transcript,
  };
}

export function queueText(items, run = {}) {
  const usual = { stage: "patrol", time: "2026-01-10T08:00:00.000Z", agent_version: "v7", rubric: RUBRIC };
  return jsonl([{ version: 1, ...usual, ...run, traces: items.length }, ...items]);
}

/** A project whose last run queued `items`. */
export function queued(items, { config, run, files } = {}) {
  return workspace({
    "tiergate.yml": stringify({ cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, ...config }),
    "cases.jsonl": '{"id": "old", "input": "Where is order 7?"}\n',
    ".tiergate/run/review.jsonl": queueText(items, run),
    ...files,
  });
}

export async function labelsIn(dir) {
  return readLabels(await findLabelFiles([join(dir, "tiergate.labels")], dir));
}

/** Node's arguments for the CLI as a process of its own, which a test can kill. */
export const CLI = [join(DIST, "cli.js")];

export const addressIn = (text) => /http:\/\/127\.0\.0\.1:\d+\/\w+\//.exec(text)?.[0];

/** Starts `tiergate review` in this process. `ended` resolves to its result, and `stop` is Ctrl-C. */
export async function startReview(cwd, ...flags) {
  const interruption = new AbortController();
  const printed = { stdout: "", stderr: "" };
  let ready = (_address) => {};
  const address = new Promise((resolve) => {
    ready = resolve;
  });
  const stream = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        printed[name] += chunk;
        if (addressIn(printed.stderr)) ready(addressIn(printed.stderr));
        done();
      },
    });
  const ended = main(["review", "--no-open", "--json", ...flags], {
    program: ["tiergate"],
    cwd,
    env: { USER: "reviewer-a", SHOP_API_KEY: "sk-very-secret" },
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    signal: interruption.signal,
  }).then((code) => ({ code, json: JSON.parse(printed.stdout) }));
  const stop = () => {
    interruption.abort();
    return ended;
  };
  onTestFinished(stop);
  const url = await Promise.race([address, ended.then(() => Promise.reject(new Error(printed.stderr)))]);
  return { url, ended, stop, printed };
}

/** Sends what the page sends. */
export function post(url, path, body) {
  return fetch(url + path, {
    method: "POST",
    headers: { origin: new URL(url).origin },
    body: JSON.stringify(body),
  });
}
