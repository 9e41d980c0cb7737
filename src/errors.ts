import { isAbsolute, relative } from "node:path";

/** Where in a user's files something stands. */
export interface Place {
  file: string;
  line?: number;
}

export function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A mistake that the user can mend. Shells print its message and exit 2; any other error is a bug. */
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
    if (!this.place || !isAbsolute(this.place.file)) return this.message;
    const file = relative(folder, this.place.file);
    return file === "" || file.startsWith("..")
      ? this.message
      : file + this.message.slice(this.place.file.length);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
