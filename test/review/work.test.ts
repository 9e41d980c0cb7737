// The ways in which the review page could lose or change a reviewer's work.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { mergeLabels } from "../../src/run/labels.js";
import { openPage } from "../support/browser.js";
import { writeFiles } from "../support/workspace.js";
import {
  addressIn,
  CLI,
  DIMENSIONS,
  item,
  labelsIn,
  post,
  queued,
  queueText,
  rated,
  startReview,
} from "./queues.js";

const queue = (ids) => queued([...ids].map((id) => item(id)));

async function visit(page, url) {
  await page.goto(url);
  await page.waitForSelector("h1");
  return {
    page,
    press: async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    reach: (name) => page.getByRole("heading", { name, exact: true }).waitFor(),
    rating: (at, value) => page.locator(`[name="rate ${DIMENSIONS[at]}"][value="${value}"]`),
    shows: (text) => page.getByText(text).waitFor(),
  };
}

async function open(context, ids, options) {
  const dir = queue(ids);
  const review = await startReview(dir);
  return { dir, review, ...(await visit((await openPage(context, options)).page, review.url)) };
}

/** The label that stands for each trace, by its case. */
async function standing(dir) {
  const merged = [...mergeLabels(await labelsIn(dir)).values()];
  return Object.fromEntries(merged.map(({ labels: [label] }) => [label.case_id, label]));
}

test("after a click or a Tab, arrows change no rating, and digits, J and K follow the focus", async (context) => {
  const { page, dir, press, reach, rating } = await open(context, "ab");
  await rating(2, 2).click();
  await press("ArrowDown", "ArrowUp", "ArrowUp", "Space", "ArrowRight");
  await reach("b");
  await rating(2, 5).click();
  await press("3", "k", "k", "1");
  await rating(2, 3).focus();
  await press("Tab", "2", "f");
  await reach("a");
  await press("f");
  await page.getByText("0 passed and 2 failed").waitFor();
  expect(await standing(dir)).toMatchObject({
    a: { dimensions: rated(4, 4, 2, 4) },
    b: { dimensions: { [DIMENSIONS[1]]: 1, [DIMENSIONS[2]]: 3, [DIMENSIONS[3]]: 2 } },
  });
});

test("a correction that could not be saved is never called saved, and is saved once it can be", async (context) => {
  const { page, dir, press, reach, rating, shows } = await open(context, "ab");
  await press("p");
  await reach("b");
  await press("ArrowLeft");
  await reach("a");
  await page.route("**/traces/0", (route) => route.abort());
  await rating(0, 1).click();
  await shows("This label was not saved");
  await press("ArrowRight");
  await reach("b");
  await press("p");
  await shows("Some of your work is not saved");
  expect(await page.getByText("All are saved").isVisible()).toBe(false);
  expect(await page.textContent("#count")).toBe("2 of 2 labelled, 1 not saved");
  await page.unroute("**/traces/0");
  await page.locator("#fault").waitFor({ state: "hidden" });
  expect((await standing(dir)).a.dimensions).toEqual(rated(1, 4, 4, 4));
});

test.skipIf(process.platform === "win32")(
  "keys for a suspended server label no unseen trace",
  async (context) => {
    const dir = queue("abcde");
    const child = spawn(process.execPath, [...CLI, "review", "--no-open", "--by", "x"], {
      cwd: dir,
      env: {},
    });
    onTestFinished(() => child.kill("SIGKILL"));
    const url = addressIn(String(await once(child.stderr, "data")));
    const { press, reach, shows } = await visit((await openPage(context)).page, url);
    child.kill("SIGSTOP");
    await press("p", "p", "p");
    await shows("Waiting for the server");
    await press("p");
    child.kill("SIGCONT");
    await shows("were ignored");
    await reach("b");
    expect(Object.keys(await standing(dir))).toEqual(["a"]);
  },
);

test("a note outlives a reload and a closed tab, and Finish asks about it", async (context) => {
  const { page, dir, review, press, reach, shows } = await open(context, "ab");
  const warnings = [];
  page.on("dialog", (dialog) => warnings.push(dialog.type()) && dialog.accept());
  await press("p");
  await reach("b");
  await press("2", "n");
  await page.keyboard.type("Half a thought");
  await page.reload();
  await shows("Your changes are still here");
  expect(warnings).toEqual(["beforeunload"]);

  await page.goto("about:blank");
  await visit(page, review.url);
  await page.getByRole("button", { name: "Finish", exact: true }).click();
  await shows("Your changes to trace 2");
  await page.getByRole("button", { name: "Go there" }).click();
  await page.getByRole("button", { name: "Fail" }).click();
  await shows("All are saved");
  expect((await standing(dir)).b).toMatchObject({ note: "Half a thought", dimensions: rated(2) });

  // On a trace that has its verdict, the note itself is saved, with every character as it was typed.
  await press("Escape");
  await page.getByLabel("Note").fill("A \u2067whole\u2069 thought");
  await page.reload();
  await reach("a");
  await press("ArrowRight");
  await reach("b");
  await press("p");
  await shows("2 passed");
  expect((await standing(dir)).b).toMatchObject({ pass: true, note: "A \u2067whole\u2069 thought" });
});

