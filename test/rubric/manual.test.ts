import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { BUNDLED_RUBRICS, loadRubric, parseRubric } from "../../src/config/rubric.js";
import { project } from "../support/workspace.js";

const page = readFileSync(new URL("../../docs/rubrics.md", import.meta.url), "utf8");

it("the manual's own rubric loads", async () => {
  const [text] = /# rubrics\/support\.yml[^`]*/.exec(page);
  const { dimensions } = await parseRubric(text, "support.yml");
  expect(dimensions.map(({ name }) => name)).toEqual([
    "need_satisfaction",
    "path_efficiency",
    "information_faithfulness",
    "identity_check",
  ]);
});

it.each(BUNDLED_RUBRICS)("the manual gives the weights of %s", async (rubric) => {
  for (const { name, weight } of (await loadRubric(project({ rubric }))).dimensions) {
    const row = page.split("\n").find((line) => line.startsWith(`| \`${name}\``));
    expect(Number(row.split("|")[3 + BUNDLED_RUBRICS.indexOf(rubric)])).toBe(weight);
  }
});
