import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";

/** Imports the first of the files. `lost` has what was not carried over. */
async function imported(files) {
  const cwd = workspace(files);
  const { json } = await tiergate(["init", "--from", Object.keys(files)[0], "--json"], { cwd });
  const cases = readFileSync(join(cwd, "tiergate.cases.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { cwd, json, cases, lost: json.imported.not_carried_over.map(({ what }) => what) };
}

const withAssertion = (assertion) =>
  imported({ "t.yaml": `- vars: {q: Hi, city: Oslo}\n  assert: [${assertion}]` });
const superset = (...calls) => ({ calls, match: "superset" });

it.each([
  ["{type: icontains, value: '{{ city }}'}", { contains: ["Oslo"] }],
  ["{type: contains-all, value: [a, 7]}", { contains: ["a", "7"] }],
  ["{type: contains-any, value: 'one, \"1,250\"'}", { contains: [{ any: ["one", "1,250"] }] }],
  [
    "{type: not-contains-any, value: [sorry, AI]}",
    { forbidden_text: [{ pattern: "sorry" }, { pattern: "AI" }] },
  ],
  ["{type: not-regex, value: '\\d+'}", { forbidden_text: [{ pattern: "\\d+" }] }],
  ["{type: equals, value: a.b}", { answer: "a.b", contains: [{ pattern: "^a\\.b$", final: true }] }],
  ["{type: llm-rubric, value: Is polite}", { criteria: ["Is polite"] }],
  ["{type: not-llm-rubric, value: Is rude}", { criteria: ["This is not true of the answer: Is rude"] }],
  ["{type: g-eval, value: [Is brief, Is kind]}", { criteria: ["Is brief", "Is kind"] }],
  ["{type: starts-with, value: Dear}", { contains: [{ pattern: "^Dear", final: true }] }],
  ["{type: assert-set, assert: [{type: contains, value: a}]}", { contains: ["a"] }],
  ["{type: 'not-trajectory:tool-used', value: {pattern: 'drop_*'}}", { forbidden_tools: ["drop_*"] }],
  [
    "{type: 'trajectory:tool-used', value: [find, pay]}, {type: 'trajectory:tool-args-match', value: {name: pay, args: {n: 7}}}",
    superset({ name: "find" }, { name: "pay", args: { n: 7 } }),
  ],
])("promptfoo's %s is carried over", async (assertion, expected) => {
  const { cases, lost } = await withAssertion(assertion);
  expect([cases[0].expect, lost]).toEqual([expected, []]);
});

it.each([
  ["{type: not-llm-rubric, value: ''}", "not-llm-rubric"],
  ["{type: javascript, value: 'file://check.js'}", "javascript: file://check.js"],
  ["{type: contains, value: 'file://value.py'}", "contains: file://value.py"],
  ["{type: latency, threshold: 500}", "latency: 500"],
  ["{type: regex, value: '(?=a)'}", "regex: (?=a)"],
  ["{type: contains, value: '{{city | upper}}'}", "contains: {{city | upper}}"],
  ["{type: contains, value: a, weight: 0}", "contains: a"],
  ["{type: contains, value: a, transform: output.x}", "contains: a"],
  ["{type: not-contains-all, value: [a, b]}", 'not-contains-all: ["a","b"]'],
  ["{type: assert-set, threshold: 0.5, assert: [{type: is-xml}]}", 'assert-set: [{"type":"is-xml"}]'],
  ["{type: 'trajectory:tool-used', value: {name: a, max: 2}}", 'trajectory:tool-used: {"name":"a","max":2}'],
  ["{type: similar, value: Hello}", "similar: Hello", { answer: "Hello" }],
  [
    "{type: 'trajectory:tool-sequence', value: [a]}",
    'trajectory:tool-sequence: ["a"]',
    superset({ name: "a" }),
  ],
])("promptfoo's %s is listed", async (assertion, what, kept = {}) => {
  const { cases, lost } = await withAssertion(assertion);
  expect([cases[0].expect, lost]).toEqual([kept, [what]]);
});

const SUITE = {
  "evals/promptfooconfig.yaml": `
prompts: [file://prompt.txt]
providers: [echo]
assertionTemplates:
  calm: {type: not-icontains, value: sorry}
defaultTest:
  vars: {tone: brief}
  assert: [{$ref: '#/assertionTemplates/calm'}, {type: is-json}]
scenarios:
  - config: [{vars: {q: Seven, want: '7'}}]
    tests: [{assert: [{type: contains, value: '{{want}}'}]}]
tests:
  - description: Greets twice
    vars: {q: [Hi, Hello]}
    metadata: {category: basics}
  - {vars: {q: 'file://long.txt'}, options: {disableDefaultAsserts: true}}
  - {vars: {q: 'file://photo.png'}}
  - file://more/*.csv
  - file://generate.py:tests`,
  "evals/prompt.txt": "Be {{tone}}: {{q}}\n",
  "evals/long.txt": "From a file",
  "evals/more/a.csv":
    'q,expected,__expected,__expected2,__description\nCapital?,Oslo,"contains: {{expected}}",grade: Is kind,Capital\n',
};

it("a config's defaults, scenarios, lists and files become cases, and what is lost is listed", async () => {
  const { cases, json } = await imported(SUITE);
  const calm = { forbidden_text: ["sorry"] };
  const greeting = { scenario: "basics", expect: calm, metadata: { category: "basics" } };
  expect(cases).toEqual([
    { id: "greets-twice", input: "Be brief: Hi", ...greeting },
    { id: "greets-twice-2", input: "Be brief: Hello", ...greeting },
    { id: "be-brief-from-a-file", input: "Be brief: From a file", expect: {} },
    {
      id: "capital",
      input: "Be brief: Capital?",
      expect: { ...calm, contains: ["Oslo"], criteria: ["Is kind"] },
    },
    { id: "be-brief-seven", input: "Be brief: Seven", expect: { ...calm, contains: ["7"] } },
  ]);
  expect(json.imported.not_carried_over).toContainEqual({
    file: "evals/promptfooconfig.yaml",
    case: "capital",
    what: "is-json",
    why: expect.stringContaining("output_format"),
  });
  const { stdout } = await tiergate(["init", "--from", "evals/promptfooconfig.yaml"], {
    cwd: workspace(SUITE),
  });
  expect(stdout).toMatch(
    /Not carried over.*generate\.py.*is-json\s+In greets-twice, .*photo\.png.*the whole test/s,
  );
});

it("imported cases gate an agent as their tests did", async () => {
  const { cwd, cases } = await imported({
    "t.csv": 'q,__Expected\nSum?,4\nWho?,not-contains:AI\nWhen?,"icontains-any: May,June"',
  });
  expect(cases.map(({ input }) => input)).toEqual(["Sum?", "Who?", "When?"]);
  const rejected = async (...answers) => {
    writeFiles(cwd, { "t.jsonl": jsonl(answers.map((output, at) => ({ case_id: cases[at].id, output }))) });
    return (await tiergate(["run", "--traces", "t.jsonl", "--json"], { cwd })).json.counts.reject;
  };
  expect([
    await rejected("4", "She said so.", "In june."),
    await rejected("4 or 5", "An AI.", "July"),
  ]).toEqual([0, 3]);
});

it("with several prompts, the agent gets the variables without the answer", async () => {
  const tests = [
    { vars: { a: "x", b: 2, answer: "y" }, assert: [{ type: "contains", value: "{{answer}}" }] },
  ];
  const { cases, lost } = await imported({
    "c.json": JSON.stringify({ prompts: ["1 {{a}}", "2 {{a}}"], tests }),
  });
  expect([cases[0].input, lost]).toEqual([{ a: "x", b: 2 }, ["prompt: 1 {{a}}", "prompt: 2 {{a}}"]]);
});

const TOOLS = [{ name: "refund", inputParameters: { order: 7 } }];
const GOLDEN = {
  input: "Refund 7",
  actual_output: null,
  expected_output: "Done.",
  context: ["Policy"],
  expected_tools: TOOLS,
};

it.each([
  ["g.json", JSON.stringify([GOLDEN])],
  ["g.jsonl", jsonl([GOLDEN])],
  [
    "g.json",
    JSON.stringify({
      goldens: [{ input: "Refund 7", expectedOutput: "Done.", context: ["Policy"], expectedTools: TOOLS }],
    }),
  ],
  [
    "g.csv",
    `input,actual_output,expected_output,context,expected_tools\nRefund 7,,Done.,Policy,"${JSON.stringify(TOOLS).replaceAll('"', '""')}"`,
  ],
])("DeepEval's goldens in %s become cases", async (name, text) => {
  const { cases, lost } = await imported({ [name]: text });
  const expected = { answer: "Done.", ...superset({ name: "refund", args: { order: 7 } }) };
  expect([cases, lost]).toEqual([
    [{ id: "refund-7", input: "Refund 7", expect: expected }],
    [expect.stringMatching(/^context: .*Policy/)],
  ]);
});

it("a golden of several turns keeps those of its user", async () => {
  const turns = ["Hi", "Hello", "Bye"].map((content, at) => ({
    role: at === 1 ? "assistant" : "user",
    content,
  }));
  const golden = {
    scenario: "Small talk",
    turns,
    expected_outcome: "Leaves",
    expectations: { must_not: ["Swear"] },
  };
  const { cases, lost } = await imported({ "g.json": JSON.stringify([golden]) });
  expect(cases[0]).toMatchObject({ id: "small-talk", input: { turns: ["Hi", "Bye"] } });
  expect(cases[0].expect.criteria).toEqual(["Leaves", "The agent does not do this: Swear"]);
  expect(lost).toEqual(["scenario: Small talk"]);
});

it("a conversational golden without turns is played by a simulated user", async () => {
  const golden = { scenario: "Wants a refund", user_description: "Angry", turns: null };
  const { cases, lost } = await imported({ "g.json": JSON.stringify([golden]) });
  expect([cases[0].input, lost]).toEqual([{ turns: { goal: "Wants a refund", persona: "Angry" } }, []]);
});

it.each([
  ["threshold: 0.5", ["a"], ["icontains: b", "threshold: 0.5"]],
  ["threshold: 0.8", ["a", "b"], ["threshold: 0.8"]],
  ["threshold: 0", undefined, ["icontains: a", "icontains: b", "threshold: 0"]],
  ["options: {transform: output.x}", undefined, ["icontains: a", "icontains: b", "transform: output.x"]],
])("under %s, only the assertions that must hold of the answer are kept", async (setting, kept, left) => {
  const assert = "[{type: icontains, value: a, weight: 3}, {type: icontains, value: b}]";
  const { cases, lost } = await imported({ "t.yaml": `- {vars: {q: Hi}, ${setting}, assert: ${assert}}` });
  expect([cases[0].expect?.contains, lost]).toEqual([kept, left]);
});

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
    { id: "dice", input: { turns: ["Hi", "Roll"] }, expect: { calls: [roll], match: "exact", answer: "4" } },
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

it("ADK's final state is expected, and a turn's rubric says which turn it is about", async () => {
  const turn = (text, more) => ({ user_content: { parts: [{ text }] }, ...more });
  const conversation = [
    turn("Hi", { rubrics: [{ rubric_content: { text_property: "Greets" } }] }),
    turn("Bye"),
  ];
  const eval_cases = [{ eval_id: "a", conversation, final_session_state: { cartSize: 0 } }];
  const { cases } = await imported({ "a.evalset.json": JSON.stringify({ eval_cases }) });
  expect(cases[0].expect).toEqual({
    state: { cartSize: 0 },
    criteria: ["In its reply to the user's message 1: Greets"],
  });
});

it.each([
  ["something: else", "not tests of promptfoo, DeepEval or ADK"],
  ["tests: file://t.yaml\nprompts: [{$ref: x}]\ndefaultTest: {$ref: '#/defaultTest'}", "in a circle"],
  ["- file://t.yaml", "in a circle"],
  ["tests: file://gone.csv", "No file of tests matches"],
  ["tests: https://example.com/sheet.csv", "No test could be turned into a case"],
])("the file %j is refused, and nothing is written", async (text, message) => {
  const cwd = workspace({ "t.yaml": text });
  const { code, stderr } = await tiergate(["init", "--from", "t.yaml"], { cwd });
  expect([code, stderr, existsSync(join(cwd, "tiergate.yml"))]).toEqual([
    2,
    expect.stringContaining(message),
    false,
  ]);
});
