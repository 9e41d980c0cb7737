/** Time and memory of whole processes, as ratios within one run. `--quick` leaves out 100,000 traces. */
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startJudge } from "../test/support/judge.js";
import { CLI, dataFolder, scratchFolder } from "./data.js";
import { type Cost, type Job, measure, race } from "./speed/measure.js";
import { peerJob } from "./speed/peer.js";
import { linesOf, writeProject } from "./speed/workload.js";
import { holds } from "./targets.js";

const data = dataFolder("airline");
const scratch = scratchFolder();
const promptfoo = process.env.PROMPTFOO;
const BARE_READ = fileURLToPath(new URL("speed/bare-read.js", import.meta.url));

const tiergate = (cwd: string, ...args: string[]): Job => ({ cwd, line: [process.execPath, CLI, ...args] });
const push = (cwd: string): Job => tiergate(cwd, "run", "--stage", "push");
const shown = ({ seconds, megabytes }: Cost): string => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;

function ratio(what: string, a: Cost, b: Cost, bound: "most" | "least", target: number): void {
  const times = a.seconds / b.seconds;
  const met = bound === "most" ? times <= target : times >= target;
  holds(`${what}: ${times.toFixed(1)} times (at ${bound} ${target}); ${shown(a)} against ${shown(b)}`, met);
}

async function pinned(size: number, more?: Record<string, unknown>): Promise<string> {
  const dir = writeProject(data, join(scratch, String(size)), size, more);
  await measure(tiergate(dir, "pin"));
  return dir;
}

function sizes(size: number, dir: string, { megabytes }: Cost, most: number): void {
  holds(`push, ${size} traces, memory: ${megabytes.toFixed(0)} MB (at most ${most})`, megabytes <= most);
  const page = statSync(join(dir, ".tiergate/run/report.html")).size / 1e6;
  holds(`push, ${size} traces, report.html: ${page.toFixed(1)} MB (under 10)`, page < 10);
}

async function againstPeer(size: number, dir: string, rounds: number, target: number): Promise<void> {
  if (!promptfoo) return console.log(`Skipped promptfoo on ${size} traces: set PROMPTFOO to its command.`);
  const { ours, peer } = await race(rounds, { ours: push(dir), peer: peerJob(promptfoo, data, dir, size) });
  ratio(`promptfoo against push, ${size} traces`, peer, ours, "least", target);
  const log = readFileSync(join(dir, "peer.log"), "utf8");
  const failed = /([\d,]+) failed/.exec(log)?.[1];
  // After a long run, promptfoo's logger times out at shutdown and drops the summary.
  if (failed === undefined && log.includes("closeLogger() timed out"))
    return console.log(`Not compared: promptfoo printed no count for ${size} traces.`);
  const theirs = Number(failed?.replaceAll(",", ""));
  // A false outcome rejects a trace too, and promptfoo is not given those.
  const byRules = linesOf(join(dir, ".tiergate/run/decisions.jsonl")).filter(
    ({ reason }) => reason === "critical_signal_failed",
  ).length;
  holds(
    `both did the same work: promptfoo fails ${theirs} traces, and our rules reject ${byRules}`,
    theirs === byRules,
  );
}

const medium = await pinned(10_000);
const { bare, ours } = await race(5, {
  bare: { cwd: medium, line: [process.execPath, BARE_READ, "traces.jsonl"] },
  ours: push(medium),
});
ratio("push against a bare read, 10000 traces", ours, bare, "most", 4.8);
sizes(10_000, medium, ours, 300);
await againstPeer(10_000, medium, 1, 20);
await againstPeer(200, await pinned(200), 5, 8);

const judge = await startJudge();
const judged = await pinned(2000, { judge: { model: "mock", base_url: judge.url, api_key_env: false } });
const asked = judge.requests.length;
const warm = await race(5, { push: push(judged), pr: tiergate(judged, "run", "--stage", "pr") });
ratio("pr on unchanged traces against push, 2000 traces", warm.pr, warm.push, "most", 3);
holds(`none of the ${asked} traces was judged again`, judge.requests.length === asked);
judge.close();

if (!process.argv.includes("--quick")) {
  const large = await pinned(100_000);
  const costs = await race(3, { large: push(large), medium: push(medium) });
  ratio("push, 100000 against 10000 traces", costs.large, costs.medium, "most", 11);
  sizes(100_000, large, costs.large, 1000);
  rmSync(large, { recursive: true });
}
