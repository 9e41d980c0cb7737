// The commands in advice. Each does what its sentence says.

import type { Provenance } from "../../domain/run.js";
import { type Commands, commandsFor, listFlag, NPX } from "../../text/commands.js";
import { count } from "../../text/phrases.js";

/** One or more sentences for each code of a notice. */
export type NoticeWords<Data> = { [Code in keyof Data]: (data: Data[Code], commands: Commands) => string };

/** Recorded trials are new files, which only the user can name. */
export function addTrialsCommand(trials: number, { pin, fromFiles }: Commands): string {
  return pin("--add-trials", ...(fromFiles ? ["--traces", "NEW_FILES"] : [String(trials)]));
}

/** More trials must be of the pinned version, never of the one under test. */
export function addTrials(trials: number, pin: Commands): string {
  const command = `\`${addTrialsCommand(trials, pin)}\``;
  return pin.fromFiles
    ? `record ${count(trials, "more trial")} of the pinned version, and run ${command}`
    : `run ${command} on the pinned version`;
}

/** The commands for a stored run, as whoever started it would type them. */
export function commandsIn({ config, invocation = { program: NPX } }: Provenance): Commands {
  return commandsFor({ ...invocation, config });
}

/** Such as "label a new run with `npx tiergate review`". */
export function labelAdvice(run: string, { of, isRemote }: Commands): string {
  return `${isRemote ? `download the artifact of ${run}, and label it` : `label ${run}`} with \`${of("review")}\``;
}

/** More characters than this would not fit in a sentence, and so many cases are most of a pin. */
const ROOM_FOR_IDS = 250;

/** The flags that pin only these cases, which is far cheaper than to pin them all. */
export function caseFlags(ids: string[]): string[] {
  return ids.join(" ").length <= ROOM_FOR_IDS ? listFlag("--case", ids) : [];
}
