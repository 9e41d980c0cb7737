import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { runBundle } from "../action/runner.js";
import { pinnedProject, team } from "../action/team.js";
import { DIST } from "../support/bundle.js";
import { workspace } from "../support/workspace.js";

/** A text that only that library has. */
const MARKS = {
  openai: "X-Stainless-Lang",
  "@actions/cache": "ACTIONS_CACHE_SERVICE_V2",
  undici: "UND_ERR_HEADERS_OVERFLOW",
  execa: "ExecaSyncError",
};

const BUNDLE = readdirSync(DIST).filter((name) => name.endsWith(".js"));

function librariesIn(files) {
  const code = files.map((name) => readFileSync(join(DIST, name), "utf8")).join();
  return Object.keys(MARKS).filter((library) => code.includes(MARKS[library]));
}

/** The bundle's files that a process loaded, from the coverage that it wrote to `folder`. */
function loadedFiles(folder) {
  const scripts = readdirSync(folder).flatMap(
    (name) => JSON.parse(readFileSync(join(folder, name), "utf8")).result,
  );
  const files = scripts.map(({ url }) => basename(url)).filter((name) => BUNDLE.includes(name));
  expect(files).toContain("engine.js");
  return files;
}

test("an L1 run on recorded traces loads none of the large libraries, which are all in the bundle", async () => {
  const [cwd, coverage] = [workspace(await pinnedProject()), workspace()];
  execFileSync(process.execPath, [join(DIST, "cli.js"), "run", "--stage", "push"], {
    cwd,
    env: { NODE_V8_COVERAGE: coverage },
  });
  expect([librariesIn(loadedFiles(coverage)), librariesIn(BUNDLE)]).toEqual([[], Object.keys(MARKS)]);
});

test("as an Action it loads only undici, which GitHub's toolkit brings", async () => {
  const [{ run }, coverage] = [await team(await pinnedProject(), runBundle), workspace()];
  const { code } = await run("push", "refs/heads/main", {}, { env: { NODE_V8_COVERAGE: coverage } });
  expect([code, librariesIn(loadedFiles(coverage))]).toEqual([0, ["undici"]]);
});
