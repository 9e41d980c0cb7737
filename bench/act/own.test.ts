import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { team } from "../../test/action/team.js";
import { ROOT } from "../../test/support/bundle.js";
import { copyExample } from "../../test/support/example.js";
import { actRunner, copyAction } from "./runner.js";

const own = (path) => ({ [path]: readFileSync(join(ROOT, path), "utf8") });

test("ci.yml: the Action passes the example's first version and blocks its second", async () => {
  const { run, origin, commit } = await team(own(".github/workflows/ci.yml"), actRunner());
  copyExample(join(copyAction(origin), "examples/weather"));
  commit("main", {});
  const { jobs, outputs, log } = await run("push", "refs/heads/main", {}, { job: "example" });
  expect([jobs, outputs.verdict], log).toEqual([{ example: "success" }, "block"]);
});

test("release.yml: v1 follows the highest version, and a tag that is not the package's is refused", async () => {
  const passing = "on: workflow_call\njobs: { test: { runs-on: ubuntu-latest, steps: [{ run: 'true' }] } }";
  const files = { ...own(".github/workflows/release.yml"), ".github/workflows/ci.yml": passing };
  const { run, commit, git } = await team(files, actRunner());
  const release = async (version, tag = `v${version}`) => {
    git("tag", tag, commit("main", { "package.json": JSON.stringify({ version }) }));
    const { jobs, gh } = await run("push", `refs/tags/${tag}`, {});
    return [jobs.release, gh.split(" ")[2], git("describe", "--tags", "--match=v1.*", "v1")];
  };
  expect(await release("1.9.0")).toEqual(["success", "v1.9.0", "v1.9.0"]);
  expect(await release("1.10.0")).toEqual(["success", "v1.10.0", "v1.10.0"]);
  expect(await release("1.9.1")).toEqual(["success", "v1.9.1", "v1.10.0"]);
  expect(await release("1.9.1", "v1.11.0")).toEqual(["failure", undefined, "v1.10.0"]);
});
