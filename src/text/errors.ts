import { isAbsolute, relative } from "node:path";
import type { Place } from "../domain/case.js";
import type { Invocation } from "../domain/run.js";
import { type Commands, commandsFor } from "./commands.js";

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** The same place, named from `folder` if it is inside it. */
export function placeFrom(folder: string, place: Place): Place {
  if (!isAbsolute(place.file)) return place;
  const file = relative(folder, place.file).replaceAll("\\", "/");
  return file === "" || file.startsWith("../") ? place : { ...place, file };
}

/** What to do about a mistake. One that names a command is a function, since only a shell knows how to write that. */
export type Fix = string | ((commands: Commands) => string);

/** A mistake that the user can fix. Shells print its message and exit 2; any other error is a bug. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** `fix` in words. */
  readonly mend: string;

  constructor(
    readonly problem: string,
    readonly fix: Fix,
    readonly place?: Place,
  ) {
    const mend = typeof fix === "string" ? fix : fix(commandsFor());
    super(`${place ? `${describePlace(place)}: ` : ""}${problem}\n${mend}`);
    this.mend = mend;
  }
}

/** The same error, with its commands written for whoever started Tiergate in this way. */
export function withCommands(error: InputError, invocation: Invocation): InputError {
  const { problem, fix, place } = error;
  return typeof fix === "string" ? error : new InputError(problem, fix(commandsFor(invocation)), place);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** What to show for an error that ended a command. Only a bug shows its stack. */
export function describeError(
  error: unknown,
  { cwd, invocation }: { cwd: string; invocation: Invocation },
): string {
  if (error instanceof InputError) {
    const { problem, mend, place } = withCommands(error, invocation);
    return new InputError(problem, mend, place && placeFrom(cwd, place)).message;
  }
  return `This is a bug in Tiergate. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
