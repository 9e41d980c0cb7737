// A trial shares its pinned twin's luck only where replay saved some of its main conversation. Otherwise it is better
// compared with all of the case's pinned trials.

import { isModels, type RequestDifference } from "../../domain/recording.js";
import { asFields, asList } from "../../text/json.js";
import { toolListIn } from "../../traces/tools.js";
import { type ModelCall, wasReplayed } from "./tape.js";

const INSTRUCTIONS = /^(model|tools|toolConfig|instructions|system|system_?[iI]nstruction)\b/;
const FIRST_MESSAGE = /^(messages|input)\[0\]/;

/**
 * Whether only calls on the side were replayed, such as a guardrail's or an embedding's, and the conversation itself
 * went live under new instructions. A trial that left its recording by chance, as after a tool's failure, must stay a
 * pair: to compare only those with all pinned trials would bias the test.
 */
export function replayedOnlyOnTheSide(
  calls: ModelCall[],
  difference: RequestDifference | undefined,
): boolean {
  const asked = calls.filter(isModels);
  const live = asked.find((call) => !wasReplayed(call));
  if (!live || !difference || asked.filter(wasReplayed).some(offersTools)) return false;
  const { messages, input } = asFields(live.request);
  const { role } = asFields(asList(messages ?? input)[0]);
  const startsWithInstructions = role === "system" || role === "developer";
  return INSTRUCTIONS.test(difference.at) || (startsWithInstructions && FIRST_MESSAGE.test(difference.at));
}

function offersTools({ request }: ModelCall): boolean {
  return asList(toolListIn(asFields(request))).length > 0;
}
