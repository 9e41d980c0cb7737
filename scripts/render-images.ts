// Makes the pictures in docs/images from a real run: the example's second version, with the stand-in judge.
// Usage: npx tsx scripts/render-images.ts [FOLDER]   (a FOLDER keeps the run)
// The comment's icons need an emoji font, such as fonts-noto-color-emoji.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { startStandIn } from "../examples/weather/stand-in.js";
import { packagePath } from "../src/io/host.js";
import { launchBrowser } from "../test/support/browser.js";
import { tiergate } from "../test/support/cli.js";
import { copyExample } from "../test/support/example.js";
import { commentPage } from "./comment-page.js";

/** In a copy, so that the example's own cache and history stay as they are. */
async function runExample(dir: string): Promise<string> {
  copyExample(dir);
  const judge = await startStandIn();
  try {
    const env = { OPENAI_BASE_URL: judge.url };
    const run = await tiergate(["run", "--config", "tiergate.v2.yml"], {
      cwd: dir,
      env,
      now: () => new Date(),
    });
    if (run.code !== 1) throw new Error(`The second version was not blocked.\n${run.stdout}${run.stderr}`);
    return join(dir, ".tiergate", "run");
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

async function photograph(browser: Browser, run: string): Promise<void> {
  const comment = await browser.newPage({ viewport: { width: 860, height: 600 } });
  await comment.setContent(commentPage(readFileSync(join(run, "comment.md"), "utf8")));
  await save(comment, "comment.png", "article", "h4 + p");
  await save(comment, "comment-cases.png", "h4:has-text('broken case')", "details:last-of-type");

  const report = await browser.newPage({ viewport: { width: 1100, height: 600 } });
  await report.goto(pathToFileURL(join(run, "report.html")).href);
  await save(report, "report.png", "nav", "#changes .card + .card");
  await save(report, "report-evidence.png", "#changes .card:has(.heat)", "#evidence .pairs .card");
  await report.getByRole("searchbox").fill("faithfulness critical");
  await report.locator(".case:visible > summary").first().click();
  await save(report, "report-case.png", "#cases", ".case[open]");
}

const kept = process.argv[2];
const dir = kept ? resolve(kept) : mkdtempSync(join(tmpdir(), "tiergate-images-"));
const browser = await launchBrowser();
try {
  await photograph(browser, await runExample(dir));
} finally {
  await browser.close();
  if (!kept) rmSync(dir, { recursive: true });
}
