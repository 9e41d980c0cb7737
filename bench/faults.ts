/**
 * Kills each command that stores files at random moments, and runs it on a disk that fills up. Every stored file
 * must then be the old one or the new one. The small disk is a tmpfs, so run this as `unshare -rm npx tsx ...`.
 */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, rmSync, statfsSync, watch, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";
import { draw } from "../src/text/fingerprint.js";
import { startJudge } from "../test/support/judge.js";
import { scratchFolder } from "./data.js";
import { COMMANDS, DRAFTS, finish, start, storedIn, writeUsedProject } from "./faults/project.js";
import { holds } from "./targets.js";

const KILLS = Number(process.argv[2] ?? 100);
const RUN = ".tiergate/run";
const FREE_PAGES = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

const scratch = scratchFolder();
const [pristine, disk] = [join(scratch, "pristine"), join(scratch, "disk")];
const work = join(disk, "work");
mkdirSync(disk);
execFileSync("mount", ["-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]);
const judge = await startJudge();
await writeUsedProject(pristine, judge.url);
const old = storedIn(pristine);

function reset(): void {
  rmSync(work, { recursive: true, force: true });
  cpSync(pristine, work, { recursive: true });
}

/** Half of the kills fall anywhere in the command's time, and half just after it starts to write a draft. */
async function kill(line: string, index: number, milliseconds: number): Promise<boolean> {
  const folders = [work, join(work, RUN)].map((folder) => watch(folder));
  const child = start(work, line);
  const ended = once(child, "exit");
  const lot = draw(1, line, index);
  if (index % 2 === 0) await sleep(lot * milliseconds);
  else {
    await Promise.race([ended, ...folders.map((folder) => once(folder, "change"))]);
    if (lot > 0.3) await sleep(lot ** 4 * 0.1 * milliseconds);
  }
  child.kill("SIGKILL");
  for (const folder of folders) folder.close();
  return (await ended)[1] === "SIGKILL";
}

for (const [name, line] of Object.entries(COMMANDS)) {
  reset();
  const started = performance.now();
  const { code } = await finish(work, line);
  const milliseconds = performance.now() - started;
  const fresh = storedIn(work);
  const changed = [...fresh].filter(([file, text]) => old.get(file) !== text).length;
  holds(`${name}, left alone, exits with ${code} and changes ${changed} files`, code < 2 && changed > 0);
  const damage = (): string[] => {
    const now = storedIn(work);
    return [...new Set([...old.keys(), ...now.keys()])].filter(
      (file) => ![old, fresh].some((state) => state.get(file) === now.get(file)),
    );
  };

  const damaged: string[] = [];
  let [kills, midWrite, stuck] = [0, 0, 0];
  for (let index = 0; kills < KILLS; index++) {
    reset();
    if (await kill(line, index, milliseconds)) kills++;
    damaged.push(...damage());
    if (globSync(DRAFTS, { cwd: work, dot: true }).length === 0) continue;
    midWrite++;
    if ((await finish(work, line)).code !== code) stuck++;
  }
  holds(
    `${name}: ${kills} kills, ${midWrite} in mid-write; ${damaged.length} damaged files, ${stuck} failed reruns ${damaged}`,
    damaged.length + stuck === 0,
  );

  const faults: string[] = [];
  let told = 0;
  for (const pages of FREE_PAGES) {
    reset();
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, "filler"), Buffer.alloc((bavail - pages) * bsize));
    const result = await finish(work, line);
    rmSync(join(disk, "filler"));
    const isTold = result.code === 2 && result.stderr.includes("disk space");
    const isDone =
      result.code === code &&
      [...storedIn(work)].every(([file, text]) => file.includes("cache") || fresh.get(file) === text);
    told += Number(isTold);
    // A run that fails replaces the last run's reports with its error, so that nobody reads their verdict as its own.
    const verdict = JSON.parse(storedIn(work).get(`${RUN}/result.json`) ?? "{}").verdict ?? "error";
    const isReplaced = (file: string): boolean => isTold && verdict === "error" && dirname(file) === RUN;
    if (existsSync(join(work, RUN, ".tiergate.lock"))) faults.push("a lock is left");
    faults.push(
      ...damage().filter((file) => !isReplaced(file)),
      ...(isTold || isDone ? [] : [`exit ${result.code} with ${pages} free pages`]),
    );
  }
  holds(
    `${name}: ${FREE_PAGES.length} nearly full disks, ${told} reported as full; ${faults.length} faults ${faults}`,
    faults.length === 0 && told > 0,
  );
}
judge.close();
execFileSync("umount", [disk]);
