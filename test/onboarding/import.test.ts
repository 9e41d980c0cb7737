import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace, writeFiles } from "../support/workspace.js";
import { imported } from "./imported.js";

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
  ["{type: equals, value: a.b}", { contains: [{ pattern: "^a\\.b$", final: true }] }],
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

it.each([
  ["threshold: 0.5", ["a"], ["icontains: b", "threshold: 0.5"]],
  ["threshold: 0.8", ["a", "b"], ["threshold: 0.8"]],
  ["threshold: 0", undefined, ["icontains: a", "icontains: b", "threshold: 0"]],
  [
    "options: {transform: output.x}",
    undefined,
    ["icontains: a", "icontains: b", "options.transform: output.x"],
  ],
])("under %s, only the assertions that must hold of the answer are kept", async (setting, kept, left) => {
  const assert = "[{type: icontains, value: a, weight: 3}, {type: icontains, value: b}]";
  const { cases, lost } = await imported({ "t.yaml": `- {vars: {q: Hi}, ${setting}, assert: ${assert}}` });
  expect([cases[0].expect?.contains, lost]).toEqual([kept, left]);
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

it.each([
  ["tests: [{vars: {q: Hi}}]\nredteam: {plugins: [pii]}", 'redteam: {"plugins":["pii"]}'],
  ["tests: [{vars: {q: Hi}, providerOutput: Hello}]", "providerOutput: Hello"],
  ["tests: [{vars: {q: Hi}, options: {rubricPrompt: Be harsh}}]", "options.rubricPrompt: Be harsh"],
  ["tests: [{vars: {q: Hi}, options: {prefix: Sir}}]", "options.prefix: Sir"],
  ["tests: [{vars: {q: Hi}, provider: {id: http, config: {apiKey: hunter2}}}]", "provider"],
  [
    "tests: [{vars: {q: Hi}, assert: [{type: llm-rubric, value: Kind, threshold: 0.2}]}]",
    "assert.threshold: 0.2",
  ],
  [
    "tests: [{vars: {q: Hi}, assert: [{type: 'trajectory:tool-used', value: {name: a, within: 2}}]}]",
    "trajectory:tool-used.within: 2",
  ],
  ["scenarios: [{config: [{vars: {q: Hi}}], repeat: 3}]", "scenarios.repeat: 3"],
])("the key that %j does not use is listed", async (text, what) => {
  expect((await imported({ "c.yaml": text })).lost).toEqual([what]);
});

it("a column that promptfoo reads, and Tiergate does not, is listed", async () => {
  const { lost } = await imported({ "t.csv": "q,__expected,__config:__expected:threshold\nHi,Hello,0.5" });
  expect(lost).toEqual(["the column __config:__expected:threshold: 0.5"]);
});

const HISTORY = '[{% for c in _conversation %}"{{ c.output }}",{% endfor %} "{{ tone }}", "{{ q }}"]';

it("tests whose prompt holds the earlier ones are the turns of one case", async () => {
  const { cases } = await imported({
    "c.yaml": `prompts: [file://chat.json]
defaultTest: {vars: {tone: brief}}
tests:
  - {vars: {q: Who wrote Emma?}, assert: [{type: icontains, value: Austen}]}
  - {vars: {q: Is it warm?}, metadata: {conversationId: weather}}
  - {vars: {q: When?}}
  - {vars: {q: And tomorrow?}, metadata: {conversationId: weather}}`,
    "chat.json": HISTORY,
  });
  expect(cases.map(({ id, input, metadata }) => [id, input, metadata.vars])).toEqual([
    [
      "who-wrote-emma-when",
      { turns: [{ say: "Who wrote Emma?", expect: { contains: ["Austen"] } }, "When?"] },
      { tone: "brief" },
    ],
    ["weather", { turns: ["Is it warm?", "And tomorrow?"] }, { tone: "brief" }],
  ]);
});

it("a simulated user gets its instructions and its opening, and the agent sees none of them", async () => {
  const { cases, lost, json } = await imported({
    "c.yaml": `prompts: [You sell bicycles.]
defaultTest:
  provider: {id: 'promptfoo:simulated-user', config: {maxTurns: 4}}
tests:
  - vars: {pin: 4417, instructions: 'Your PIN is {{pin}}.', plan: gold}
  - vars: {instructions: Haggle., initialMessages: [{role: user, content: How much?}]}`,
  });
  expect(cases).toEqual([
    { id: "simulated-user", input: { turns: { goal: "Your PIN is 4417." } }, expect: {} },
    { id: "how-much", input: { turns: { goal: "Haggle.", opening: "How much?" } }, expect: {} },
  ]);
  expect(new Set(lost)).toEqual(
    new Set(["prompt: You sell bicycles.", "provider.config.maxTurns: 4", "vars.plan: gold"]),
  );
  expect(json.next.join()).toContain("Set `user.model`");
});

it.each([
  ["judge", { input: "Hi", expected_outcome: "Greets" }],
  ["verify.judge", { input: "Hi", expected_output: "Hello" }],
  ["user.model", { scenario: "Wants a refund" }],
])("cases that need `%s` get it from --judge, and otherwise init and doctor say so", async (key, golden) => {
  const files = { "g.json": JSON.stringify([golden]) };
  const errors = async ({ cwd }) => (await tiergate(["doctor", "--offline", "--json"], { cwd })).json.errors;
  const bare = await imported(files, "--command", "true");
  expect([bare.json.next[0], await errors(bare)]).toEqual([expect.stringContaining(`Set \`${key}\``), 1]);
  const judged = await imported(files, "--command", "true", "--judge", "big");
  expect([judged.json.next.join().includes("no run can start"), await errors(judged)]).toEqual([false, 0]);
});

it.each(["defaultTest: {provider: file://user.yaml}", "providers: [echo, 'promptfoo:simulated-user']"])(
  "the simulated user of %j is found",
  async (setting) => {
    const { cases } = await imported({
      "c.yaml": `${setting}\ntests: [{vars: {instructions: Haggle.}}]`,
      "user.yaml": "id: promptfoo:simulated-user",
    });
    expect(cases[0].input).toEqual({ turns: { goal: "Haggle." } });
  },
);

it("a test that masking changes is listed", async () => {
  const { cases, lost } = await imported({ "t.yaml": "- vars: {q: 4242 4242 4242 4242 is my card}" });
  expect([cases, lost]).toEqual([
    [{ id: "is-my-card", input: "*** is my card", expect: {} }],
    ["a secret or a card number"],
  ]);
});
