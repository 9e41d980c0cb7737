import type { GateResult, Reason, Verdict } from "../domain/result.js";
import type { GateInput } from "./input.js";

const PRECEDENCE: Verdict[] = ["block", "error", "inconclusive", "pass"];

type Ruling = Pick<GateResult, "verdict" | "exit_code" | "reasons" | "grounds" | "overridden_by">;

/** The gravest ground gives the verdict. With no ground at all there is none to give, which is a bug. */
export function ruling(found: Reason[], stage: Pick<GateInput, "onInconclusive" | "override">): Ruling {
  const verdict = PRECEDENCE.find((each) => found.some((reason) => reason.verdict === each));
  if (!verdict) throw new Error("A verdict needs at least one ground.");
  const shown: Verdict[] = verdict === "block" ? ["block", "error"] : [verdict];
  const grounds = shown.flatMap((each) => found.filter((reason) => reason.verdict === each));
  const result = { verdict, reasons: grounds.map(({ message }) => message), grounds };
  if (verdict === "error") return { ...result, exit_code: 2 };
  const fails = verdict === "block" || (verdict === "inconclusive" && stage.onInconclusive === "fail");
  if (!fails) return { ...result, exit_code: 0 };
  const coverable = grounds.every((reason) => reason.verdict !== "error" && reason.code !== "bar_moved");
  return stage.override && coverable
    ? { ...result, exit_code: 0, overridden_by: stage.override }
    : { ...result, exit_code: 1 };
}

/** A shard fails only where its evidence is missing, which no merge could mend. */
export function shardRuling(found: Reason[], { index, count }: NonNullable<GateInput["shard"]>): Ruling {
  const partial: Reason = {
    verdict: "inconclusive",
    code: "shard",
    message: `shard ${index} of ${count} was evaluated, and has no verdict of its own`,
    next: "Run `tiergate merge` on the folders of all the shards.",
    cases: [],
  };
  return ruling([...found.filter(({ verdict }) => verdict === "error"), partial], { onInconclusive: "warn" });
}
