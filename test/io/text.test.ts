import { expect, test } from "vitest";
import { createMask, maskDeep, secretsIn } from "../../src/text/mask.js";
import { compilePattern } from "../../src/text/pattern.js";
import { cut, oneLine, tail, withoutCommands } from "../../src/text/safe.js";

test("variables named like secrets are hidden, also inside JSON, and placeholders are left alone", () => {
  const env = {
    OPENAI_API_KEY: 'sk-"quoted"-key',
    DB_PASSWORD: "none",
    HOME: "/home/someone",
    MONKEY: "capuchin monkey",
  };
  const mask = createMask(secretsIn(env));
  expect(mask(`${JSON.stringify(env)} sk-"quoted"-key`)).toBe(
    '{"OPENAI_API_KEY":"***","DB_PASSWORD":"none","HOME":"/home/someone","MONKEY":"capuchin monkey"} ***',
  );
  expect(maskDeep({ list: [env.OPENAI_API_KEY, 1, null] }, mask)).toEqual({ list: ["***", 1, null] });
});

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
