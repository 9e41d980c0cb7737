// Makes the pictures in docs/images from a real run: the example's second version, with its stand-ins.
// Usage: npx tsx scripts/render-images.ts [FOLDER]   (a FOLDER keeps the run)
// The comment's icons need an emoji font, such as fonts-noto-color-emoji.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { startStandIn } from "../examples/weather/stand-in.js";
import { loadProject } from "../src/config/load.js";
import { createHost, packagePath } from "../src/io/host.js";
import { review } from "../src/shell/review/review.js";
import { launchBrowser } from "../test/support/browser.js";
import { tiergate } from "../test/support/cli.js";
import { copyExample } from "../test/support/example.js";
import { commentPage } from "./comment-page.js";

/** In a copy, so that the example's own cache and history stay as they are. */
async function runExample(dir: string): Promise<void> {
  copyExample(dir);
  const judge = await startStandIn();
  try {
    const env = { OPENAI_BASE_URL: judge.url };
    const run = await tiergate(["run", "--config", "tiergate.v2.yml"], {
      cwd: dir,
      env,
      program: ["npx", "tiergate"],
      now: () => new Date(),
    });
    if (run.code !== 1) throw new Error(`The second version was not blocked.\n${run.stdout}${run.stderr}`);
  } finally {
    judge.close();
  }
}

/** Saves the page from the top of one element to the bottom of another. */
async function save(page: Page, name: string, from: string, to: string): Promise<void> {
  await page.evaluate("scrollTo(0, 0)");
  const [top, end] = [
    await page.locator(from).first().boundingBox(),
    await page.locator(to).first().boundingBox(),
  ];
  if (!top || !end) throw new Error(`The page shows no ${top ? to : from}.`);
  const clip = {
    x: 0,
    y: top.y,
    width: page.viewportSize()?.width ?? 0,
    height: end.y + end.height + 8 - top.y,
  };
  await page.screenshot({ path: packagePath("docs", "images", name), fullPage: true, clip });
  console.log(`Wrote docs/images/${name}`);
}

async function photographComment(browser: Browser, dir: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 860, height: 600 } });
  await page.setContent(commentPage(readFileSync(join(dir, ".tiergate", "run", "comment.md"), "utf8")));
  await save(page, "comment.png", "article", "pre:has(.language-sh)");
}

async function photographReport(browser: Browser, dir: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  await page.goto(pathToFileURL(join(dir, ".tiergate", "run", "report.html")).href);
  await save(page, "report.png", "nav", ".verdict");
  await save(page, "report-evidence.png", "#changes", "#changes .card:has(.heat)");
  await page.locator(".go").first().click();
  await save(page, "report-case.png", ".case[open]", ".case[open] .trial[open]");
}

async function photographReview(browser: Browser, dir: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const stop = new AbortController();
  const host = createHost({ cwd: dir, env: {}, signal: stop.signal });
  const project = await loadProject("tiergate.v2.yml", dir);
  const url = await new Promise<string>((ready, fail) => {
    review(project, { by: "reviewer" }, host, ready).catch(fail);
  });
  try {
    await page.goto(url);
    await page.waitForSelector("h1");
    const traces = await page.locator("option").count();
    for (let at = 2; at <= traces && (await page.locator(".judged.bad").count()) === 0; at++) {
      const shown = await page.$("article");
      await page.keyboard.press("ArrowRight");
      await shown?.waitForElementState("hidden");
    }
    await save(page, "review.png", "header", "form");
  } finally {
    stop.abort();
  }
}

const kept = process.argv[2];
const dir = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "tiergate-images-"));
const browser = await launchBrowser();
try {
  await runExample(dir);
  await photographComment(browser, dir);
  await photographReport(browser, dir);
  await photographReview(browser, dir);
} finally {
  await browser.close();
  if (!kept) rmSync(dir, { recursive: true });
}
