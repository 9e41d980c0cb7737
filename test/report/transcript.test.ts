import { expect, it } from "vitest";
import { callsSideBySide } from "../../src/report/html/calls.js";
import { html } from "../../src/report/html/markup.js";
import { highlight, transcriptHtml } from "../../src/report/html/transcript.js";
import { call, calls, says } from "../support/builders.js";

const marks = (content) =>
  [...html`${content}`.source.matchAll(/<mark>(.*?)<\/mark>/gs)].map(([, text]) => text);
const quotes = (...texts) => texts.map((text, at) => ({ text, label: `d${at}` }));

it("escapes every value of a template but markup", () => {
  expect(html`<p title="${`"'`}">${["<b>&", html`<br>`, false, 0]}</p>`.source).toBe(
    '<p title="&quot;&#39;">&lt;b&gt;&amp;<br>0</p>',
  );
});

it.each([
  ["It will arrive by Friday.", "arrive by Friday", "arrive by Friday"],
  ["Yes. It’s  **SUNNY**\ntoday, I think.", "it's sunny today", "It’s  **SUNNY**\ntoday"],
  ["好的，明天北京是晴天。", "明天北京是晴天.", "明天北京是晴天"],
  ["İstanbul 😀 is a cafe\u0301 town", "a café town", "a cafe\u0301 town"],
  ["a <b> c", "<b>", "&lt;b&gt;"],
])("finds a quote in %j as it is written there", (text, quote, expected) => {
  expect(marks(highlight(text, quotes(quote)))).toEqual([expected]);
});

it("marks each piece of a quote that skips ahead", () => {
  const steps = [says("It is sunny in Oslo, they say, and warm."), says("Your meeting is booked.")];
  const drawn = transcriptHtml(steps, quotes("It is sunny in Oslo ... and … meeting is booked"));
  expect(marks(drawn)).toEqual(["It is sunny in Oslo", "meeting is booked"]);
});

it("marks nothing for a quote that is not there", () => {
  expect(marks(transcriptHtml([says("It is sunny.")], quotes("It is raining", "", "...")))).toEqual([]);
});

it("joins quotes that overlap, and keeps both labels", () => {
  const marked = highlight("one two three four", quotes("one two three", "three four"));
  expect(marks(marked)).toEqual(["one two three four"]);
  expect(html`${marked}`.source).toContain("d0, d1");
});

it("keeps a quote from the middle of a long result, unfolded, and says what it cut", () => {
  const steps = [calls(call("search", {}, `${"a ".repeat(5000)}the key fact${" b".repeat(5000)}`))];
  const drawn = transcriptHtml(steps, quotes("the key fact"), { steps: 10, characters: 200 });
  expect(marks(drawn)).toEqual(["the key fact"]);
  expect(drawn.source).toMatch(/<details class="long" open>.*9,800 characters left out/s);
});

it("keeps the start and the end of a long conversation", () => {
  const steps = Array.from({ length: 50 }, (_, at) => says(`turn ${at}.`));
  const { source } = transcriptHtml(steps, [], { steps: 4, characters: 100 });
  expect(source.match(/turn \d+|\d+ steps/g)).toEqual(["turn 0", "turn 1", "46 steps", "turn 48", "turn 49"]);
});

it("marks the arguments that differ between expected and actual calls, and a call never made", () => {
  const expected = [{ name: "refund", args: { order: 7, to: { card: 1 } } }, { name: "notify" }];
  const drawn = callsSideBySide(expected, [call("refund", { order: 7, to: { card: 2 }, note: "x" })]);
  expect(marks(drawn)).toEqual(["to.card: 1", "to.card: 2"]);
  expect(html`${drawn}`.source).toMatch(/notify<\/strong><span class="cited">never called/);
});
