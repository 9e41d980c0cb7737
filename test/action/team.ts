import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { expect } from "vitest";
import { stringify } from "yaml";
import { tiergate } from "../support/cli.js";
import { createGitHub, REPOSITORY } from "../support/github.js";
import { serve } from "../support/server.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";
import { GIT_SETTINGS, runSource, TOKEN } from "./runner.js";

export const APPROVE = "tiergate:approve";
export const OVERRIDE = "tiergate:override";
export const BASELINE = "tiergate.baseline.jsonl";

const each = (count, make) => jsonl(Array.from({ length: count }, (_, n) => make(n)));

export const config = (more = {}) =>
  stringify({ cases: "cases.jsonl", agent: { traces: "traces.jsonl" }, ...more });

export const cases = (count = 40, more = () => ({})) =>
  each(count, (n) => ({
    id: `c${n}`,
    input: `Refund ${n}.`,
    expect: { contains: ["refunded"] },
    ...more(n),
  }));

/** Recorded traces, of which the first `failing` lack the required fact. */
export const traces = (failing = 0, count = 40) =>
  each(count, (n) => ({
    case_id: `c${n}`,
    output: n < failing ? "Sorry, no." : `Order ${n} is refunded.`,
    outcome: n >= failing,
  }));

export const project = (more) => ({
  "tiergate.yml": config(more),
  "cases.jsonl": cases(),
  "traces.jsonl": traces(),
});

const baselines = new Map();

/** The baseline that `pin` writes for a project's files. Most tests start from the same project, so it is kept. */
export async function pinned(files, env = {}) {
  // A judge's port can come up again in another test, with other answers. Only a judge needs an environment.
  const key = Object.keys(env).length === 0 ? JSON.stringify(files) : Symbol();
  if (!baselines.has(key)) {
    const cwd = workspace(files);
    const { code, stderr } = await tiergate(["pin"], { cwd, env });
    expect(code, stderr).toBe(0);
    baselines.set(key, readFileSync(join(cwd, BASELINE), "utf8"));
  }
  return baselines.get(key);
}

export async function pinnedProject(more, files = {}, env = {}) {
  const all = { ...project(more), ...files };
  return { ...all, [BASELINE]: await pinned(all, env) };
}

/** Prepares a checkout that lacks the content of one file, as a partial clone does when it cannot fetch. */
export const losing = (id) => (cwd) => rmSync(join(cwd, ".git/objects", id.slice(0, 2), id.slice(2)));

/** As a job that records its traces does. Otherwise they would be older than any change to the agent. */
function recordAgain(cwd) {
  const later = new Date(Date.now() + 1000);
  for (const file of globSync("**/*traces*.jsonl", { cwd, absolute: true })) utimesSync(file, later, later);
}

function outputOf(program, args, cwd) {
  const who = { NAME: "Test", EMAIL: "test@example.com", DATE: "2020-01-01T00:00:00Z" };
  const names = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(who).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  const env = { PATH: process.env.PATH, ...GIT_SETTINGS, ...Object.fromEntries(names) };
  return String(execFileSync(program, args, { cwd, env, stdio: "pipe" })).trim();
}

export function gitIn(cwd) {
  return (...args) => outputOf("git", args, cwd);
}

/** Runs git commands in one shell, which starts a process far more cheaply than a test's large worker does. */
const inShell = (cwd, commands, ...args) => outputOf("sh", ["-ec", commands.join("\n"), "sh", ...args], cwd);

/** What `git init` writes, with `settings` at the end of its config. */
function initRepository(cwd, settings = "") {
  writeFiles(cwd, {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/config": `[core]\nrepositoryformatversion = 0\nfilemode = true\nbare = false\n${settings}`,
  });
  for (const folder of ["objects", "refs"]) mkdirSync(join(cwd, ".git", folder));
}

/** Nothing here packs refs, so each branch is a file. */
const tipOf = (origin, branch) => readFileSync(join(origin, ".git/refs/heads", branch), "utf8").trim();

/**
 * A team's repository on a loopback GitHub, with `files` on main. Every commit is dated years before any label.
 * A run gets a fresh checkout of depth 1, as from actions/checkout.
 */
