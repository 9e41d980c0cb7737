// DeepEval's goldens, as `EvaluationDataset.save_as` writes them in JSON, JSONL or CSV.

import { asFields, asList, asName, asText, type Fields, unpacked } from "../../../text/json.js";
import { Converted, expectedCall, NEEDS_A_USER, snakeFields } from "./converted.js";

export function goldensIn(data: unknown): Fields[] | undefined {
  const { goldens, conversational_goldens } = snakeFields(data);
  const listed = [goldens, conversational_goldens].flatMap(asList);
  const records = (listed.length > 0 ? listed : [data].flat()).map(snakeFields);
  const isGolden = ({ input, scenario, turns, expect }: Fields): boolean =>
    (input ?? scenario ?? turns) !== undefined && expect === undefined;
  return records.some(isGolden) ? records : undefined;
}

/** What describes an earlier run or the golden's origin, and so expects nothing. */
const NOT_EXPECTATIONS =
  /^(actual_output|tools_called|comments|source_file|token_cost|(in|out)put_token_count|multimodal|images_mapping|unnamed_0)$/;

export function convertGolden(golden: Fields): Converted {
  const {
    id,
    name,
    input,
    turns,
    scenario,
    expected_output,
    expected_outcome,
    expected_tools,
    expectations,
    ...rest
  } = golden;
  const { additional_metadata, custom_column_key_values, user_description, ...others } = rest;
  const test = new Converted();
  test.id = asName(id);
  test.name = asName(name) ?? asName(scenario);
  test.input = input;
  test.metadata = {
    ...asFields(unpacked(custom_column_key_values)),
    ...asFields(unpacked(additional_metadata)),
  };
  if (input === undefined) {
    const said = asList(unpacked(turns))
      .map(snakeFields)
      .filter(({ role }) => role === "user");
    test.setTurns(said.map(({ content }) => asText(content)));
  }
  addUser(test, scenario, user_description);
  if (expected_output !== undefined) test.expect.answer = asText(expected_output);
  if (expected_outcome !== undefined) test.addCriterion("expected_outcome", asText(expected_outcome));
  if (expected_tools !== undefined) addTools(test, unpacked(expected_tools));
  const { must, must_not } = snakeFields(unpacked(expectations));
  for (const text of asList(must)) test.addCriterion("must", asText(text));
  for (const text of asList(must_not))
    test.addCriterion("must_not", `The agent does not do this: ${asText(text)}`);
  for (const [key, value] of Object.entries(others)) {
    const isEmpty = /^(\[\]|\{\})$/.test(asText(value));
    if (!isEmpty && !NOT_EXPECTATIONS.test(key)) test.lose(key, value, "No built-in check reads it.");
  }
  return test;
}

/** A model plays the user, unless the golden writes out what the user says. */
function addUser(test: Converted, scenario: unknown, user_description: unknown): void {
  if (test.input === undefined && scenario !== undefined) {
    test.input = { turns: { goal: asText(scenario), persona: asName(user_description) } };
    return;
  }
  for (const [key, value] of Object.entries({ scenario, user_description }))
    if (value !== undefined) test.lose(key, value, NEEDS_A_USER);
}

/** DeepEval wants each tool called, in any order, and allows others. */
function addTools(test: Converted, tools: unknown): void {
  const listed = typeof tools === "string" ? tools.split(/\s*[;,]\s*/) : [tools].flat();
  test.expect.match = "superset";
  test.expect.calls = listed.map((tool) => {
    const { name = tool, input_parameters, output } = snakeFields(tool);
    if (output !== undefined)
      test.lose(`the output of ${asText(name)}`, output, "A tool's result is not compared.");
    return expectedCall(name, input_parameters);
  });
}
