// The commands in advice. Each does what its sentence says.

import { type Commands, shellWord } from "../../text/commands.js";
import { count } from "../../text/phrases.js";

/** One or more sentences for each code of a notice. */
export type NoticeWords<Data> = { [Code in keyof Data]: (data: Data[Code], commands: Commands) => string };

/** Recorded trials are new files, which only the user can name. */
export function addTrialsCommand(trials: number, { pin, fromFiles }: Commands): string {
  return `${pin()} --add-trials ${fromFiles ? "--traces NEW_FILES" : trials}`;
}

/** More trials must be of the pinned version, never of the one under test. */
export function addTrials(trials: number, pin: Commands): string {
  const command = `\`${addTrialsCommand(trials, pin)}\``;
  return pin.fromFiles
    ? `record ${count(trials, "more trial")} of the pinned version, and run ${command}`
    : `run ${command} on the pinned version`;
}

const READS_CONFIG =
  /`tiergate\s+(?:pin|run|merge|doctor|calibrate|agree|health|review|promote)\b(?!\s+--(?:config|help))/g;

/** Advice from code that does not know the config's path would act on another project. This adds the path to it. */
export function withConfig(advice: string, config: string | undefined): string {
  if (config === undefined) return advice;
  return advice.replace(READS_CONFIG, (start) => `${start} --config ${shellWord(config)}`);
}
