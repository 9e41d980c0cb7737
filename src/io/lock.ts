// A run holds a folder by creating a file in it. A run that is killed leaves that file, so the file names its process,
// and is touched while the run lasts. That also frees a lock from another machine, or one whose process id was reused.
import { mkdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, InputError } from "../text/errors.js";
import { unwritable } from "./write.js";

const LOCK_FILE = ".tiergate.lock";
const TOUCH_MS = 5000;
const ABANDONED_MS = 60_000;

/** Calls `use`, unless another run, in this process or any other, is using the folder. It need not exist yet. */
export async function withFolderLock<T>(folder: string, use: () => Promise<T>): Promise<T> {
  const file = join(folder, LOCK_FILE);
  const firstMade = take(file);
  const touching = setInterval(() => utimes(file, new Date(), new Date()).catch(() => {}), TOUCH_MS).unref();
  try {
    return await use();
  } finally {
    clearInterval(touching);
    rmSync(file, { force: true });
    if (firstMade) removeEmpty(folder, firstMade);
  }
}

/** Creates the lock, and gives the outermost folder that it had to make. */
function take(file: string): string | undefined {
  try {
    const firstMade = mkdirSync(dirname(file), { recursive: true });
    if (isAbandoned(file)) rmSync(file, { force: true });
    writeFileSync(file, `${process.pid} ${hostname()}`, { flag: "wx" });
    return firstMade;
  } catch (error) {
    const isTaken = codeOf(error) === "EEXIST" && (error as NodeJS.ErrnoException).syscall === "open";
    // A full disk has room for the file's name, and an empty lock would hold the folder for a minute.
    if (codeOf(error) === "ENOSPC") rmSync(file, { force: true });
    if (!isTaken) throw unwritable(dirname(file), error);
    const fix = "Wait for it to end. Two runs at once each need their own folder: see --out.";
    throw new InputError("Another run of Tiergate is using this folder.", fix, { file: dirname(file) });
  }
}

function isAbandoned(file: string): boolean {
  try {
    if (Date.now() - statSync(file).mtimeMs > ABANDONED_MS) return true;
    const [pid, machine] = readFileSync(file, "utf8").split(" ");
    // The signal 0 only asks whether the process is there.
    if (machine === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** A run that wrote nothing leaves no folder behind. */
function removeEmpty(folder: string, outermost: string): void {
  try {
    for (let at = folder; at.startsWith(outermost); at = dirname(at)) rmdirSync(at);
  } catch {
    // It has files in it.
  }
}
