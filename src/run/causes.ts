// Gives each cause that the gate's grouping finds its example and its command.

import type { Assessment } from "../domain/gate.js";
import type { Cause } from "../domain/result.js";
import type { Transcript } from "../domain/transcript.js";
import type { CauseWithExample } from "../gate/causes.js";
import { type FoundCause, findCauses } from "../gate/causes.js";
import { fitsFault, signalIn } from "../gate/findings.js";
import { isRejected, shareWhere } from "../gate/trials.js";
import type { Gathered } from "../store/shard.js";
import { groupBy } from "../text/keys.js";
import { type RunContext, runFlags } from "./context.js";
import { partFlags } from "./part.js";
import { commandsOf } from "./setup.js";

/** The characters that the ids in a command may take. It has to fit in a comment, beside those of other causes. */
const ROOM_FOR_IDS = 800;

/** A shard sees too few of the cases to tell, and a part's cases were picked for how they did. */
export function runCauses(
  context: RunContext,
  gathered: Gathered,
  { reasons }: Assessment,
  written: Transcript[],
): CauseWithExample[] {
  const { setup, request, results } = context;
  if (request.shard || request.part) return [];
  const { alpha } = setup.project.config.gate;
  const transcripts = groupBy(written, ({ case_id }) => case_id);
  const isPatrol = request.stage === "patrol";
  return findCauses({ cases: results.cases, reasons, alpha }).map((found) => ({
    found,
    ...chooseExample(found, context, transcripts),
    rerun: isPatrol ? undefined : rerun(context, gathered, found),
  }));
}

/** How many of the cases that got worse the most are looked through for a clear example. */
const EXAMPLES_TRIED = 200;

/** The clearest is a kept conversation that has this fault alone, in a case that did well when it was pinned. */
function chooseExample(
  { cases, likeness }: FoundCause,
  { results }: RunContext,
  transcripts: Map<string, Transcript[]>,
): Pick<CauseWithExample, "trace" | "signal" | "transcript"> {
  const kept = cases.filter((id) => transcripts.has(id));
  const examples = (
    kept.length > 0 ? [...kept.slice(0, EXAMPLES_TRIED), ...cases.slice(0, 1)] : cases.slice(0, 1)
  )
    .map((id) => results.get(id))
    .flatMap(({ id, trials, confirming, baseline }) =>
      [...trials, ...confirming].flatMap((trace) => {
        const signal = trace.decision === "error" ? undefined : signalIn(trace, likeness);
        if (!signal) return [];
        const transcript = transcripts.get(id)?.find(({ trial }) => trial === trace.trial);
        const others = signal.faults?.filter((fault) => !fitsFault(likeness, fault)).length ?? 0;
        const wasBad = baseline.length > 0 ? shareWhere(baseline, isRejected) : 0;
        return [
          { trace, signal, transcript, flaws: (transcript ? 0 : 4) + 2 * wasBad + Math.min(1, others) },
        ];
      }),
    );
  return examples.reduce((best, each) => (each.flaws < best.flaws ? each : best));
}

/** The command that runs a cause's cases again, as this run did. Those that were no better when pinned would only distract. */
function rerun(
  { setup, request, results, stage }: RunContext,
  { looks }: Gathered,
  { cases, worse }: FoundCause,
): Pick<Cause, "command" | "command_cases"> {
  let room = ROOM_FOR_IDS;
  const ids = cases.slice(0, worse || cases.length).filter((id, at) => {
    room -= id.length + 1;
    return at === 0 || room >= 0;
  });
  // A part takes no further rounds, and the finding may have come in one of them.
  const trials = Math.max(...ids.map((id) => results.get(id).trials.length));
  const hadMore = looks.confirming && trials > (request.trials ?? stage.trials);
  const { seed } = results.policy;
  const command = commandsOf(setup).of(
    "run",
    ...[
      ...["--stage", request.stage],
      ...(seed === setup.project.config.seed ? [] : ["--seed", String(seed)]),
      ...runFlags(hadMore ? { ...request, trials } : request),
      ...partFlags({ cases: ids }),
    ],
  );
  return ids.length < cases.length ? { command, command_cases: ids.length } : { command };
}
