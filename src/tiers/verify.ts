import pLimit from "p-limit";
import { outcomeSignal } from "../cascade/known.js";
import type { Project } from "../config/load.js";
import type { Case } from "../domain/case.js";
import type { Finding, Signal } from "../domain/signal.js";
import type { Trace } from "../domain/trace.js";
import type { Host } from "../io/host.js";
import { askCommand } from "./custom/command.js";
import { codeOf } from "./custom/index.js";
import { inputWriter, toFailure, toSignal } from "./custom/protocol.js";
import type { Evaluator } from "./evaluator.js";

/** Gives nothing where it knows nothing of the trace, which leaves it to the next source. */
type Source = (trace: Trace, testCase: Case) => Finding | undefined | Promise<Finding | undefined>;

const NO_OUTCOME: Finding = {
  status: "failed",
  cause: "no_outcome",
  detail:
    'The trace has no outcome, which verify.outcome needs. Record "outcome": true or false with it, or give verify a command or a judge.',
};

/** L3, for a trace with no label: asks each source of truth, strongest first, until one has a finding. A source that fails ends the search. */
export function createVerifier(project: Project, host: Host, { judge }: { judge?: Evaluator }): Evaluator {
  const byOutcome = project.config.verify?.outcome === true;
  const deeper: (Source | undefined)[] = [commandSource(project, host), judge?.evaluate];
  const sources = [byOutcome ? outcomeSource : undefined, ...deeper];
  const needsOutcome = byOutcome && deeper.every((source) => source === undefined);
  return {
    tier: "L3",
    evaluate: async (trace, testCase) => {
      for (const source of sources) {
        const finding = await source?.(trace, testCase);
        if (finding) return finding;
      }
      return needsOutcome ? NO_OUTCOME : { status: "checked", signals: [] };
    },
  };
}

/** The signal is not critical: `verified` decides the trace, and gives it the reason `verification_failed`. */
export function truth(signal: Signal): Finding {
  return { status: "checked", signals: [signal], verified: signal.passed };
}

const outcomeSource: Source = ({ outcome }) =>
  outcome === undefined ? undefined : truth(outcomeSignal(outcome));

function commandSource({ config, dir }: Project, host: Host): Source | undefined {
  if (config.verify?.command === undefined) return undefined;
  const { command, timeout, exit_code, concurrency } = config.verify;
  const limit = pLimit(concurrency);
  const inputFor = inputWriter(config.checks, "L3", codeOf(command, dir));
  return async (trace, testCase) => {
    const reply = await limit(() =>
      askCommand({ command, timeout, exit_code }, inputFor(trace, testCase), dir, host),
    );
    if (reply.status === "broken") return toFailure("verifier_failed", "The verifier", reply, host.mask);
    if (reply.status === "skipped") return undefined;
    return truth(toSignal({ name: "verifier", tier: "L3", critical: false }, reply.finding, host.mask));
  };
}
