import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";

type Fields = Record<string, unknown>;

export const linesOf = (file: string): Fields[] =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Writes `copies` copies of some records, a line each. */
export function writeCopies(file: string, copies: number, copy: (index: number) => unknown[]): void {
  const handle = openSync(file, "w");
  for (let index = 0; index < copies; index++) {
    writeSync(
      handle,
      copy(index)
        .map((record) => `${JSON.stringify(record)}\n`)
        .join(""),
    );
  }
  closeSync(handle);
}

/** The 200 traces of gpt-4o: four trials of 50 cases. */
export const tracesIn = (data: string): Fields[] =>
  [0, 1, 2, 3].flatMap((trial) => linesOf(join(data, "traces", `gpt-4o.trial-${trial}.jsonl`)));

/**
 * A project of `size` traces: those 200, repeated under distinct ids. Each copy's last message differs too, so
 * that a judge's cache cannot answer one copy from another.
 */
export function writeProject(data: string, dir: string, size: number, more: Fields = {}): string {
  mkdirSync(dir, { recursive: true });
  const [cases, traces] = [linesOf(join(data, "cases.jsonl")), tracesIn(data)];
  const copies = size / traces.length;
  writeCopies(join(dir, "cases.jsonl"), copies, (copy) =>
    cases.map((each) => ({ ...each, id: `${each.id}-${copy}` })),
  );
  writeCopies(join(dir, "traces.jsonl"), copies, (copy) =>
    traces.map((trace) => ({
      ...trace,
      case_id: `${trace.case_id}-${copy}`,
      messages: [...(trace.messages as Fields[]), { role: "user", content: `Goodbye, number ${copy}.` }],
    })),
  );
  const config = parse(readFileSync(join(data, "tiergate.yml"), "utf8"));
  const own = { tools: join(data, "tools.json"), agent: { traces: "traces.jsonl" } };
  writeFileSync(join(dir, "tiergate.yml"), stringify({ ...config, ...own, ...more }));
  return dir;
}
