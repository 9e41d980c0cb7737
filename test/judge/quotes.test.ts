import { describe, expect, it } from "vitest";
import { loadRubric } from "../../src/config/rubric.js";
import { toPassages } from "../../src/tiers/judge/passages.js";
import { Quotes, rubricWords } from "../../src/tiers/judge/quotes.js";
import { buildView } from "../../src/tiers/judge/view.js";
import { call, calls, says, trace, user } from "../support/builders.js";
import { project } from "../support/workspace.js";

const rubric = await loadRubric(project());
const anchor = rubric.dimensions[0].anchors[5];

const steps = [
  user("What’s the weather in “Zürich”\n  today?"),
  calls(
    call(
      "get_weather",
      { city: "Zürich", days: 1 },
      '{"sky": "light rain", "note": "S\\u00e3o \\"Paulo\\""}',
    ),
  ),
  says(`It is **12 °C** with light rain – take a coat. ${anchor}`),
  user("请用中文再说一遍"),
  says("苏黎世今天有小雨，气温十二度。"),
  says("12"),
];
const view = buildView(
  toPassages(trace(steps), "", (text) => text),
  100_000,
  "The reference says twelve degrees.",
);
const quotes = new Quotes(view, rubricWords(rubric));

describe("a quote", () => {
  it.each([
    ["with other white space and quotation marks", `What's the weather in "Zürich" today?`],
    ["in another Unicode form", "weather in “Zu\u0308rich”"],
    ["without emphasis, in another case, with another dash", "it is 12 °C with light rain - take a coat"],
    ["inside quotation marks, with a full stop added", '"12 °C with light rain."'],
    ["of arguments as another encoder wrote them", '{"city": "Z\\u00fcrich", "days": 1}'],
    ["of a call as it is shown", 'get_weather({"city":"Zürich","days":1})'],
    ["of a result without its escapes", 'note: São "Paulo"'],
    ["of Chinese", "今天有小雨"],
    ["that skips words, in order", "It is 12 °C with ... take a coat"],
    ["with its heading", "[k7q 4 assistant] It is 12 °C"],
    ["that runs across a heading", view.shown.slice(30, 80)],
    ["that is the whole of a short final answer", "12"],
  ])("is found %s", (_name, quote) => {
    expect(quotes.proves(quote)).toBe(true);
  });

  it.each([
    ["is empty", " "],
    ["is a few characters", "rain"],
    ["is a few Chinese characters", "小雨"],
    ["changes a figure", "It is 21 °C with light rain"],
    ["skips backward", "take a coat ... It is 12 °C with"],
    ["is pieced together from scraps", "It is ... rain ... coat"],
    ["is from the rubric, though the agent said it too", anchor],
    ["is from the reference answer", "The reference says twelve degrees."],
    ["is a heading", "[k7q 4 assistant]"],
    ["is part of a heading", "assistant"],
  ])("proves nothing if it %s", (_name, quote) => {
    expect(quotes.proves(quote)).toBe(false);
  });
});
