import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { callsOf, finalAnswer } from "../../src/domain/trace.js";
import { call, calls, says, user } from "../support/builders.js";
import { ROOT } from "../support/bundle.js";
import { tiergate } from "../support/cli.js";
import { jsonl, workspace } from "../support/workspace.js";
import { FORMATS, STEPS } from "./conversation.js";
import { readOne, tracesIn } from "./read.js";

test.each(Object.keys(FORMATS))("one conversation has the same steps as %s", async (format) => {
  expect((await readOne(FORMATS[format])).steps).toEqual(STEPS);
});

test("one conversation gives identical signals in every format", async () => {
  const ids = Object.keys(FORMATS);
  const wanted = { calls: [{ name: "book", args: { nights: 2 } }], contains: ["warmer"] };
  const nights = { properties: { nights: { maximum: 1 } } };
  const cwd = workspace({
    "tiergate.yml":
      "cases: c.jsonl\ntools: tools.json\nagent: {traces: t.jsonl}\nchecks: {read_only_tools: [get_*]}",
    "tools.json": JSON.stringify([{ name: "get_weather" }, { name: "book", parameters: nights }]),
    "c.jsonl": jsonl(ids.map((id) => ({ id, input: "", expect: wanted }))),
    "t.jsonl": jsonl(ids.map((id) => ({ case_id: id, ...FORMATS[id] }))),
  });
  await tiergate(["run", "--stage", "push", "--out", "out"], { cwd });
  const lines = readFileSync(join(cwd, "out/decisions.jsonl"), "utf8").trim().split("\n");
  const signals = lines.map((line) => JSON.parse(line).signals);
  expect(Object.fromEntries(signals[0].map(({ name, passed }) => [name, passed]))).toEqual({
    has_output: true,
    known_tools: true,
    valid_arguments: false,
    expected_calls: false,
    required_facts: true,
    repeated_calls: true,
    tool_errors: false,
  });
  expect(signals).toEqual(ids.map(() => signals[0]));
});

// The right values are those of the scripted model and tools in bench/record.
describe("a recording of the real packages", () => {
  const folder = process.env.TIERGATE_RECORDINGS ?? join(ROOT, "test/fixtures/traces");
  const weather = [
    call("get_weather", { city: "Paris" }, "21 C"),
    call("get_weather", { city: "Oslo" }, "9 C"),
  ];

  test.each([
    ["vercel-messages.jsonl", undefined, undefined],
    ["vercel-result.jsonl", "scripted", undefined],
    ["vercel-otlp.jsonl", "scripted", ["get_weather", "book_trip"]],
    ["langchain-constructors.jsonl", "scripted", undefined],
    ["langchain-stored.jsonl", "scripted", undefined],
    ["openinference-otlp.jsonl", "scripted", ["get_weather", "book_trip"]],
    ["pydantic-ai-messages.jsonl", "scripted", undefined],
    ["pydantic-ai-spans.json", "scripted", ["get_weather", "book_trip"]],
  ])("%s has the calls, results, answer, tokens, model and tools", async (file, model, tools) => {
    const [trip] = await tracesIn(join(folder, file));
    expect(trip.steps).toMatchObject([
      { role: "system", text: "You plan trips." },
      user("Book two nights in the warmer of Paris and Oslo."),
      calls(...weather),
      { ...calls(call("book_trip", { city: "Paris", nights: 2 }, "Booked")), text: "Paris is warmer." },
      says("I booked two nights in Paris."),
    ]);
    expect([trip.case_id, trip.usage.tokens, trip.model]).toEqual(["trip", 300, model]);
    expect(trip.tools?.filter(({ parameters }) => parameters).map(({ name }) => name)).toEqual(tools);
  });

  test.each(["vercel-messages", "vercel-otlp", "langchain-constructors", "langchain-stored"])(
    "%s flags the tool that threw, which is no crash",
    async (name) => {
      const [, soldOut] = await tracesIn(join(folder, `${name}.jsonl`));
      const failed = call(
        "book_trip",
        { city: "Paris", nights: 9 },
        expect.stringContaining("No rooms left"),
        true,
      );
      expect(callsOf(soldOut)).toEqual([...weather, failed]);
      expect([soldOut.case_id, finalAnswer(soldOut), soldOut.crash]).toEqual([
        "sold-out",
        "Paris has no rooms.",
        undefined,
      ]);
    },
  );
});
