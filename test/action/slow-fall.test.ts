import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tiergate } from "../support/cli.js";
import { workspace, writeFiles } from "../support/workspace.js";
import { BASELINE, project, team, traces } from "./team.js";

test("the comment that asks for approval tells of a fall that only an earlier pin shows", async () => {
  const cwd = workspace(project());
  const pin = async (failing) => {
    writeFiles(cwd, { "traces.jsonl": traces(failing) });
    expect((await tiergate(["pin"], { cwd })).code).toBe(0);
    return { "traces.jsonl": traces(failing), [BASELINE]: readFileSync(join(cwd, BASELINE), "utf8") };
  };
  const { open, commit } = await team({ ...project(), ...(await pin(0)) });
  const propose = async (failing) => {
    const files = await pin(failing);
    const pull = open(files, { branch: `pin-${failing}` });
    const { result } = await pull.check();
    commit("main", files);
    expect(result().bar.approved).toBe(false);
    expect(result().grounds.map(({ code }) => code)).not.toContain("significant_drop");
    return pull.comments()[0];
  };
  expect(await propose(4)).not.toContain("since an earlier pin");
  await propose(8);
  expect(await propose(12)).toMatch(/worse since an earlier pin.*100% to 70%/);
});
