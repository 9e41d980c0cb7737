import { expect, it } from "vitest";
import { tiergate } from "../support/cli.js";
import { writeFiles } from "../support/workspace.js";
import { imported } from "./imported.js";

const content = (text) => ({ parts: [{ text, function_call: null }], role: "user" });
const roll = { name: "roll", args: { sides: 6 } };
const OLD_TURNS = [
  { query: "Hi", expected_tool_use: [], reference: "Hello" },
  { query: "Roll", expected_tool_use: [{ tool_name: "roll", tool_input: { sides: 6 } }], reference: "4" },
];
const newer = (intermediate_data) => ({
  eval_set_id: "set",
  eval_cases: [
    {
      eval_id: "dice",
      conversation: [
        { user_content: content("Hi"), final_response: content("Hello"), intermediate_data: null },
        { userContent: content("Roll"), finalResponse: content("4"), intermediate_data },
      ],
    },
  ],
});

it.each([
  ["an older test file", OLD_TURNS],
  ["an older eval set", [{ name: "dice", data: OLD_TURNS }]],
  ["tool uses", newer({ tool_uses: [{ id: "1", ...roll }], intermediate_responses: [] })],
  ["events", newer({ invocationEvents: [{ author: "a", content: { parts: [{ functionCall: roll }] } }] })],
])("ADK's shape with %s becomes the same case", async (_, data) => {
  const { cases, lost } = await imported({ "dice.test.json": JSON.stringify(data) });
  expect(cases).toEqual([
    {
      id: "dice",
      input: {
        turns: [
          { say: "Hi", expect: { calls: [], match: "exact" } },
          { say: "Roll", expect: { calls: [roll], match: "exact" } },
        ],
      },
      expect: { answer: "4" },
    },
  ]);
  expect(lost).toEqual(["an earlier final_response: Hello"]);
});

it("ADK's test config sets how calls are compared, and its other criteria are listed", async () => {
  const rubrics = [{ rubric_id: "r", rubric_content: { text_property: "Is brief" } }];
  const criteria = {
    tool_trajectory_avg_score: { match_type: "ANY_ORDER" },
    response_match_score: 0.8,
    quality: { rubrics },
  };
  const { cases, lost } = await imported({
    "a.test.json": JSON.stringify(OLD_TURNS.slice(1)),
    "test_config.json": JSON.stringify({ criteria }),
  });
  expect(cases[0].expect).toMatchObject({ match: "superset", criteria: ["Is brief"] });
  expect(lost).toEqual(["response_match_score: 0.8"]);
});

it("ADK's final state is expected, and a turn's rubric stays with its turn", async () => {
  const turn = (text, more) => ({ user_content: { parts: [{ text }] }, ...more });
  const conversation = [
    turn("Hi", { rubrics: [{ rubric_content: { text_property: "Greets" } }] }),
    turn("Bye"),
  ];
  const eval_cases = [{ eval_id: "a", conversation, final_session_state: { cartSize: 0 } }];
  const { cases } = await imported({ "a.evalset.json": JSON.stringify({ eval_cases }) });
  expect(cases[0].expect).toEqual({ state: { cartSize: 0 } });
  expect(cases[0].input.turns.map((each) => each.expect.criteria)).toEqual([["Greets"], undefined]);
});

const turn = (text, ...tool_uses) => ({ user_content: content(text), intermediate_data: { tool_uses } });
const evalSet = (evalCase, criteria) => ({
  "a.evalset.json": JSON.stringify({ eval_cases: [{ eval_id: "a", ...evalCase }] }),
  ...(criteria && { "test_config.json": JSON.stringify({ criteria }) }),
});
const TWO_TURNS = { conversation: [turn("Ready?"), turn("Roll", roll)] };

it("a call in the wrong turn is rejected", async () => {
  const { cwd } = await imported(evalSet(TWO_TURNS), "--module", "agent.mjs");
  const rejectedIfAt = async (at) => {
    const calls = JSON.stringify([{ ...roll, result: "4" }]);
    const agent = `export default ({ turn }) => ({ output: "Yes.", tool_calls: turn === ${at} ? ${calls} : [] });`;
    writeFiles(cwd, { "agent.mjs": agent });
    return (await tiergate(["run", "--stage", "push", "--trials", "1", "--json"], { cwd })).json.counts
      .reject;
  };
  expect([await rejectedIfAt(0), await rejectedIfAt(1)]).toEqual([1, 0]);
});

const EXACT = [
  { calls: [], match: "exact" },
  { calls: [roll], match: "exact" },
];

it.each([
  [0.8, EXACT, []],
  [
    0.5,
    [undefined, undefined],
    ["tool_trajectory_avg_score: 0.5", expect.stringMatching(/^tool uses.*roll/)],
  ],
  [
    { threshold: 1, matchType: "in-order", ignoreArgs: true },
    [undefined, { calls: [{ name: "roll" }], match: "superset" }],
    [],
  ],
  [{ match_type: "FUZZY" }, EXACT, ["criteria.tool_trajectory_avg_score.match_type: FUZZY"]],
  [{ threshold: 1, slack: 2 }, EXACT, ["criteria.tool_trajectory_avg_score.slack: 2"]],
])("a trajectory score of %j is carried over or listed", async (score, expected, left) => {
  const { cases, lost } = await imported(evalSet(TWO_TURNS, { tool_trajectory_avg_score: score }));
  expect([cases[0].input.turns.map((each) => each.expect), lost]).toEqual([expected, left]);
});

it.each([
  [{ intermediate_data: { tool_calls: [roll] } }, "intermediate_data.tool_calls"],
  [{ intermediate_data: { tool_uses: [{ tool: "roll" }] } }, "intermediate_data.tool_uses.tool"],
  [{ steps: [roll] }, "steps"],
])("calls in %j are listed, and not taken for no calls", async (more, key) => {
  const { cases, lost } = await imported(
    evalSet({ conversation: [{ user_content: content("Roll"), ...more }] }),
  );
  expect([cases[0].expect, lost]).toEqual([{}, [expect.stringMatching(`^conversation.${key}: .*roll`)]]);
});

const SCENARIO = {
  starting_prompt: "It is cold.",
  conversation_plan: "Ask for 21 degrees.",
  user_persona: "NOVICE",
};

it.each([
  evalSet({ conversation_scenario: SCENARIO }),
  { "scenarios.json": JSON.stringify({ scenarios: [SCENARIO] }) },
])("a conversation plan is a simulated user's goal (%#)", async (files) => {
  const { cases, lost } = await imported(files);
  const turns = { opening: "It is cold.", goal: "Ask for 21 degrees.", persona: "NOVICE" };
  expect([cases[0].input, lost]).toEqual([{ turns }, []]);
});
