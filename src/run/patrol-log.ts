import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { recordedTraces } from "../agent/recorded.js";
import type { AgentConfig } from "../config/agent.js";
import { InputError, type Place } from "../errors.js";
import { isTorn } from "../flywheel/labels/store.js";
import type { Trace } from "../traces/trace.js";

/** Streams one file of production. A log that is being written may end in half a line, which goes to `onCut`. */
export async function* loggedTraces(
  file: string,
  agent: AgentConfig,
  onCut: (place: Place) => void = () => {},
): AsyncGenerator<Trace> {
  let traces = 0;
  try {
    for await (const trace of recordedTraces([file], agent, { production: true })) {
      traces++;
      yield trace;
    }
  } catch (error) {
    if (!(error instanceof InputError && error.place && (await isAtCutEnd(error)))) throw error;
    // Spans make traces only once their file has ended.
    if (traces === 0 && error.place.line !== 1) {
      const mend = "If it is still being written, give patrol a closed file, or a copy without that line.";
      throw new InputError("The file ends in the middle of a line.", mend, error.place);
    }
    onCut(error.place);
  }
}

/** `readLines` would refuse a cut that falls within a character. */
async function isAtCutEnd({ problem, place }: InputError): Promise<boolean> {
  if (place?.line === undefined || !/^This is not (valid JSON|UTF-8)/.test(problem)) return false;
  let [line, isCut] = [0, false];
  for await (const text of createInterface({ input: createReadStream(place.file), crlfDelay: Infinity })) {
    if (++line >= place.line && text.trim() !== "") isCut = line === place.line && isTorn(text.trim());
  }
  return isCut;
}
