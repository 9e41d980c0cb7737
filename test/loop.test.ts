import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { startStandIn } from "../examples/weather/stand-in.js";
import { callTool } from "../examples/weather/tools.js";
import { startReview } from "./review/queues.js";
import { openPage } from "./support/browser.js";
import { ROOT } from "./support/bundle.js";
import { tiergate } from "./support/cli.js";
import { copyExample, PINNED } from "./support/example.js";
import { jsonl, workspace, writeFiles } from "./support/workspace.js";

const SLOW = 300_000;

/** Asked about a coat, it makes something up. No case asks that, and the judge only catches invented figures. */
const GUESSING_AGENT = `
import answer from "./agent.js";
export default async (request) => (await answer(request)) + (request.input.includes("coat") ? " No coat is needed." : "");
`;

const COAT = "Do I need a coat in Oslo on Wednesday? Reply to someone@mail.example.";
const PRODUCTION = [
  [COAT, "Oslo", "Wednesday", " No coat is needed."],
  ["How warm is it in Tokyo on Tuesday?", "Tokyo", "Tuesday", ""],
  ["How warm is it in Nairobi on Friday?", "Nairobi", "Friday", ""],
  ["How warm is it in Oslo on Monday?", "Oslo", "Monday", " Expect winds of 37 km/h."],
];

function chat([input, city, day, addition], at) {
  const called = { name: "get_forecast", arguments: JSON.stringify({ city, day }) };
  const result = callTool(called);
  const { high_c, rain_percent } = JSON.parse(result);
  const answer = `${city} will reach ${high_c}°C on ${day}, with a ${rain_percent}% chance of rain.`;
  const messages = [
    { role: "user", content: input },
    { role: "assistant", tool_calls: [{ id: "call_1", type: "function", function: called }] },
    { role: "tool", tool_call_id: "call_1", content: result },
    { role: "assistant", content: answer + addition },
  ];
  return { case_id: `chat-${at}`, scenario: "forecast", messages };
}

/** The example, with one case of each scenario and two trials to keep it quick, and a day of production. */
function example() {
  const cwd = copyExample(workspace(), PINNED);
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const lines = (file) =>
    read(file)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const own = parse(read("tiergate.yml"));
  const config = {
    ...own,
    verify: { ...own.verify, labels: "tiergate.labels" },
    stages: { pr: { trials: 1 } },
    pin: { trials: 2 },
    patrol: { traces: "production.jsonl" },
    review: { shares: { random: 1 } },
  };
  writeFiles(cwd, {
    "agent-guessing.js": GUESSING_AGENT,
    "cases.jsonl": jsonl([...new Map(lines("cases.jsonl").map((each) => [each.scenario, each])).values()]),
    "tiergate.yml": stringify(config),
    "guessing.yml": stringify({
      ...config,
      agent: { ...own.agent, module: "agent-guessing.js", version: "v3" },
    }),
    "production.jsonl": jsonl(PRODUCTION.map(chat)),
  });
  return { cwd, lines };
}

/** Finds the answers about the coat and the wind unfaithful, whether or not the judge's scores are shown. */
async function labelAll(page, url) {
  await page.goto(url);
  for (const at of PRODUCTION.keys()) {
    await page.locator("option:checked", { hasText: `${at + 1} of` }).waitFor({ state: "attached" });
    const text = await page.textContent(".transcript");
    const isBad = /coat|winds/.test(text);
    await page.locator(`[name="rate information_faithfulness"][value="${isBad ? 1 : 5}"]`).check();
    if (text.includes("coat")) {
      await page.locator("summary", { hasText: "What it should have said" }).click();
      await page.getByLabel("Must not say").fill("no coat");
    }
    await page.getByRole("button", { name: isBad ? "Fail" : "Pass" }).click();
  }
  await page.getByRole("dialog").getByRole("button", { name: "Finish" }).click();
}

test(
  "a failure in production that the gate missed is reviewed, promoted and pinned, and then blocks",
  async (context) => {
    const { page, problems } = await openPage(context);
    const { cwd, lines } = example();
    const judge = await startStandIn();
    onTestFinished(() => judge.close());
    const command = async (code, ...args) => {
      const result = await tiergate([...args, "--json"], { cwd, env: { OPENAI_BASE_URL: judge.url } });
      expect(result.code, `${args.join(" ")}\n${result.stderr}${result.stdout.slice(0, 2000)}`).toBe(code);
      return result.json;
    };

    await command(0, "pin");
    await command(0, "run", "--config", "guessing.yml");
    expect((await command(0, "run", "--stage", "patrol")).counts).toMatchObject({ pass: 3, reject: 1 });

    const review = await startReview(cwd);
    await labelAll(page, review.url);
    expect(await review.ended).toMatchObject({ code: 0, json: { traces: 4, saved: 4 } });
    expect(problems).toEqual([]);

    // Judge and reviewer agree on 5, 5 and 1, and differ on the coat: 3 of 4, where chance gives half.
    const { dimensions } = await command(0, "agree");
    expect(dimensions.find(({ name }) => name === "information_faithfulness")).toMatchObject({
      items: 4,
      kappa: 0.5,
    });
    const calibration = await command(0, "calibrate", ".tiergate/reviewed");
    // Only the label says that a trace which the judge passed is bad, and so few labels prove no threshold safe.
    expect(calibration).toMatchObject({
      accept: null,
      evidence: { good: 2, bad: 1 },
      saved: { state: "written" },
    });

    const { added } = await command(0, "promote");
    const coat = added.find(({ origin }) => origin.case_id === "chat-0");
    expect(added).toHaveLength(2);
    expect(coat).toMatchObject({
      input: COAT.replace("someone@mail.example", "person1@example.com"),
      expect: { forbidden_text: ["no coat"] },
    });

    await command(0, "pin");
    await command(0, "run");
    const blocked = await command(1, "run", "--config", "guessing.yml");
    expect(blocked.verdict).toBe("block");
    expect(JSON.stringify(blocked.reasons)).toContain(coat.id);
    const rejected = lines(".tiergate/run/decisions.jsonl").filter(({ decision }) => decision === "reject");
    expect(new Set(rejected.map(({ case_id }) => case_id))).toEqual(new Set([coat.id]));
  },
  SLOW,
);

test("the first step in the manual queues the example's production traces", async () => {
  const cwd = copyExample(workspace());
  const judge = await startStandIn();
  onTestFinished(() => judge.close());
  const [, step] = /^tiergate (.*?) +#/m.exec(readFileSync(join(ROOT, "docs/review.md"), "utf8"));
  expect((await tiergate(step.split(" "), { cwd, env: { OPENAI_BASE_URL: judge.url } })).code).toBe(0);
  expect((await tiergate(["review", "--export", "queue.csv", "--json"], { cwd })).json.traces).toBe(20);
});
