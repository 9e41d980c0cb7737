import { isAbsolute, relative } from "node:path";
import type { Place } from "../domain/case.js";

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** The same place, named from `folder` if it is inside it. */
export function placeFrom(folder: string, place: Place): Place {
  if (!isAbsolute(place.file)) return place;
  const file = relative(folder, place.file).replaceAll("\\", "/");
  return file === "" || file.startsWith("../") ? place : { ...place, file };
}

/** A mistake that the user can fix. Shells print its message and exit 2; any other error is a bug. */
export class InputError extends Error {
  override readonly name = "InputError";

  constructor(
    readonly problem: string,
    readonly mend: string,
    readonly place?: Place,
  ) {
    super(`${place ? `${describePlace(place)}: ` : ""}${problem}\n${mend}`);
  }

  /** The message, with a file that is inside `folder` named from there. */
  describeFrom(folder: string): string {
    return new InputError(this.problem, this.mend, this.place && placeFrom(folder, this.place)).message;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** What to show for an error that ended a command. Only a bug shows its stack. */
export function describeError(error: unknown, folder: string): string {
  if (error instanceof InputError) return error.describeFrom(folder);
  return `This is a bug in Tiergate. Please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
