// DeepEval's goldens, as `EvaluationDataset.save_as` writes them in JSON, JSONL or CSV.

import type { ExpectedCall } from "../../../domain/case.js";
import { asText } from "../../../text/json.js";
import { Converted, type ConvertedFile, expectedCall } from "./converted.js";
import { SourcePart } from "./source-part.js";

/** Undefined where the data holds no goldens. */
export function convertGoldens(data: unknown): ConvertedFile | undefined {
  const file = new SourcePart(data);
  const listed = ["goldens", "conversational_goldens"].flatMap((key) => file.get(key).items());
  const records = listed.length > 0 ? listed.map((each) => each.take()) : [file.take()].flat();
  const goldens = records.map((record) => new SourcePart(record));
  const isGolden = (each: SourcePart): boolean =>
    each.get("input", "scenario", "turns").exists && !each.get("expect").exists;
  if (!goldens.some(isGolden)) return undefined;
  return { tests: goldens.map(convertGolden), rest: new Converted([file.ignore("alias", "id", "version")]) };
}

/** What describes an earlier run or the golden's origin, and so expects nothing. */
const NOT_EXPECTATIONS = `actual_output tools_called comments source_file token_cost input_token_count
  output_token_count multimodal images_mapping unnamed_0`.split(/\s+/);

function convertGolden(golden: SourcePart): Converted {
  const test = new Converted([golden.ignore(...NOT_EXPECTATIONS)]);
  test.id = golden.get("id").text();
  test.name = golden.get("name").text();
  test.metadata = {
    ...golden.get("custom_column_key_values").fields(),
    ...golden.get("additional_metadata").fields(),
  };
  test.input = golden.get("input").take();
  if (test.input === undefined) addConversation(test, golden);

  const answer = golden.get("expected_output");
  if (answer.exists) test.expect.answer = asText(answer.take());
  const outcome = golden.get("expected_outcome").text();
  if (outcome !== undefined) test.addCriterion("expected_outcome", outcome);
  const calls = expectedTools(test, golden.get("expected_tools"));
  // DeepEval wants each tool called, in any order, and allows others.
  if (calls.length > 0) Object.assign(test.expect, { calls, match: "superset" });
  for (const [key, lead] of Object.entries({ must: "", must_not: "The agent does not do this: " })) {
    const sentences = golden.get("expectations").get(key).items();
    for (const text of sentences.flatMap((each) => each.text() ?? [])) test.addCriterion(key, lead + text);
  }
  return test;
}

/** A model plays the user, unless the golden writes out more than the user's first message. */
function addConversation(test: Converted, golden: SourcePart): void {
  const said: string[] = [];
  for (const turn of turnsIn(test, golden.get("turns"))) {
    const role = turn.ignore("user_id").get("role").text()?.toLowerCase();
    if (role === "user") said.push(turn.get("content").text() ?? "");
    else
      test.lose(
        `a turn of the ${role ?? "agent"}`,
        turn.get("content").take(),
        "The agent gives its own replies.",
      );
  }
  const scenario = golden.get("scenario");
  if (scenario.exists && said.length <= 1) {
    const given = golden.get("persona", "user_description");
    const persona = given.get("characteristics").text() ?? given.text();
    if (golden.get("user_description").value === persona) golden.ignore("user_description");
    test.setGoal({ goal: asText(scenario.take()), persona, opening: said[0] });
    return;
  }
  test.setTurns(said.map((say) => ({ say })));
  test.name ??= scenario.exists ? asText(scenario.value) : undefined;
  for (const key of ["scenario", "persona", "user_description"])
    test.losePart(golden.get(key), "The user says the written turns, and no model goes on from there.");
}

/** Older releases saved the turns as one text: `user: Hi|assistant: Hello`. */
function turnsIn(test: Converted, turns: SourcePart): SourcePart[] {
  if (typeof turns.value !== "string" || !/^\s*(user|assistant):/i.test(turns.value)) return turns.items();
  const pieces = asText(turns.take()).split(/(?:^|[|\n])\s*(user|assistant):/i);
  const parts = pieces.flatMap((role, at) =>
    at % 2 === 1 ? new SourcePart({ role, content: pieces[at + 1]?.trim() }, turns.path) : [],
  );
  test.sources.push(...parts);
  return parts;
}

function expectedTools(test: Converted, tools: SourcePart): ExpectedCall[] {
  const isNames = typeof tools.value === "string" && !/^\s*[[{]/.test(tools.value);
  if (isNames)
    return (asText(tools.take()).match(/[^\s;,|][^;,|]*/g) ?? []).map((name) => ({ name: name.trim() }));
  // DeepEval fails any call here. But it also saves an empty list for a golden that says nothing of tools.
  if (asText(tools.value) === "[]")
    test.lose(tools.path, tools.take(), "If the agent must change nothing, add `calls: []` to `expect`.");
  const listed = tools.entries().length > 0 ? [tools] : tools.items();
  return listed.flatMap((tool) => {
    const name = (tool.entries().length > 0 ? tool.get("name") : tool).text();
    if (name === undefined) return [];
    test.losePart(
      tool.ignore("type", "description", "reasoning").get("output"),
      "A tool's result is not compared.",
    );
    return expectedCall(name, tool.get("input_parameters").fields());
  });
}
