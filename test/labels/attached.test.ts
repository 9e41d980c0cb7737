import { describe, expect, it } from "vitest";
import { recordedTraces } from "../../src/agent/recorded.js";
import { sourceHash } from "../../src/run/labels.js";
import { hidden, liveTeam, reworded, team, tracesOf, VERIFIER } from "../run/team.js";
import { jsonl, workspace } from "../support/workspace.js";

const FILE = "tiergate.labels/ann.jsonl";
const config = { verify: VERIFIER, review: { shares: { random: 1 } }, stages: { release: { trials: 1 } } };
const sound = () => hidden(true);

/** Fails every trace of a release in a sheet, and then gives each label the hash of another release's reading. */
async function failAll({ cli, write, lines, read }, edit = {}) {
  await cli("run --stage release");
  await cli("review --export queue.csv");
  const keys = read("queue.csv").match(/shown-\w+-\w+/g);
  write({ "done.csv": `key,pass\n${keys.map((key) => `${key},no\n`).join("")}` });
  await cli("review --import done.csv --by ann");
  write({
    [FILE]: jsonl(
      lines(FILE).map((each) => ({
        ...each,
        trace_hash: `old${each.trial}${each.case_id.slice(5)}`,
        ...edit,
      })),
    ),
  });
}

async function recorded(edit) {
  const made = team({ count: 2, config, files: { "traces.jsonl": tracesOf(2, sound) } });
  await made.cli("pin");
  await failAll(made, edit);
  return { ...made, run: async (stage = "push") => (await made.cli(`run --stage ${stage} --json`)).json };
}

describe("a label of a trace that is now read differently", () => {
  it("applies to the same record, wherever that is in its file", async () => {
    const { run, write, read } = await recorded();
    write({ "traces.jsonl": read("traces.jsonl").trim().split("\n").reverse().join("\r\n") });
    expect((await run()).counts.reject).toBe(2);
  });

  it("outranks the verifier where `verify.labels` names it", async () => {
    const { run, configure, lines } = await recorded();
    configure({ verify: { ...VERIFIER, labels: "tiergate.labels" } });
    expect((await run("release")).counts.reject).toBe(2);
    const signals = lines(".tiergate/run/decisions.jsonl")[0].signals.filter(({ tier }) => tier === "L3");
    expect(signals).toMatchObject([{ name: "label", passed: false, detail: "Labelled bad by ann." }]);
  });

  it("applies to the same reply of a live agent, and to no other", async () => {
    const made = await liveTeam({ count: 2, config: { ...config, verify: { outcome: true } } });
    await failAll(made);
    expect((await made.cli("run --stage push --json")).json.counts.reject).toBe(2);
    made.agent.closing = " Bye.";
    expect((await made.cli("run --stage push --json")).json.counts.reject).toBe(0);
  });

  it("does not apply to a new recording, and a note names it", async () => {
    const { run, write } = await recorded();
    write({ "traces.jsonl": reworded(2, sound) });
    const { counts, notes } = await run();
    expect([counts.reject, notes.join()]).toEqual([0, expect.stringMatching(/2 labels match no .*case-00/)]);
  });

  it("is named in a warning if it has no source, and `review` attaches it again", async () => {
    const { run, cli } = await recorded({ source_hash: undefined });
    expect((await run()).warnings.join()).toMatch(/2 labels match no .*case-01.*review --reattach/);
    expect((await cli("review --reattach --json")).json.attached.sort()).toEqual(["case-00", "case-01"]);
    const { counts, warnings } = await run();
    expect([counts.reject, warnings.join()]).toEqual([2, expect.not.stringContaining("--reattach")]);
    expect((await cli("review --reattach --json")).json.files).toEqual([]);
  });
});

it("two traces of one case in one record have different sources", async () => {
  const dir = workspace({
    "all.json": JSON.stringify(["Yes.", "No."].map((output) => ({ case_id: "a", output }))),
  });
  const sources = new Set();
  for await (const trace of recordedTraces(
    [`${dir}/all.json`],
    { case_id: "case_id" },
    { withSources: true },
  ))
    sources.add(sourceHash(trace));
  expect(sources.size).toBe(2);
});
