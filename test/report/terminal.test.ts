import { stripVTControlCharacters } from "node:util";
import stringWidth from "fast-string-width";
import { expect, it } from "vitest";
import { renderGate, renderTerminal } from "../../src/report/terminal.js";
import { blocked, saying } from "./records.js";

const plain = { color: false, width: 100 };

it("prints the comment's verdict and tables, and the verdict again at the end", () => {
  const lines = renderTerminal(blocked(), plain).split("\n");
  expect(lines[0]).toBe("✗ Blocked: this check failed, so do not merge yet");
  expect(lines[1]).toBe("  79% of conversations got through the checks, down from 91%.");
  expect(lines).toContain("  information faithfulness     4.60 → 3.90  worse    −0.70 (−0.90 to −0.50)");
  expect(lines.at(-1)).toBe(lines[0]);
});

it("adds colour, and nothing else, when asked to", () => {
  const coloured = renderTerminal(blocked(), { ...plain, color: true });
  expect(coloured).toContain("\u001B[31mworse");
  expect(stripVTControlCharacters(coloured)).toBe(renderTerminal(blocked(), plain));
});

it.each([40, 60, 80, 120])("fits %i columns, with long names and Chinese text", (width) => {
  for (const run of [blocked(30), saying("退款失败".repeat(40)), saying("x".repeat(500))]) {
    run.result.provenance.command = "tiergate run";
    const lines = renderTerminal(run, { color: true, width }).split("\n");
    expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
  }
});

it("keeps every figure where no table fits", () => {
  const text = renderTerminal(blocked(), { color: false, width: 40 }).replace(/\s+/g, " ");
  expect(text).toMatch(/refunds baseline → now 90% → 60%, .*−30 points \(−36 to −24\)/);
});

it("lets no text move the cursor or command a runner, even after wrapping", () => {
  const text = renderTerminal(saying(`\u001B[2J\n${"::error::a ".repeat(30)}##[error]b \u202E`), plain);
  expect(text).not.toMatch(/^\s*::|##\[|\u202E/m);
  expect(text).not.toContain("\u001B");
});

it("prints a comparison of two tables without tiers or spend", () => {
  const text = renderGate(blocked().result, plain);
  expect(text).toMatch(/^✗ Blocked.*2 worse cases.*refund-1/s);
  expect(text).not.toContain("Tiers");
});
