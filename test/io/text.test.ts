import { expect, test } from "vitest";
import { compilePattern } from "../../src/text/pattern.js";
import { cut, oneLine, tail, withoutCommands } from "../../src/text/safe.js";

test("a cut never splits a character", () => {
  expect(cut("a😀😀b", 5)).toBe("a😀…");
  expect(tail("a😀😀b", 4)).toBe("😀b");
});

test("text can neither steer a terminal nor give a runner commands", () => {
  expect(oneLine("a\r\n\u001b[2Jb")).toBe("a \uFFFD[2Jb");
  expect(withoutCommands("  ::error::x\nsee ##[group]y")).toBe("  : :error::x\nsee # #[group]y");
});

test("a pattern that would backtrack for ever gives its answer", () => {
  expect(compilePattern("^(a+)+$").test(`${"a".repeat(5000)}!`)).toBe(false);
});
