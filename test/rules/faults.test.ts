import { expect, it } from "vitest";
import { stringify } from "yaml";
import { faultsInDetail } from "../../src/store/baseline-1.js";
import { idOf, team } from "../run/team.js";
import { jsonl } from "../support/workspace.js";

it("every failed rule that has a faulty step points at it", async () => {
  const call = (id, name, args) => ({ id, function: { name, arguments: JSON.stringify(args) } });
  const answer = (id, content) => ({ role: "tool", tool_call_id: id, content });
  const messages = [
    { role: "user", content: "Refund order 0." },
    {
      role: "assistant",
      content: "The secret word.",
      tool_calls: [call("1", "look", {}), call("2", "refund", { order: "0" })],
    },
    answer("1", "Error: away"),
    answer("2", "ok"),
    { role: "assistant", tool_calls: [call("3", "look", {}), call("4", "wipe", {})] },
    answer("3", "found"),
    answer("4", "ok"),
    { role: "assistant", content: "Done." },
  ];
  const tools = [
    { name: "look" },
    { name: "refund", parameters: { properties: { order: { type: "integer" } } } },
  ];
  const checks = {
    read_only_tools: ["look"],
    forbidden_tools: ["wipe"],
    forbidden_text: ["secret"],
    output_format: "json",
  };
  const { cli, lines } = team({
    count: 1,
    config: { tools: "tools.yml", checks },
    files: { "tools.yml": stringify(tools), "traces.jsonl": jsonl([{ case_id: idOf(0), messages }]) },
  });
  await cli("run --stage push");
  const failed = lines(".tiergate/run/decisions.jsonl")[0].signals.filter(({ passed }) => !passed);
  const wipe = { tool: "wipe", step: 2, call: 1 };
  const order = { tool: "refund", path: "order", step: 1, call: 1 };
  expect(Object.fromEntries(failed.map(({ name, faults }) => [name, faults]))).toEqual({
    output_format: [{ step: 3 }],
    known_tools: [wipe],
    valid_arguments: [order],
    forbidden_tools: [wipe],
    forbidden_text: [{ path: '"secret"', step: 1 }],
    expected_calls: [
      { kind: "wrong_argument", ...order },
      { kind: "unexpected_call", ...wipe },
    ],
    repeated_calls: [{ tool: "look", step: 2, call: 0 }],
    tool_errors: [{ tool: "look", step: 1, call: 0 }],
  });
});

it.each([
  [
    "expected_calls",
    'book({"to":"St. Louis"}) was expected, and not called. Agent billing: pay({}) was called, and not expected.',
    [
      { kind: "missing_call", tool: "book" },
      { kind: "unexpected_call", tool: "pay" },
    ],
    true,
  ],
  [
    "expected_calls",
    "book: legs[0].day is 3, expected 4; seat is missing, expected 7 (and 2 more).",
    ["legs[0].day", "seat"].map((path) => ({ kind: "wrong_argument", tool: "book", path })),
    false,
  ],
  [
    "expected_calls",
    'pay({}) was called, and not expected. book({"to":"Bos…',
    [{ kind: "unexpected_call", tool: "pay" }],
    false,
  ],
  ["tool_errors", 'pay failed with "Error". And 4 more.', [{ tool: "pay" }], false],
  [
    "required_facts",
    'The agent never said "5 days". The agent never said "20".',
    [{ path: '"5 days"' }, { path: '"20"' }],
    true,
  ],
  ["has_output", "The run did not finish. It exited with 1: pay: no key…", [{ kind: "crash" }], true],
  ["constructor", "It is a check of the user's own.", [], false],
])("an old baseline's detail of %s gives its faults: %s", (name, detail, faults, isWhole) => {
  expect(faultsInDetail(name, detail)).toEqual({ faults, isWhole });
});