export async function team(files, runner = runSource) {
  const origin = workspace();
  const git = gitIn(origin);
  const github = createGitHub(origin);
  const api = await serve(github.handle);
  initRepository(origin);

  /** A file that is null is deleted. `from` starts the branch afresh, as a force push does. */
  const commit = (branch, changed, from) => {
    if (github.activity.length > 0) git("checkout", "--quiet", "-B", branch, from ?? branch);
    for (const [name, content] of Object.entries(changed)) {
      if (content === null) rmSync(join(origin, name));
      else writeFiles(origin, { [name]: content });
    }
    inShell(origin, ["git add --all", 'git commit --quiet --allow-empty -m "$1"'], `Change ${github.id()}`);
    const after = tipOf(origin, branch);
    github.activity.push({ ref: `refs/heads/${branch}`, after, timestamp: github.now() });
    return after;
  };

  /** `credentials` is actions/checkout's `persist-credentials`. Without `git`, there are only the files. */
  const run = (name, ref, payload, options = {}) => {
    const { credentials = true, depth = 1, git: keepGit = true, prepare, revision = ref, ...rest } = options;
    const cwd = workspace();
    const sha = /^[0-9a-f]{40}$/.test(revision) ? revision : git("rev-parse", revision);
    const remote = `[remote "origin"]\nurl = ${api}/${REPOSITORY}\nfetch = +refs/heads/*:refs/remotes/origin/*\n`;
    const header = `AUTHORIZATION: basic ${btoa(`x-access-token:${TOKEN}`)}`;
    initRepository(cwd, remote + (credentials ? `[http "${api}/"]\nextraheader = ${header}\n` : ""));
    const checkOut = ['git fetch --quiet --no-auto-gc --depth="$1" "$2" "$3"', 'git checkout --quiet "$3"'];
    inShell(cwd, checkOut, String(depth), `file://${origin}`, sha);
    if (!keepGit) rmSync(join(cwd, ".git"), { recursive: true });
    prepare?.(cwd);
    if (options.records !== false) recordAgain(cwd);
    return runner({ cwd, api, name, ref, sha, payload, run: github.id(), ...rest });
  };

  commit("main", files);
  const self = { git, github, api, origin, commit, run };
  return { ...self, open: (changed, options) => openPull(self, changed, options) };
}

/** `above` stacks it on another pull request. */
function openPull(
  { git, github, origin, commit, run },
  changed,
  { branch = "change", fork = false, above } = {},
) {
  const number = github.pulls.size + 1;
  const from = above?.branch ?? "main";
  const base = { ref: from, sha: tipOf(origin, from) };
  const repo = { full_name: fork ? "someone/demo" : REPOSITORY };
  const head = { ref: branch, sha: commit(branch, changed, from), repo };
  const pull = {
    number,
    base,
    head,
    labels: [],
    events: [],
    stack: above ? { base: { ref: "main" } } : null,
  };
  github.pulls.set(number, pull);
  let event = { action: "opened", pull_request: structuredClone(pull) };
  const happened = (action, more) => {
    event = { action, pull_request: structuredClone(pull), ...more };
  };
  /** GitHub's test merge, which changes only when one of its two sides does. */
  const merges = new Map();
  const merged = () => {
    const into = above?.merged() ?? tipOf(origin, base.ref);
    const sides = `${into} ${tipOf(origin, branch)}`;
    if (!merges.has(sides)) {
      const merge = ['git checkout --quiet --detach "$1"', 'git merge --quiet --no-ff --no-edit "$2"'];
      inShell(origin, merge, into, branch);
      merges.set(sides, readFileSync(join(origin, ".git/HEAD"), "utf8").trim());
    }
    return merges.get(sides);
  };
  return {
    push: (more, from) => {
      head.sha = commit(branch, more, from);
      happened("synchronize");
    },
    label: (name) => {
      pull.labels.push({ name });
      pull.events.push({ event: "labeled", label: { name }, created_at: github.now() });
      happened("labeled", { label: { name } });
    },
    unlabel: (name) => {
      pull.labels = pull.labels.filter((label) => label.name !== name);
      pull.events.push({ event: "unlabeled", label: { name }, created_at: github.now() });
      happened("unlabeled", { label: { name } });
    },
    /** A branch that does not exist yet starts at main. */
    retarget: (ref) => {
      const changes = { base: { ref: { from: base.ref }, sha: { from: base.sha } } };
      if (!git("branch", "--list", ref)) git("branch", ref, "main");
      Object.assign(base, { ref, sha: git("rev-parse", ref) });
      pull.events.push({ event: "base_ref_changed", created_at: github.now() });
      happened("edited", { changes });
    },
    close: (fields) => Object.assign(pull, { state: "closed", ...fields }),
    branch,
    merged,
    event: () => event,
    /** The workflow's run for the last thing that happened. */
    check: ({ payload = event, ...options } = {}) =>
      run("pull_request", `refs/pull/${number}/merge`, payload, { revision: merged(), ...options }),
    queue: (options) => {
      const base_sha = tipOf(origin, "main");
      const head_ref = `refs/heads/gh-readonly-queue/main/pr-${number}-${base_sha}`;
      const head_sha = merged();
      const payload = {
        action: "checks_requested",
        merge_group: { base_sha, base_ref: "refs/heads/main", head_sha, head_ref },
      };
      return run("merge_group", head_ref, payload, { revision: head_sha, ...options });
    },
    comments: () => github.comments.filter(({ issue }) => issue === number).map(({ body }) => body),
  };
}
