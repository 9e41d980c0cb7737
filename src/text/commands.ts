// The commands that advice names. Each can be pasted into a shell as it stands.

export const CONFIG_FILE = "tiergate.yml";

/** A word as a shell needs it. */
export function shellWord(word: string): string {
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The one way to write a command. `config` is the config's path from the working directory. */
export function command(config: string, name: string, flags: readonly string[] = []): string {
  return ["tiergate", name, ...(config === CONFIG_FILE ? [] : ["--config", config]), ...flags]
    .map(shellWord)
    .join(" ");
}

/** The commands for the project of a run or a pin. */
export interface Commands {
  of: (name: string, ...flags: string[]) => string;
  /** A pin on the baseline and recordings that were named, with further flags. */
  pin: (...flags: string[]) => string;
  /** Makes what the run evaluated the baseline. */
  pinThisVersion: string;
  /** The traces come from files, so no command can make more of them. */
  fromFiles: boolean;
}

/** `flags` are the `--baseline` and `--recordings` that a user typed. The Action's own copies mean nothing on another machine. */
export function commandsFor(
  config = CONFIG_FILE,
  { traces, flags = [] }: { traces?: string[]; flags?: string[] } = {},
  hasOwnTraces = false,
): Commands {
  const pin = (...more: string[]): string => command(config, "pin", [...flags, ...more]);
  return {
    of: (name, ...more) => command(config, name, more),
    pin,
    pinThisVersion: pin(...(traces ? ["--traces", ...traces] : [])),
    fromFiles: hasOwnTraces || traces !== undefined,
  };
}

/** A flag with several values. Only `--flag=value` keeps a value that starts with a dash from being read as a flag. */
export function listFlag(name: string, values: string[]): string[] {
  const needsEquals = values.length === 0 || values.some((value) => value.startsWith("-"));
  return needsEquals ? values.map((value) => `${name}=${value}`) : [name, ...values];
}