test("a second tab is shown the first one's label, and the work of both is kept", async (context) => {
  const first = await open(context, "ab");
  const second = await visit((await openPage(context)).page, first.review.url);
  await first.page.getByLabel("Note").fill("From the first");
  await first.press("Escape", "1", "2", "f");
  await first.reach("b");
  await second.page.getByLabel("Note").fill("From the second");
  await second.press("Escape", "j", "5", "p");
  await second.shows("saved as failed in another tab");
  expect(await second.page.textContent("#fault")).toContain("There you gave path efficiency 2.");
  expect(await labelsIn(first.dir)).toMatchObject([{ pass: false, note: "From the first" }]);
  await second.press("Enter", "f");
  await second.reach("b");
  expect((await standing(first.dir)).a).toMatchObject({
    pass: false,
    note: "From the first\nFrom the second",
    dimensions: rated(1, 5, 4, 4),
  });
});

test("a label that another process saved is not replaced unseen", async () => {
  const dir = queue("a");
  const [first, second] = [await startReview(dir), await startReview(dir)];
  await post(first.url, "traces/0", { pass: false, dimensions: {}, note: "Mine", revision: "" });
  const reply = await post(second.url, "traces/0", { pass: true, dimensions: {}, revision: "" });
  expect([reply.status, await reply.json()]).toMatchObject([409, { answer: { note: "Mine" } }]);
  expect(await labelsIn(dir)).toHaveLength(1);
});

test("an open page saves once its own command is run, even after a new run, and never into another review", async (context) => {
  const { page, dir, review, press, shows } = await open(context, "ab");
  await review.stop();
  writeFiles(dir, { ".tiergate/run/review.jsonl": queueText([item("later")]) });
  await press("f");
  await shows("The server does not answer");
  await page.locator("#fault").selectText();
  await page.waitForEvent("requestfailed");
  await page.waitForEvent("requestfailed");
  expect(await page.evaluate(() => String(getSelection()))).toContain("review .tiergate/reviewed/");
  const other = await startReview(dir, "--port", new URL(review.url).port);
  await shows("not that of the review that is running");
  await other.stop();
  const [, flags] = /tiergate review (.*)$/.exec(await page.textContent("#fault"));
  expect((await startReview(dir, ...flags.split(" "))).url).toBe(review.url);
  await shows("Trace 1 saved as failed");
  expect(await labelsIn(dir)).toMatchObject([{ case_id: "a", pass: false, by: "reviewer-a" }]);
});

test("tabs of one browser never erase each other's unsaved notes, and Finish names another tab's", async (context) => {
  const { page, dir, review } = await open(context, "ab");
  const tabs = await page.context().browser().newContext();
  onTestFinished(() => tabs.close());
  tabs.on("dialog", (dialog) => dialog.accept());
  const newTab = async () => visit(await tabs.newPage(), review.url);
  const [first, second] = [await newTab(), await newTab()];
  await first.page.getByLabel("Note").fill("From the first");
  await second.page.getByLabel("Note").fill("From the second");

  const third = await newTab();
  expect(await third.page.getByLabel("Note").inputValue()).toBe("");
  await third.page.getByRole("button", { name: "Finish", exact: true }).click();
  await third.shows("trace 1 in another tab");
  await first.page.reload();
  await first.shows("Your changes are still here");
  expect(await first.page.getByLabel("Note").inputValue()).toBe("From the first");

  for (const tab of [first, second, third]) await tab.page.close();
  const last = await newTab();
  await last.press("f");
  await last.reach("b");
  expect((await standing(dir)).a.note.split("\n").sort()).toEqual(["From the first", "From the second"]);
});

test("labels whose file is deleted or replaced are written again, and older ones are no longer shown", async (context) => {
  const dir = queue("abc");
  const earlier = await startReview(dir);
  await post(earlier.url, "traces/2", { pass: true, dimensions: {} });
  await earlier.stop();
  const review = await startReview(dir);
  const { page, press, reach, shows } = await visit((await openPage(context)).page, review.url);
  await press("f");
  await reach("b");
  rmSync(join(dir, "tiergate.labels"), { recursive: true });
  await press("p");
  await shows("2 of 3 labelled");
  await reach("c");
  writeFiles(dir, { "tiergate.labels/reviewer-a.jsonl": "" });
  await page.getByRole("button", { name: "Finish", exact: true }).click();
  await shows("Your labels are saved");
  expect((await review.ended).json).toMatchObject({
    labelled: 2,
    warnings: [expect.stringContaining("written again")],
  });
  expect(await standing(dir)).toMatchObject({ a: { pass: false }, b: { pass: true } });
});

test("the page says what Pass means, and keeps its status and count on a phone", async (context) => {
  const { page, press, shows } = await open(context, "ab", { viewport: { width: 360, height: 700 } });
  expect(await page.innerText(".meaning")).toMatch(/Pass means.*do not count toward its standing/);
  await press("p");
  await shows("Trace 1 saved as passed");
  await shows("1 of 2 labelled");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
