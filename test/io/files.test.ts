import { readdirSync, readFileSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findFiles } from "../../src/io/globs.js";
import { withFolderLock } from "../../src/io/lock.js";
import { readJsonLines, readText } from "../../src/io/read.js";
import { writeWhole } from "../../src/io/write.js";
import { parseYaml } from "../../src/io/yaml.js";
import { LIMITS } from "../../src/text/limits.js";
import { workspace } from "../support/workspace.js";

async function linesOf(content) {
  const found = [];
  for await (const { value, place } of readJsonLines(join(workspace({ "a.jsonl": content }), "a.jsonl"))) {
    found.push([place.line, value]);
  }
  return found;
}

describe("reading JSONL", () => {
  test("a byte order mark, CRLF, blank lines and no last newline change nothing but line numbers", async () => {
    expect(await linesOf('\uFEFF{"a":1}\r\n\r\n  \r\n{"a":2}')).toEqual([
      [1, { a: 1 }],
      [4, { a: 2 }],
    ]);
  });

  test("a line of many chunks keeps its characters whole", async () => {
    const text = "天气".repeat(600_000);
    expect(await linesOf(`"${text}"\n1\n`)).toEqual([
      [1, text],
      [2, 1],
    ]);
  });

  test.each([
    ["a broken line", '{"a":1}\n{"a":', /a\.jsonl:2: This is not valid JSON/],
    ["another encoding", Buffer.from('1\n"café"\n', "latin1"), /a\.jsonl:2: This is not UTF-8/],
    ["deep nesting", "[".repeat(5000) + "]".repeat(5000), /a\.jsonl:1: .*200 levels/],
    ["an overlong line", Buffer.alloc(LIMITS.traceBytes + 1, "x"), /a\.jsonl:1: .*limit of 32 MB/],
  ])("%s is refused with its place", async (_, content, message) => {
    await expect(linesOf(content)).rejects.toThrow(message);
  });

  test("the error for a broken line quotes none of it", async () => {
    const error = await linesOf('{"key": sk-very-secret}').catch((thrown) => thrown);
    expect(error.message).toMatch(/not valid JSON/);
    expect(error.message).not.toContain("sk-very");
  });
});

describe("other files", () => {
  test("a missing file and a folder are named as such", async () => {
    const dir = workspace();
    await expect(readText(join(dir, "none"))).rejects.toThrow(/no such file/);
    await expect(readText(dir)).rejects.toThrow(/a folder/);
  });

  test("YAML whose aliases multiply is refused", () => {
    const levels = Array.from({ length: 9 }, (_, at) => `l${at + 1}: &l${at + 1} [${`*l${at},`.repeat(9)}]`);
    expect(() => parseYaml(["l0: &l0 x", ...levels].join("\n"), "a.yml")).toThrow(/over 1000 aliases/);
  });

  test("globs give each file once, in order, and a name with brackets is taken as written", async () => {
    const dir = workspace({ "runs/b.jsonl": "", "runs/a.jsonl": "", "x [1].jsonl": "" });
    const found = await findFiles(["runs/*.jsonl", "runs/a.jsonl", "x [1].jsonl"], dir, "traces");
    expect(found).toEqual(["runs/a.jsonl", "runs/b.jsonl", "x [1].jsonl"].map((name) => join(dir, name)));
    await expect(findFiles(["runs/*.jsonl", "none/*"], dir, "traces")).rejects.toThrow(
      /No file of traces matches "none/,
    );
  });

  test("a write that fails halfway leaves the old file and nothing else", async () => {
    const dir = workspace({ "kept.txt": "old" });
    function* failing() {
      yield "x".repeat(3_000_000);
      throw Object.assign(new Error("full"), { code: "ENOSPC" });
    }
    await expect(writeWhole(join(dir, "kept.txt"), failing())).rejects.toThrow(/Free some disk space/);
    expect(readdirSync(dir)).toEqual(["kept.txt"]);
    expect(readFileSync(join(dir, "kept.txt"), "utf8")).toBe("old");
  });
});

describe("a folder's lock", () => {
  const lockedBy = (holder, minutesAgo) => {
    const dir = workspace({ ".tiergate.lock": holder });
    const touched = new Date(Date.now() - minutesAgo * 60_000);
    utimesSync(join(dir, ".tiergate.lock"), touched, touched);
    return dir;
  };
  const enter = (dir) => withFolderLock(dir, async () => "entered");

  test.each([
    ["on another machine", "1 elsewhere"],
    ["whose process id is in use", `${process.pid} ${hostname()}`],
    ["that has not named itself", ""],
  ])("of a run %s holds only while it is touched", async (_, holder) => {
    await expect(enter(lockedBy(holder, 0))).rejects.toThrow("is using this folder");
    const dir = lockedBy(holder, 2);
    expect([await enter(dir), readdirSync(dir)]).toEqual(["entered", []]);
  });

  test("that cannot be made is an error, and one that can leaves no folder behind", async () => {
    const dir = workspace({ file: "" });
    await expect(enter(join(dir, "file"))).rejects.toThrow("cannot be written");
    await enter(join(dir, "new/run"));
    expect(readdirSync(dir)).toEqual(["file"]);
  });
});
