import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Without these, Chromium calls its maker's servers at every start. */
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Chromium reads only the last such list, so this repeats Playwright's. */
const FEATURES_OFF = [
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "LensOverlay",
  "MediaRouter",
  "PaintHolding",
  "SuppressFullscreenFromUnfocusedView",
  "ThirdPartyStoragePartitioning",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "OptimizationHints",
  "NetworkTimeServiceQuerying",
  "AimEnabled",
  "PreconnectToSearch",
  // These start processes for each new window, which doubles the time to open a page.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "WebUIReloadButton",
  "InitialWebUI",
  "SpareRendererForSitePerProcess",
  "PreloadTopChromeWebUI",
];

export const NO_BROWSER = "no Chromium found: put one on PATH, or name it in TIERGATE_BROWSER";

/** The browser that TIERGATE_BROWSER names, or the first on PATH. */
export function findBrowser() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.TIERGATE_BROWSER || onPath.find(existsSync);
}

/** A headless Chromium with an empty profile. The caller closes it. */
export async function launchBrowser() {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(NO_BROWSER);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: [...OFFLINE, `--disable-features=${FEATURES_OFF}`] });
}

let shared: ReturnType<typeof launchBrowser> | undefined;

/** The tests of a file share one browser, which takes long to start. setup.ts closes it after each file. */
export async function closeBrowser() {
  const browser = shared;
  shared = undefined;
  await (await browser)?.close();
}

/**
 * A page with storage of its own, for the test whose context is given, closed when the test ends. Where there is no
 * browser, the test is skipped and says so. `problems` collects the page's errors, among them anything that its
 * policy refused.
 */
export async function openPage({ skip, onTestFinished, task }, options = {}) {
  if (!findBrowser()) {
    console.warn(`Skipped "${task.name}": ${NO_BROWSER}.`);
    skip(NO_BROWSER);
  }
  shared ??= launchBrowser();
  const page = await (await shared).newPage(options);
  onTestFinished(() => page.context().close());
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  return { page, problems };
}
