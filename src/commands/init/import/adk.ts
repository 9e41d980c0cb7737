// Eval sets of Google's ADK: `eval_cases`, the older list of named sessions, and the older test file of one session.

import { basename } from "node:path";
import type { Expectation, ExpectedCall } from "../../../domain/case.js";
import { rubricsIn, type Scoring, scoringBeside } from "./adk-config.js";
import { Converted, type ConvertedFile, expectedCall, ONE_ANSWER } from "./converted.js";
import { SourcePart } from "./source-part.js";

/** Undefined where the data is not ADK's. */
export async function convertEvalSet(data: unknown, file: string): Promise<ConvertedFile | undefined> {
  const set = new SourcePart(data).ignore("eval_set_id", "name", "description", "creation_timestamp");
  const evalCases = evalCasesIn(set, file);
  if (!evalCases) return undefined;
  const rest = new Converted([set]);
  const scoring = await scoringBeside(file, rest);
  return { tests: evalCases.map((each) => convertEvalCase(new SourcePart(each), scoring)), rest };
}

function evalCasesIn(set: SourcePart, file: string): unknown[] | undefined {
  const taken = (list: SourcePart): unknown[] => list.items().map((each) => each.take());
  if (set.get("eval_cases").exists) return taken(set.get("eval_cases"));
  const name = basename(file).replace(/\..*/, "");
  const scenarios = set.get("scenarios");
  if (scenarios.items().some((each) => each.get("conversation_plan").exists))
    return taken(scenarios).map((conversation_scenario) => ({ conversation_scenario }));
  const records = [set.value].flat().map((record) => new SourcePart(record));
  const isTurn = (each: SourcePart): boolean => each.get("query").exists;
  const isCase = (each: SourcePart): boolean =>
    each.get("eval_id").exists || each.get("data").items().some(isTurn);
  if (records.some(isCase)) return [set.take()].flat();
  return records.some(isTurn) ? [{ name, data: [set.take()].flat() }] : undefined;
}

/** Where two keys are given, the second is that of the older shape. */
function convertEvalCase(evalCase: SourcePart, scoring: Scoring): Converted {
  const test = new Converted([evalCase.ignore("creation_timestamp")]);
  test.id = evalCase.get("eval_id", "name").text();
  const session = evalCase.get("session_input", "initial_session").fields();
  if (session) test.metadata.session_input = session;
  const turns = evalCase.get("conversation", "data").items();
  if (turns.length > 0) addTurns(test, turns, scoring);
  else addScenario(test, evalCase.get("conversation_scenario"));
  for (const text of [...rubricsIn(evalCase), ...scoring.rubrics]) test.addCriterion("rubric", text);
  const state = evalCase.get("final_session_state").fields() ?? {};
  if (Object.keys(state).length > 0) test.expect.state = state;
  return test;
}

function addScenario(test: Converted, scenario: SourcePart): void {
  const goal = scenario.get("conversation_plan").text();
  if (goal === undefined) return;
  // One of ADK's own personas goes by its name alone, such as NOVICE.
  const given = scenario.get("user_persona").ignore("id");
  const persona = given.get("description").text() ?? given.text();
  test.setGoal({ goal, persona, opening: scenario.get("starting_prompt").text() });
}

const ABOUT_THE_RUN = "invocation_id creation_timestamp duration model_duration tool_duration app_details";

function addTurns(test: Converted, turns: SourcePart[], scoring: Scoring): void {
  const rule = callRule(test, scoring, turns.length);
  const script = turns.map((turn, at) => {
    turn.ignore(...ABOUT_THE_RUN.split(" "));
    const say = turn.get("query").text() ?? textOf(turn.get("user_content"));
    const answer = turn.get("reference").text() ?? textOf(turn.get("final_response"));
    if (answer !== "") addAnswer(test, answer, at === turns.length - 1, scoring);
    const criteria = rubricsIn(turn);
    const calls = callsIn(test, turn);
    if (calls?.length && !rule)
      test.lose("tool uses", calls, "ADK's config does not require them in each turn.");
    const expect = {
      ...(calls && rule && expecting(test, calls, rule)),
      ...(criteria.length > 0 && { criteria }),
    };
    return { say, expect };
  });
  test.setTurns(script);
}

function addAnswer(test: Converted, answer: string, isLast: boolean, { comparesAnswers }: Scoring): void {
  if (!comparesAnswers) test.lose("final_response", answer, "ADK's config does not compare it.");
  else if (isLast) test.expect.answer = answer;
  else test.lose("an earlier final_response", answer, ONE_ANSWER);
}

/** Undefined where the calls of a turn need not match. */
function callRule(test: Converted, { calls }: Scoring, turnCount: number): Scoring["calls"] {
  if (!calls || (turnCount - 1) / turnCount < calls.threshold) return calls;
  const why = "It lets the calls of a turn be wrong, and every expectation of a case must hold.";
  test.lose("tool_trajectory_avg_score", calls.threshold, why);
  return undefined;
}

function expecting(test: Converted, uses: ExpectedCall[], rule: NonNullable<Scoring["calls"]>): Expectation {
  const calls = rule.ignoresArguments ? uses.map(({ name }) => ({ name })) : uses;
  if (rule.match === "exact") return { calls, match: "exact" };
  // In its other modes ADK allows any further call, where `calls: []` would allow no change.
  if (calls.length === 0) return {};
  if (calls.length === 1 || rule.match === "superset") return { calls, match: "superset" };
  const why =
    "The order is checked. Of calls that are not listed, only those to `checks.read_only_tools` are allowed.";
  test.lose("match_type", "IN_ORDER", why);
  return { calls, match: "in_order" };
}

/** Undefined where the turn may have calls in a place that was not read. Call this after all else was read from it. */
function callsIn(test: Converted, turn: SourcePart): ExpectedCall[] | undefined {
  const steps = turn.get("intermediate_data").ignore("tool_responses");
  for (const said of [steps.get("intermediate_responses"), turn.get("expected_intermediate_agent_responses")])
    test.losePart(said, ONE_ANSWER);
  const inEvents = steps
    .get("invocation_events")
    .items()
    .flatMap((event) => partsOf(event.ignore("author", "usage_metadata", "model_version").get("content")))
    .map((part) => {
      test.losePart(part.ignore("function_response").get("text"), ONE_ANSWER);
      return part.get("function_call");
    });
  const uses = [...steps.get("tool_uses").items(), ...turn.get("expected_tool_use").items(), ...inEvents];
  const calls = uses.flatMap((use) => {
    const name = use.ignore("id").get("name", "tool_name").text();
    return name === undefined ? [] : expectedCall(name, use.get("args", "tool_input").fields());
  });
  const mayHoldCalls = ({ path, value }: SourcePart): boolean =>
    /tool|call|function|intermediate|trajectory/i.test(path) ||
    (typeof value === "object" && !/content/i.test(path));
  const unread = turn.unused().filter(mayHoldCalls);
  // ADK makes these calls by itself, and does not compare them.
  const chosen = calls.filter(({ name }) => !name.startsWith("adk_request_"));
  return calls.length === 0 && unread.length > 0 ? undefined : chosen;
}

/** The parts of a message, without the model's reasoning. */
function partsOf(content: SourcePart): SourcePart[] {
  return content
    .ignore("role")
    .get("parts")
    .items()
    .filter((part) => {
      const isThought = part.ignore("thought_signature").get("thought").take() === true;
      if (isThought) part.take();
      return !isThought;
    });
}

function textOf(content: SourcePart): string {
  const texts = partsOf(content).flatMap((part) => part.get("text").text() ?? []);
  return content.text() ?? texts.join("\n");
}
