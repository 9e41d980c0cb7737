import { describe, expect, it } from "vitest";
import { BUNDLED_RUBRICS, loadRubric, parseRubric, weightsOf } from "../../src/config/rubric.js";
import { instructionsFor } from "../../src/tiers/judge/instructions.js";
import { project, workspace } from "../support/workspace.js";

const bundled = (rubric) => loadRubric(project({ rubric }));
const extended = (rest) => parseRubric(`version: 1\nextends: agent-quality\n${rest}`, "ours.yml");

describe("the bundled rubrics", () => {
  it("weigh what their names say", async () => {
    const weights = async (name) => [...weightsOf(await bundled(name)).values()];
    expect(await weights("agent-quality")).toEqual([0.4, 0.2, 0.3, 0.1]);
    expect(await weights("tool-use")).toEqual([0.35, 0.35, 0.2, 0.1]);
    expect(await weights("knowledge-qa")).toEqual([0.3, 0.1, 0.5, 0.1]);
    expect(await weights("multi-agent")).toEqual([0.3, 0.1, 0.25, 0.05, 0.15, 0.15]);
  });

  it.each(BUNDLED_RUBRICS)("%s counts in its anchors, and vetoes on need and faithfulness", async (name) => {
    const { dimensions } = await bundled(name);
    expect(JSON.stringify(dimensions)).not.toMatch(/\b(several|many|few|some|often|mostly|appropriate)\b/i);
    expect(dimensions.filter(({ critical }) => critical).map((each) => each.name)).toEqual([
      "need_satisfaction",
      "information_faithfulness",
    ]);
  });

  it("do not change without a new version", async () => {
    const rubrics = await Promise.all(BUNDLED_RUBRICS.map(bundled));
    expect(rubrics.map(({ name, version, hash }) => `${name} ${version} ${hash}`)).toEqual([
      "agent-quality 2 583b7322e10760d6",
      "tool-use 2 943bf62ad8076a30",
      "knowledge-qa 2 d3015535841761cd",
      "multi-agent 2 61ac09aedbf4cd0e",
    ]);
  });
});

describe("a team's rubric", () => {
  it("changes, adds and removes dimensions of the one it extends", async () => {
    const text = `version: 1.10
extends: agent-quality
dimensions:
  need_satisfaction: { floor: 4, anchors: { 5: The parcel is booked. } }
  path_efficiency: false
  tone:
    description: Is it polite?
    weight: 0.2
    anchors: { 1: Insults., 3: Curt., 5: Thanks the user. }
    examples: [{ excerpt: Go away., score: 1, why: It dismisses the user. }]
`;
    const rubric = await loadRubric(project({ rubric: "ours.yml" }, workspace({ "ours.yml": text })));
    expect(rubric).toMatchObject({ name: "ours", version: "1.10" });
    expect(rubric.dimensions.map(({ name }) => name)).toEqual([
      "need_satisfaction",
      "information_faithfulness",
      "communication_quality",
      "tone",
    ]);
    const anchors = { 1: expect.stringContaining("unmet"), 5: "The parcel is booked." };
    expect(rubric.dimensions[0]).toMatchObject({ floor: 4, critical: true, anchors });
    expect(instructionsFor(rubric.dimensions).system).toContain(
      'Example of 1: "Go away." It dismisses the user.',
    );
  });

  it("has a hash that an edit changes, and a comment or a reason does not", async () => {
    const hash = async (rest) => (await extended(rest)).hash;
    expect(await hash("# A note\nreason: Tidied.")).toBe(await hash(""));
    expect(await hash("dimensions: { path_efficiency: { anchors: { 3: One detour. } } }")).not.toBe(
      await hash(""),
    );
    expect(await hash("scenarios: { a: { path_efficiency: 1 } }")).not.toBe(await hash(""));
  });

  it("scales a scenario's weights to sum to 1", async () => {
    const rubric = await extended("scenarios: { rush: { path_efficiency: 1.2 } }");
    expect(weightsOf(rubric, "rush").get("path_efficiency")).toBeCloseTo(0.6);
    expect(weightsOf(rubric, "constructor").get("path_efficiency")).toBe(0.2);
  });

  it.each([
    ["dimensions:\n  path_eficiency: { weight: 1 }", /ours.yml:4.*Did you mean "path_efficiency"/s],
    ["dimensions:\n  path_efficiency:\n    wieght: 1", /ours.yml:5.*Did you mean "weight"/s],
    [
      "dimensions:\n  tone: { description: x, weight: 1, anchors: { 1: a, 5: b } }",
      /:4.*anchors.3" is missing/,
    ],
    ["dimensions:\n  Tone of voice: {}", /:4.*lower snake_case/],
    ["scenarios:\n  rush: { speed: 1 }", /:4.*no dimension "speed"/],
    [
      "scenarios:\n  rush: { need_satisfaction: 0, path_efficiency: 0, information_faithfulness: 0, communication_quality: 0 }",
      /:4.*Every weight is 0/,
    ],
  ])("is refused with the line and the cause: %j", async (rest, message) => {
    await expect(extended(rest)).rejects.toThrow(message);
  });

  it("needs a version, a dimension, and a name that exists", async () => {
    await expect(parseRubric("extends: tool-use", "a.yml")).rejects.toThrow('"version" is missing');
    await expect(parseRubric("version: 1", "a.yml")).rejects.toThrow("no dimensions");
    await expect(parseRubric("version: 1\nextends: tooluse", "a.yml")).rejects.toThrow('mean "tool-use"');
    await expect(bundled("agent_quality")).rejects.toThrow('mean "agent-quality"');
  });
});
