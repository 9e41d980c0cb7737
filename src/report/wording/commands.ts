// The commands that advice names. Each can be pasted into a shell as it stands, and does what its sentence says.

import type { Provenance } from "../../domain/run.js";
import { count } from "../../text/phrases.js";

/** How to pin in the project of a run. */
export interface PinCommands {
  /** Makes what the run evaluated the baseline. */
  thisVersion: string;
  /** The same without `--traces`, to which other flags are added. */
  bare: string;
  /** The traces come from files, so no command can make more of them. */
  fromFiles: boolean;
}

export const PLAIN_PIN: PinCommands = {
  thisVersion: "tiergate pin",
  bare: "tiergate pin",
  fromFiles: false,
};

/** Recorded trials are new files, which only the user can name. */
export function addTrialsCommand(trials: number, { bare, fromFiles }: PinCommands): string {
  return `${bare} --add-trials ${fromFiles ? "--traces NEW_FILES" : trials}`;
}

/** More trials must be of the pinned version, never of the one under test. */
export function addTrials(trials: number, pin: PinCommands): string {
  const command = `\`${addTrialsCommand(trials, pin)}\``;
  return pin.fromFiles
    ? `record ${count(trials, "more trial")} of the pinned version, and run ${command}`
    : `run ${command} on the pinned version`;
}

/** A word as a shell needs it. */
export function shellWord(word: string): string {
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

const READS_CONFIG =
  /`tiergate\s+(?:pin|run|merge|doctor|calibrate|agree|health|review|promote)\b(?!\s+--(?:config|help))/g;

/** Advice from code that does not know the config's path would act on another project. This adds the path to it. */
export function withConfig(advice: string, config: string | undefined): string {
  if (config === undefined) return advice;
  return advice.replace(READS_CONFIG, (start) => `${start} --config ${shellWord(config)}`);
}

/** Another command on the config that a run had. The run's own command has it quoted for a shell already. */
export function projectCommand(name: string, { command }: Provenance): string {
  return `tiergate ${name}${/^tiergate run( --config .+?) --stage /.exec(command)?.[1] ?? ""}`;
}

/** The folder of an earlier release does not have the whole command. */
export function pinAgain(provenance: Provenance): string {
  return provenance.pin_command ?? projectCommand("pin", provenance);
}
