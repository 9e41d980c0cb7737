import type { Estimate } from "../domain/run.js";
import { dollars, fixed } from "../text/numbers.js";
import { count, tierWords } from "../text/phrases.js";
import { type Block, bullets, type Line, warning } from "./outline.js";
import { renderOutline, type Style } from "./terminal.js";
import { TIER_NAMES } from "./wording/run.js";

export function renderEstimate(estimate: Estimate, style: Style): string {
  const judges = (["L2", "L3"] as const).flatMap((tier) =>
    estimate[tier] ? [{ tier, ...estimate[tier] }] : [],
  );
  const rows = judges.map(({ tier, traces, requests, cached, input_tokens, output_tokens, usd }) => [
    TIER_NAMES[tier],
    ...[traces, requests, cached, input_tokens, output_tokens].map((amount) => fixed(amount)),
    usd === null ? "no prices" : dollars(usd),
  ]);
  const head = ["tier", "conversations", "requests", "cached", "tokens in", "tokens out", "cost"];
  const table: Block = { kind: "table", head, align: "lrrrrrr", rows };
  const caveats: Line[] = [["Tokens are estimates. Retries, second asks and further votes come on top."]];
  if (estimate.agent_runs > 0) {
    caveats.push([
      "The agent was not run, so every conversation is taken to reach the judge, and its own length is not counted. Confirming trials and further rounds come on top.",
    ]);
  }
  if (estimate.planted_copies)
    caveats.push([
      `The judge's row includes ${estimate.agent_runs > 0 ? "up to " : ""}${count(estimate.planted_copies, "copy", "copies")} with a planted fault.`,
    ]);
  if (estimate.L3)
    caveats.push([
      "Verification is counted for every conversation that the rules do not reject, which is the most it gets.",
    ]);
  const work =
    estimate.agent_runs > 0
      ? `${count(estimate.agent_runs, "run")} of the agent`
      : count(estimate.traces, "conversation");
  const sections = [{ blocks: [table, ...estimate.warnings.map(warning)] }, { blocks: bullets(caveats) }];
  const headline = `Dry run: ${count(estimate.requests, "judge request")} for ${work}`;
  const lead = [
    [`${estimate.stage} · ${tierWords(estimate.tiers)} · nothing was sent, and there is no verdict`],
  ];
  return renderOutline({ tone: "good", headline, lead, sections: judges.length > 0 ? sections : [] }, style);
}
