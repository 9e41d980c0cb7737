import { expect, it } from "vitest";
import { callsSideBySide } from "../../src/report/html/calls.js";
import { changedWords } from "../../src/report/html/highlights.js";
import { html } from "../../src/report/html/markup.js";
import { MarkedSteps, transcriptHtml } from "../../src/report/html/transcript.js";
import { call, calls, says, user } from "../support/builders.js";
import { signal } from "./records.js";

const ROOMY = { steps: 100, characters: 10_000 };
const marks = ({ source }) => [...source.matchAll(/<mark>(.*?)<\/mark>/gs)].map(([, text]) => text);
const quoting = (steps, texts, limits = ROOMY) =>
  transcriptHtml(
    new MarkedSteps(steps, { quotes: texts.map((text, at) => ({ text, label: `d${at}` })) }, limits),
  );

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
  expect(marks(quoting([says(text)], [quote]))).toEqual([expected]);
});

it("marks each piece of a quote that skips ahead, and labels it once", () => {
  const steps = [says("It is sunny in Oslo, they say, and warm."), says("Your meeting is booked.")];
  const drawn = quoting(steps, ["It is sunny in Oslo ... and … meeting is booked"]);
  expect(marks(drawn)).toEqual(["It is sunny in Oslo", "meeting is booked"]);
  expect(drawn.source.match(/d0/g)).toHaveLength(1);
});

it.each(["\n", "\\n", "\n...\n"])("marks a quote once, though its lines recur (joined by %j)", (joint) => {
  const offer = (price) => `Cabin: economy\n- Insurance: none\n- Total to pay now: ${price}`;
  const steps = [100, 200, 300, 200].flatMap((price) => [user("Cabin: economy"), says(offer(price))]);
  expect(marks(quoting(steps, [offer(300).replaceAll("\n", joint)]))).toEqual([offer(300)]);
  expect(marks(quoting(steps, [offer(200).replaceAll("\n", joint)]))).toEqual([offer(200)]);
});

it("marks words where the agent said them, and not where it read them", () => {
  const steps = [calls(call("find", {}, "Flight 7 is late")), says("Flight 7 is late, sorry.")];
  expect(quoting(steps, ["Flight 7 is late"]).source).toMatch(/<\/mark>.*sorry/);
  expect(quoting(steps, ["Flight 7 is late"]).source.split("</li>")[0]).not.toContain("<mark>");
});

it("marks nothing for a quote that is not there", () => {
  expect(marks(quoting([says("It is sunny...")], ["It is raining", "", "..."]))).toEqual([]);
});

it("joins quotes that overlap, and keeps both labels", () => {
  const drawn = quoting([says("one two three four")], ["one two three", "three four"]);
  expect(marks(drawn)).toEqual(["one two three four"]);
  expect(drawn.source).toContain("d0, d1");
});

it("keeps a quote from the middle of a long result, unfolded, and says what it cut", () => {
  const steps = [calls(call("search", {}, `${"a ".repeat(5000)}the key fact${" b".repeat(5000)}`))];
  const drawn = quoting(steps, ["the key fact"], { steps: 10, characters: 200 });
  expect(marks(drawn)).toEqual(["the key fact"]);
  expect(drawn.source).toMatch(/<details class="long" open>.*9,800 characters left out/s);
});

it("keeps the start, the end and the faulty step of a long conversation", () => {
  const steps = Array.from({ length: 50 }, (_, at) => says(`turn ${at}.`));
  const signals = [signal({ name: "forbidden_text", faults: [{ step: 20 }] })];
  const { source } = transcriptHtml(new MarkedSteps(steps, { signals }, { steps: 4, characters: 100 }));
  expect(source.match(/turn \d+|\d+ steps|forbidden text/g).join()).toBe(
    "turn 0,turn 1,18 steps,forbidden text,turn 20,27 steps,turn 48,turn 49",
  );
});

it.each([
  ["the order is paid today", "the refund is open today", ["refund", "open"]],
  [
    `${"Be kind. ".repeat(900)}End.`,
    `${"Be kind. ".repeat(900)}${"New rule ".repeat(50)}End.`,
    ["New rule ".repeat(50)],
  ],
  ["a b c ".repeat(50), "x,y,z,".repeat(50), []],
])("finds the changed words of a text, unless nearly all are (%#)", (before, now, expected) => {
  expect(changedWords(now, before).map(({ start, end }) => now.slice(start, end))).toEqual(expected);
});

it("marks in the expected and actual calls only what the check found, and no lookup", () => {
  const expected = [
    { name: "find", args: { order: 7 } },
    { name: "list" },
    { name: "refund", args: { order: 7, to: { card: 1 } } },
    { name: "notify" },
  ];
  const steps = [calls(call("find", { order: 8 }), call("refund", { order: 7, to: { card: 2 }, note: "x" }))];
  const faults = [
    { kind: "wrong_argument", tool: "refund", path: "to.card", step: 0, call: 1 },
    { kind: "missing_call", tool: "notify" },
  ];
  const drawn = callsSideBySide(expected, steps, [signal({ faults })]);
  expect(marks(drawn)).toEqual(["to.card: 1", "to.card: 2"]);
  expect(drawn.source.match(/\w+<\/strong><span class="cited">[^<]+/g)).toEqual([
    'notify</strong><span class="cited">never called',
  ]);
});
