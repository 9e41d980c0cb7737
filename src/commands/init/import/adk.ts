// Eval sets of Google's ADK: `eval_cases`, the older list of named sessions, and the older test file of one session.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { MatchMode } from "../../../domain/case.js";
import { snakeCase } from "../../../io/table-cells.js";
import { asFields, asList, asName, asText, type Fields } from "../../../text/json.js";
import { Converted, expectedCall, NEEDS_A_USER, snakeFields } from "./converted.js";
import { readData } from "./files.js";

/** The eval cases, in the newer shape. */
export function evalCasesIn(data: unknown, file: string): Fields[] | undefined {
  const { eval_cases } = snakeFields(data);
  if (eval_cases !== undefined) return asList(eval_cases).map(snakeFields);
  const records = [data].flat().map(snakeFields);
  if (records.some(({ eval_id }) => eval_id !== undefined)) return records;
  if (records.some(({ query }) => query !== undefined)) {
    return [{ eval_id: basename(file).replace(/\..*/, ""), conversation: records.map(newerTurn) }];
  }
  if (!records.some(({ data: turns }) => "query" in asFields(asList(turns)[0]))) return undefined;
  return records.map(({ name, data: turns, initial_session }) => ({
    eval_id: name,
    conversation: asList(turns).map(snakeFields).map(newerTurn),
    session_input: initial_session,
  }));
}

function newerTurn({
  query,
  reference,
  expected_tool_use,
  expected_intermediate_agent_responses,
}: Fields): Fields {
  const uses = asList(expected_tool_use).map(snakeFields);
  return {
    user_content: { parts: [{ text: query }] },
    final_response: { parts: [{ text: reference }] },
    intermediate_data: expected_tool_use && {
      tool_uses: uses.map(({ tool_name, tool_input }) => ({ name: tool_name, args: tool_input })),
      intermediate_responses: expected_intermediate_agent_responses,
    },
  };
}

/** The `criteria` of the `test_config.json` beside an eval set, where ADK looks for them. */
export async function criteriaBeside(file: string): Promise<Fields> {
  const config = join(dirname(file), "test_config.json");
  return existsSync(config) ? snakeFields(asFields(await readData(config)).criteria) : {};
}

/** By ADK's `match_type`, as a name or as its number. */
const MODES: Record<string, MatchMode> = {
  in_order: "in_order",
  1: "in_order",
  any_order: "superset",
  2: "superset",
};

export function convertEvalCase(evalCase: Fields, criteria: Fields): Converted {
  const { eval_id, conversation, conversation_scenario, session_input, rubrics, final_session_state } =
    evalCase;
  const test = new Converted();
  const turns = asList(conversation).map(snakeFields);
  test.id = asName(eval_id);
  test.setTurns(turns.map(({ user_content }) => textOf(user_content)));
  if (session_input !== undefined) test.metadata.session_input = session_input;
  if (conversation_scenario !== undefined) {
    const { starting_prompt, conversation_plan } = snakeFields(conversation_scenario);
    test.input ??= starting_prompt;
    test.lose("conversation_plan", conversation_plan, NEEDS_A_USER);
  }
  for (const [at, turn] of turns.entries()) addTurn(test, turn, at, turns.length);
  addRubrics(test, rubrics);
  const state = asFields(final_session_state);
  if (Object.keys(state).length > 0) test.expect.state = state;
  const { tool_trajectory_avg_score, ...others } = criteria;
  const mode = snakeCase(asText(snakeFields(tool_trajectory_avg_score).match_type));
  if (test.expect.calls) test.expect.match = Object.hasOwn(MODES, mode) ? MODES[mode] : "exact";
  for (const [name, criterion] of Object.entries(others)) {
    if (asFields(criterion).rubrics) addRubrics(test, asFields(criterion).rubrics);
    else test.lose(name, criterion, "No built-in check gives this score.");
  }
  return test;
}

function partsOf(content: unknown): Fields[] {
  return asList(asFields(content).parts).map(snakeFields);
}

function textOf(content: unknown): string {
  return partsOf(content)
    .flatMap(({ text, thought }) => (text === undefined || thought ? [] : asText(text)))
    .join("\n");
}

function addTurn(test: Converted, turn: Fields, at: number, turnCount: number): void {
  const isLast = at === turnCount - 1;
  const { user_content, final_response, intermediate_data, rubrics } = turn;
  const { tool_uses, invocation_events, intermediate_responses } = snakeFields(intermediate_data);
  const inEvents = asList(invocation_events)
    .flatMap((event) => partsOf(asFields(event).content))
    .flatMap(({ function_call }) => function_call ?? []);
  if (intermediate_data !== undefined) {
    const calls = [...asList(tool_uses), ...inEvents]
      .map(asFields)
      .map(({ name, args }) => expectedCall(name, args));
    test.expect.calls = [...(test.expect.calls ?? []), ...calls];
  }
  const answer = textOf(final_response);
  const onlyLast = "A case has one reference answer, which is the last.";
  if (answer !== "" && isLast) test.expect.answer = answer;
  else if (answer !== "") test.lose("an earlier final_response", answer, onlyLast);
  for (const response of asList(intermediate_responses))
    test.lose("an intermediate response", response, onlyLast);
  for (const part of partsOf(user_content).filter(({ text }) => text === undefined)) {
    test.lose("a part of user_content", Object.keys(part).join(", "), "A turn of the user is text.");
  }
  addRubrics(test, rubrics, turnCount > 1 ? `In its reply to the user's message ${at + 1}: ` : "");
}

/** A criterion is about the whole conversation, so one that is meant for a single turn starts by saying which. */
function addRubrics(test: Converted, rubrics: unknown, lead = ""): void {
  for (const { rubric_content, description } of asList(rubrics).map(snakeFields)) {
    const text = asText(snakeFields(rubric_content).text_property ?? description);
    test.addCriterion("rubric", text.trim() && lead + text);
  }
}
