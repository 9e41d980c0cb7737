import { expect, test } from "vitest";
import { openPage } from "../support/browser.js";
import { call, calls, says, user } from "../support/builders.js";
import { serve } from "../support/server.js";
import { item, labelsIn, queued, rated, startReview } from "./queues.js";

const HOSTILE = `</textarea></script><img src=x onerror="document.title='owned'">" autofocus x="&amp; {{ x }} $&`;

async function open(context, items, { flags = [], ...options } = {}) {
  const { page, problems } = await openPage(context, options);
  const dir = queued(items);
  const review = await startReview(dir, ...flags);
  await page.goto(review.url);
  await page.waitForSelector("h1");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  return { page, problems, dir, review, press };
}

test("keys confirm and correct, and every second trace is rated without the judge's scores", async (context) => {
  const undecided = { decision: "defer", reason: "need_deeper_check" };
  const items = [item("a", { ratings: [1, 4, 4, 4] }), item("b"), item("c"), item("d"), item("e", undecided)];
  const { page, problems, dir, review, press } = await open(context, items);
  const reach = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  await press("Enter");
  await reach("b");
  expect(await page.locator(".judged, .found, .scale :checked").count()).toBe(0);
  // Enter confirms neither a blind trace, nor one whose rating was corrected, nor one that the run left undecided.
  await press("Enter", "5", "4", "3", "3", "p");
  await reach("c");
  await press("j", "0", "2", "Enter", "f");
  await reach("d");
  await press("p");
  await reach("e");
  await press("Enter");
  await page.getByText("Choose pass or fail").waitFor();
  await page.keyboard.down("p");
  await page.getByText("3 passed and 2 failed").waitFor();
  await page.keyboard.up("p");
  await press("Escape", "ArrowLeft");
  await page.getByRole("heading", { name: "d", exact: true }).waitFor();
  await press("n");
  await page.keyboard.type("Fine, 1 slip.");
  await press("Escape");
  await page.getByRole("button", { name: "Finish" }).click();
  await page.getByText("Review finished").waitFor();
  expect((await review.ended).json).toMatchObject({ labelled: 5, saved: 5 });
  const { path_efficiency: _, ...unrated } = rated(4, 4, 2, 4);
  expect(
    (await labelsIn(dir)).map(({ case_id, pass, blind, dimensions, note }) => [
      case_id,
      pass,
      blind,
      dimensions,
      note,
    ]),
  ).toEqual([
    ["a", false, false, rated(1, 4, 4, 4), undefined],
    ["b", true, true, rated(5, 4, 3, 3), undefined],
    ["c", false, false, unrated, undefined],
    ["d", true, true, undefined, undefined],
    ["e", true, false, rated(4, 4, 4, 4), undefined],
    ["d", true, true, undefined, "Fine, 1 slip."],
  ]);
  expect(problems).toEqual([]);
});

test("a held key labels one trace, and a label that was not saved says so and stays", async (context) => {
  const { page, dir, review, press } = await open(context, [item("a"), item("b"), item("c")]);
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("p");
  await page.keyboard.up("p");
  await page.getByText("1 of 3 labelled").waitFor();
  await page.reload();
  await page.getByRole("heading", { name: "b", exact: true }).waitFor();
  await review.stop();
  await press("f");
  expect(await page.getByRole("alert").textContent()).toContain("This label was not saved");
  expect(await page.textContent("h1")).toBe("b");
  expect(await labelsIn(dir)).toHaveLength(1);
});

test("each dimension shows its anchors and its own quote in place, even inside another", async (context) => {
  const answer = "It is 21°C. Winds reach 37 km/h.";
  const steps = [user("Weather?"), calls(call("get_forecast", { city: "Oslo" })), says(answer)];
  const quote = [answer, "get_forecast", "Winds reach 37 km/h.", answer];
  const { page, press } = await open(context, [item("a", { steps, quote, ratings: [5, 5, 1, 5] })]);
  const highlighted = (name) => page.evaluate((key) => [...CSS.highlights.get(key)].map(String), name);
  expect(await highlighted("failed")).toEqual([quote[2]]);
  await press("k", "k");
  for (const each of quote) {
    expect(await highlighted("current")).toEqual([each]);
    expect(await page.locator(".anchors dd:visible").count()).toBe(3);
    await press("j");
  }
});

test("markup in a trace, a finding, a name or a note stays text, and fits a phone", async (context) => {
  const steps = [
    user(HOSTILE),
    calls(call(HOSTILE, { a: HOSTILE }, HOSTILE)),
    says(HOSTILE + "x".repeat(500)),
  ];
  const trace = item(HOSTILE, { steps, quote: HOSTILE, scenario: HOSTILE, crash: HOSTILE });
  for (const signal of trace.decided.signals) signal.detail = HOSTILE;
  trace.transcript.expect = { contains: [HOSTILE], answer: HOSTILE, calls: [{ name: HOSTILE }] };
  const options = { flags: ["--by", HOSTILE], viewport: { width: 360, height: 740 } };
  const { page, problems, dir } = await open(context, [trace], options);
  await page.getByLabel("Note").fill(HOSTILE);
  await page.getByRole("button", { name: "Fail" }).click();
  await page.getByText("0 passed and 1 failed").waitFor();
  await page.reload();
  expect(await page.getByLabel("Note").inputValue()).toBe(HOSTILE);
  expect(await page.locator("mark").allTextContents()).toEqual([HOSTILE]);
  expect(await page.locator("body :is(img, script, [autofocus])").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await labelsIn(dir)).toMatchObject([{ note: HOSTILE, by: HOSTILE }]);
  expect(problems).toEqual([]);
});

test("another page in the browser can neither write nor read, even knowing the address", async (context) => {
  const { page, dir, review } = await open(context, [item("a")]);
  await page.goto(await serve((_request, _body, response) => response.end("Another page")));
  const read = await page.evaluate(async (url) => {
    const body = JSON.stringify({ pass: true, dimensions: {} });
    await fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {});
    return fetch(url).then(
      (response) => response.text(),
      () => "refused",
    );
  }, `${review.url}traces/0`);
  expect(read).toBe("refused");
  expect(await labelsIn(dir)).toEqual([]);
});

test("a vetoed trace names the signal that failed, and opens on it", async (context) => {
  const { page } = await open(context, [item("a", { ratings: [4, 2, 1, 4] })]);
  expect(await page.textContent(".found")).toContain("(information faithfulness)");
  expect(await page.getAttribute(".dimension.current", "data-name")).toBe("information_faithfulness");
});

test("a blind review shows the expected calls and the calls made whole, also on a phone", async (context) => {
  const args = (last) => ({
    why: "x".repeat(400),
    legs: Array.from({ length: 40 }, (_, at) => `F${at}`),
    last,
  });
  const steps = [user("Book."), calls(...Array(31).fill(call("look", {})), call("book", args("card_made")))];
  const trace = item("a", { steps });
  trace.transcript.expect = { calls: [{ name: "book", args: args("card_expected") }] };
  const { page } = await open(context, [trace], {
    flags: ["--blind"],
    viewport: { width: 360, height: 740 },
  });
  const [expected, made] = await page.locator(".calls > div").allInnerTexts();
  expect(expected).toMatch(/x{400}.*F39.*card_expected/s);
  expect(made).toMatch(/x{400}.*F39.*card_made/s);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
