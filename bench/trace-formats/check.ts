import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { recordedTraces } from "../../src/agent/recorded.js";
import { finalAnswer, type Trace } from "../../src/domain/trace.js";
import { dataFolder, scratchFolder } from "../data.js";
import { holds } from "../targets.js";

export type Call = [name: string, args: unknown, result: unknown, agent?: string];

export const data = dataFolder("trace-formats");
const scratch = scratchFolder();
export const unread = new Set(
  readdirSync(data, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json")),
);

export function load(name: string): unknown {
  unread.delete(join(name));
  return JSON.parse(readFileSync(join(data, name), "utf8"));
}

/** Formats differ in whether data is JSON text. */
function parsed(value: unknown): unknown {
  return typeof value === "string" && /^[[{]/.test(value) ? JSON.parse(value) : value;
}

/** The value at a path of keys, in which -1 is a list's last item. A path that leads nowhere is an error. */
export function at(root: unknown, path: string): unknown {
  return path.split("/").reduce((outer, key) => {
    const holder = parsed(outer);
    const value = Array.isArray(holder) ? holder.at(Number(key)) : (holder as Record<string, unknown>)[key];
    if (value === undefined) throw new Error(`There is no ${key} in ${path}.`);
    return value;
  }, root);
}

export async function check(
  name: string,
  record: unknown,
  asked: unknown[],
  calls: Call[],
  answer: unknown,
): Promise<void> {
  const file = join(scratch, "trace.json");
  writeFileSync(file, JSON.stringify(record));
  const traces: Trace[] = [];
  for await (const trace of recordedTraces([file], { case_id: "$file" })) traces.push(trace);
  const found = traces.map((trace) => ({
    asked: trace.steps.filter(({ role }) => role === "user").map(({ text }) => text),
    calls: trace.steps.flatMap(({ calls, agent }) =>
      calls.map((call) => [call.name, call.args, parsed(call.result?.text), agent]),
    ),
    answer: parsed(finalAnswer(trace)),
  }));
  const right = [
    {
      asked,
      calls: calls.map(([tool, args, result, agent]) => [tool, parsed(args), parsed(result), agent]),
      answer: parsed(answer),
    },
  ];
  const isRight = isDeepStrictEqual(found, right);
  holds(`${name}: ${calls.length} calls`, isRight);
  if (!isRight) console.dir({ found, right }, { depth: 6 });
}

/** Where a sample has the user's turns, each call's arguments and result, and the answer. */
export interface Paths {
  asked: string[];
  calls: [name: string, args: string, result?: string, agent?: string][];
  answer?: string;
}

/** Checks a file against the values at these paths of `root`. */
export async function checkPaths(
  name: string,
  root: unknown,
  { asked, calls, answer }: Paths,
): Promise<void> {
  const raw = (path: string | undefined): unknown => path && at(root, path);
  const right = calls.map(([tool, args, result, agent]): Call => [tool, raw(args), raw(result), agent]);
  await check(name, load(name), asked.map(raw), right, raw(answer) ?? "");
}
