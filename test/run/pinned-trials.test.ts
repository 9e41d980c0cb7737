import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { alignSteps } from "../../src/report/alignment.js";
import { TranscriptKeeper } from "../../src/run/transcripts.js";
import { shop } from "../replay/setup.js";
import { decided, signal, transcript } from "../report/records.js";

test("a transcript has its twin, or else a pinned trial, and the run's folder alone shows both", async () => {
  const { cli, version, lines, read, dir } = await shop({ count: 2 });
  await cli("pin");
  const works = version.act;
  version.act = (name, order) => (name === "refund" ? "Error: no payments." : works(name, order));
  const kept = async (flags) => {
    await cli(`run --stage push --trials 3 ${flags}`.trim());
    return lines(".tiergate/run/transcripts.jsonl").filter(({ case_id }) => case_id === "order-0");
  };

  const replayed = await kept("");
  expect(replayed.slice(0, 3).map(({ before }) => [before.trial, before.twin])).toEqual([
    [0, true],
    [1, true],
    [0, false],
  ]);
  const [{ before, steps }] = replayed;
  const first = alignSteps(before.steps, steps).find(({ differs }) => differs);
  expect(before.steps[first.before].calls[0].result.text).toBe("Done for 0: refund-code.");

  const page = read(".tiergate/run/report.html");
  rmSync(join(dir, "kept"), { recursive: true });
  await cli("report .tiergate/run --out again");
  expect(read("again/report.html")).toBe(page);

  const [unrecorded] = await kept("--no-replay");
  expect(unrecorded.before).toMatchObject({ twin: false, rejected: 0, trials: 2 });
  expect([unrecorded.before.steps, unrecorded.before.tools.includes("refund")]).toEqual([undefined, true]);
});

test("new failures are kept before old ones, and those before traces that were only rated lower", () => {
  const passing = { decision: "pass", dimensions: { tone: 5 }, signals: [] };
  const failing = { decision: "reject", dimensions: {}, signals: [signal()] };
  const offered = [
    [passing, decided("same", "pass", { dimensions: { tone: 5 } })],
    [passing, decided("lower", "pass", { dimensions: { tone: 3 } })],
    [failing, decided("old", "reject")],
    [failing, decided("new", "reject", { signals: [signal({ name: "identity_first" })] })],
  ];
  const kept = (keeper) => {
    for (const [order, [pinned, trace]] of offered.entries())
      keeper.offer({ baseline: [pinned], order }, trace, () => transcript(trace.case_id));
    return keeper.transcripts().map(({ case_id }) => case_id);
  };
  expect(kept(new TranscriptKeeper())).toEqual(["new", "old", "lower"]);
  expect(kept(new TranscriptKeeper(true))).toEqual(["new", "old", "lower", "same"]);
});
