import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DIST, ROOT } from "../support/bundle.js";
import { APPROVE, BASELINE, pinned, pinnedProject, project, team, traces } from "./team.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const action = parse(read("action.yml"));
const page = read("docs/workflows.md");
const recipes = readdirSync(join(ROOT, "examples/workflows")).map((name) => `examples/workflows/${name}`);

test.each(recipes)("%s is linked from the docs, and gives the Action only inputs that it has", (path) => {
  expect(page).toContain(`](../${path})`);
  const steps = Object.values(parse(read(path)).jobs ?? {}).flatMap((job) => job.steps);
  const given = steps.flatMap((step) =>
    step.uses === "OWNER/tiergate@v1" ? Object.keys(step.with ?? {}) : [],
  );
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(given));
});

test("the required job fetches the base with the merge, and no upload can fail it", () => {
  const stepsOf = (recipe) => parse(read(`examples/workflows/${recipe}`)).jobs["tiergate-pr"].steps;
  const using = (name) =>
    ["tiergate.yml", "matrix.yml"].flatMap(stepsOf).filter(({ uses }) => uses.includes(name));
  expect(using("checkout").map((step) => step.with["fetch-depth"])).toEqual([2, 2]);
  expect(using("upload-artifact").map((step) => step["continue-on-error"])).toEqual([true, true]);
});

test.each(["tiergate", "matrix", "release", "scheduled", "patrol"])(
  "%s.yml uploads what `review` needs from each verdict but a push's",
  (name) => {
    const {
      "tiergate-push": _,
      shard,
      publish,
      ...jobs
    } = parse(read(`examples/workflows/${name}.yml`)).jobs;
    for (const { steps } of Object.values(jobs)) {
      expect(steps.find(({ id }) => id === "gate").uses).toBe("OWNER/tiergate@v1");
      const { path, "include-hidden-files": withHidden } = steps.at(-1).with;
      expect([path.match(/[\w.]+$/gm), withHidden]).toEqual([
        ["report.html", "review.jsonl", "result.json", "decisions.jsonl"],
        true,
      ]);
    }
  },
);

test("what the docs quote from a recipe stands in it", () => {
  const unindented = (text) => text.replace(/^ +/gm, "");
  const quotes = [...page.matchAll(/```yaml\n# (?!tiergate\.yml)(.*)\n([^`]+)```/g)];
  expect(quotes).not.toEqual([]);
  for (const [, path, quote] of quotes) expect(unindented(read(path))).toContain(unindented(quote));
});

test("the docs list the inputs and outputs of action.yml", () => {
  const listed = (heading) =>
    page
      .split(`| ${heading} |`)[1]
      .split("\n\n")[0]
      .match(/(?<=^\| `)[\w-]+/gm);
  expect(listed("input")).toEqual(Object.keys(action.inputs));
  expect(listed("output")).toEqual(Object.keys(action.outputs));
});

/** A runner for `team` that runs the script of GitLab's merge request job in a shell. */
async function gitlab({ cwd, payload: { pull_request: pull } }) {
  const { script } = parse(read("examples/workflows/gitlab-ci.yml"))["tiergate-pr"];
  const env = {
    PATH: process.env.PATH,
    CLI: join(DIST, "cli.js"),
    CI_MERGE_REQUEST_DIFF_BASE_SHA: pull.base.sha,
    CI_MERGE_REQUEST_LABELS: pull.labels.map(({ name }) => name).join(","),
  };
  const lines = ['tiergate() { node "$CLI" "$@"; }', ...script];
  const options = { cwd, env, extendEnv: false, reject: false, input: "" };
  return (await execa("sh", ["-ec", lines.join("\n")], options)).exitCode;
}

test("on GitLab, the first baseline counts at once, and a later one only with the label", async () => {
  expect(await (await team(project(), gitlab)).open(await pinnedProject()).check()).toBe(0);
  const worse = { "traces.jsonl": traces(20) };
  const { open } = await team(await pinnedProject(), gitlab);
  const request = open({ ...worse, [BASELINE]: await pinned({ ...project(), ...worse }) });
  request.label("bug");
  expect(await request.check()).toBe(1);
  request.label(APPROVE);
  expect(await request.check()).toBe(0);
});

test("on GitLab, a merge request's own labels count only with the approval label", async () => {
  const request = (await team(await pinnedProject(), gitlab)).open({
    "tiergate.labels/a.jsonl": "Not a label.",
  });
  expect(await request.check()).toBe(0);
  request.label(APPROVE);
  expect(await request.check()).toBe(2);
});
