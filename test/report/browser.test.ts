import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { renderHtml } from "../../src/report/html.js";
import { openPage } from "../support/browser.js";
import { workspace } from "../support/workspace.js";
import { ASSETS, pageOf } from "./page.js";
import { blocked, decided, judged, saying } from "./records.js";

const urlOf = (page) => pathToFileURL(join(workspace({ "report.html": page }), "report.html")).href;

it("is searched, filtered and opened by keyboard", async (context) => {
  const { page, problems } = await openPage(context);
  const run = blocked(3);
  run.transcripts[1].steps[0].text = "Send it to Zürich.";
  await page.goto(urlOf(pageOf(run)));
  const shown = () => page.locator(".case:visible > summary code").allTextContents();

  await page.keyboard.type("/zÜrich");
  expect(await shown()).toEqual(["refund-2"]);
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator(".transcript:visible").innerText()).toContain("Send it to Zürich.");

  await page.getByRole("searchbox").fill("");
  await page.getByLabel("Status").selectOption("flaky");
  expect(await shown()).toEqual(["wobbly"]);

  await page.getByRole("link", { name: "refund-3" }).press("Enter");
  expect(await page.locator(".case[open]:visible > summary code").allTextContents()).toEqual([
    "refund-2",
    "refund-3",
  ]);
  expect(problems).toEqual([]);
});

it("finds what it prints, however a name is spelt, and not the cases that were not rejected", async (context) => {
  const { page } = await openPage(context);
  const run = blocked(2);
  run.decisions[0].signals = [judged("information_faithfulness", 1, "by Friday")];
  run.decisions.push(decided("deferred-1", "defer"));
  run.transcripts[1].steps.unshift({ role: "system", text: "Be polite.", calls: [] });
  await page.goto(urlOf(pageOf(run)));
  const found = async (words) => {
    await page.getByRole("searchbox").fill(words);
    return page.locator(".case:visible > summary code").allTextContents();
  };
  for (const name of ["information_faithfulness", "Information Faithfulness"])
    expect(await found(name)).toEqual(["refund-1"]);
  expect(await found("rejected")).toEqual(["refund-1", "refund-2", "wobbly"]);
  expect(await found("not rejected")).toEqual(["deferred-1"]);
  expect(await found("polite")).toEqual(["refund-2"]);
});

it("loads nothing, shows markup as text, fits a phone and follows the colour scheme", async (context) => {
  const { page, problems } = await openPage(context, { viewport: { width: 360, height: 700 } });
  const text = `</script><img src="x.png">${"w".repeat(150)}`;
  const crlf = { css: ASSETS.css.replaceAll("\n", "\r\n"), script: ASSETS.script.replaceAll("\n", "\r\n") };
  const url = urlOf(renderHtml(saying(text), crlf));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  await page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true");

  expect(await page.locator(".verdict").textContent()).toContain(text);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
  expect({ requests, problems }).toEqual({ requests: [url], problems: [] });

  await page.evaluate("document.body.append(Object.assign(new Image(), { src: 'x.png' }))");
  await expect.poll(() => problems.join(), { timeout: 30_000 }).toContain("default-src 'none'");
});

it("shows every dimension of a heat map on a phone, and keeps intervals whole on a desktop", async (context) => {
  const { page } = await openPage(context, { viewport: { width: 375, height: 700 } });
  const run = blocked(3);
  const dimensions = {
    need_satisfaction: 4,
    path_efficiency: 3,
    information_faithfulness: 2,
    communication_quality: 5,
  };
  await page.goto(
    urlOf(pageOf({ ...run, decisions: run.decisions.map((each) => ({ ...each, dimensions })) })),
  );
  const hidden = await page.$$eval(".scroll:has(.heat)", (all) =>
    all.map((each) => each.scrollWidth - each.clientWidth),
  );
  expect(new Set(hidden)).toEqual(new Set([0]));

  await page.setViewportSize({ width: 1024, height: 800 });
  const lines = await page.$$eval("td[data-head*=interval]:visible", (cells) =>
    cells.map((cell) => {
      const range = cell.ownerDocument.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }),
  );
  expect(Math.max(...lines)).toBe(1);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(1024);
});
