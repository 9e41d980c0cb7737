// The page as a developer whose pull request is blocked uses it.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { openPage } from "../support/browser.js";
import { call, calls, says, user } from "../support/builders.js";
import { workspace } from "../support/workspace.js";
import { pageOf } from "./page.js";
import { blocked, decided, ground, judged, metric, record, signal, transcript } from "./records.js";

const ODD_ID = "refund 2/é?#%";
const LONG_FINDING = `cancel({"order":7}) was called, and not expected. ${"More of it. ".repeat(40)}The end.`;
const lookups = [1, 2, 3, 4, 5].map((order) => calls(call("find", { order }, `Order ${order} is paid.`)));
const start = [
  { role: "system", text: "Never discuss zeppelins.", calls: [] },
  user("Refund order 7."),
  ...lookups,
];
const GOOD = [...start, calls(call("find", { order: 7 }, "Order 7 is paid.")), says("It is refunded.")];
const BAD = [
  ...start,
  calls(call("find", { order: 7 }, "Order 7 is open.")),
  calls(call("cancel", { order: 7 })),
  says("It is cancelled."),
];

function run(before) {
  const made = blocked(3);
  const faults = [{ kind: "unexpected_call", tool: "cancel", step: 8, call: 0 }];
  made.decisions[0].signals = [
    signal({ detail: LONG_FINDING, faults }),
    signal({ name: "valid_arguments", passed: true }),
  ];
  made.decisions[0].tools = ["cancel", "find"];
  const pinned = {
    trial: 2,
    twin: true,
    decision: "pass",
    rejected: 0,
    trials: 4,
    tools: ["find", "refund"],
  };
  made.transcripts[0] = transcript("refund-1", {
    steps: BAD,
    before: { ...pinned, signals: [signal({ passed: true })], ...before },
  });
  made.result.causes = [
    {
      summary: "2 cases now call `cancel` when they should not, and none did before",
      cases: ["refund-1", ODD_ID],
      example: { case_id: "refund-1", trial: 0, finding: "cancel was called", step: 8, call: 0 },
      command: "tiergate run --case refund-1",
    },
  ];
  return JSON.parse(JSON.stringify(made).replaceAll("refund-2", ODD_ID));
}

async function open(context, made) {
  const { page, problems } = await openPage(context);
  await page.goto(pathToFileURL(join(workspace({ "report.html": pageOf(made) }), "report.html")).href);
  const shown = (selector = "") => page.locator(`.case${selector}:visible > summary code`).allTextContents();
  return { page, problems, shown };
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

it("leads from the cause to the faulty step in one click, beside the pinned conversation", async (context) => {
  const { page, problems } = await open(context, run({ steps: GOOD }));
  expect(await isInView(page.locator(".cause"))).toBe(true);
  expect(await page.innerText(".cause")).toMatch(/2 cases now call cancel.*tiergate run --case refund-1/s);
  await page.getByRole("link", { name: "See the faulty step" }).click();
  expect(await page.locator(".call.faulty").allInnerTexts()).toEqual([
    expect.stringMatching(/not expected\scancel\(/),
  ]);
  expect(await isInView(page.locator(".call.faulty"))).toBe(true);
  expect(await page.locator(".first .changed").allInnerTexts()).toEqual(["paid", "open"]);
  expect(await page.locator(".fold:visible").allInnerTexts()).toEqual(["4 steps the same"]);

  await page.reload();
  expect(await isInView(page.locator(".call.faulty"))).toBe(true);
  expect(await page.getAttribute(".links a", "href")).toBe(new URL(page.url()).hash);
  expect(problems).toEqual([]);
});

it("leads to a call that was never made, where the baseline made it", () => {
  const made = run({ steps: [...GOOD, calls(call("refund", { order: 7 }))] });
  made.decisions[0].signals[0].faults = [{ kind: "missing_call", tool: "refund" }];
  made.result.causes[0] = {
    ...made.result.causes[0],
    check: "expected_calls",
    example: { case_id: "refund-1", trial: 0, finding: "" },
  };
  const page = pageOf(made);
  expect(page).toContain('href="#case-refund-1/0/baseline/10">See the missing call');
  expect(page).toMatch(
    /id="case-refund-1\/0\/baseline\/10">[^\n]*?missing in this run<\/span><div class="text">refund\(/,
  );
});

it("without recordings, shows the baseline's tools and findings", async (context) => {
  const { page } = await open(context, run());
  await page.getByRole("link", { name: "See the faulty step" }).click();
  expect((await page.innerText(".baseline")).replace(/\s+/g, " ")).toContain(
    "expected calls ✓passed ✕failed tools called refund find cancel find",
  );
  expect(await page.locator(".baseline .changed").allInnerTexts()).toEqual(["refund", "cancel"]);
});

it("keeps the open case and the filters in the address, through back and reload", async (context) => {
  const { page, problems, shown } = await open(context, run());
  await page.getByRole("link", { name: "List these 2 cases" }).click();
  expect(await shown()).toEqual(["refund-1", ODD_ID]);
  await page.getByRole("searchbox").fill("friday");
  await page.locator(".case:visible > summary").click();
  expect(new URL(page.url()).hash).toBe(`#case-${encodeURIComponent(ODD_ID)}?search=friday&cause=1`);
  await page.reload();
  expect([await shown(), await shown("[open]")]).toEqual([[ODD_ID], [ODD_ID]]);

  await page.getByRole("link", { name: "refund-3" }).click();
  expect(await shown()).toHaveLength(5);
  await page.goBack();
  expect(await shown()).toEqual([ODD_ID]);
  await page.goBack();
  expect([await page.getByRole("searchbox").inputValue(), await shown("[open]")]).toEqual(["friday", []]);
  await page.goBack();
  expect(await shown()).toHaveLength(5);
  expect(problems).toEqual([]);
});

it("searches findings and conversations, and what every case has only if those have no match", async (context) => {
  const { page, shown } = await open(context, run({ steps: GOOD }));
  const found = {};
  for (const words of ["cancelled", "order 7 is open", "zeppelins", "no such words"]) {
    await page.getByRole("searchbox").fill(words);
    found[words] = (await shown()).join();
  }
  expect(Object.values(found)).toEqual(["refund-1", "refund-1", "refund-1", ""]);
});

it("prints a closed case's finding whole, in light colours", async (context) => {
  const { page } = await open(context, run());
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  const printed = await page.innerText("#case-refund-1");
  expect(printed).toContain(LONG_FINDING);
  expect(printed).not.toContain("Order 5 is paid");
  expect(await page.evaluate("getComputedStyle(document.body).color")).toBe("rgb(27, 32, 41)");
});

it("shows the finding of a case behind a drop in a dimension, though nothing was rejected", () => {
  const signals = [
    judged("tone", 3, "by Friday", "It is curt."),
    judged("need", 5, "Refund order 7.", "It is met."),
  ];
  const page = pageOf(
    record(
      {
        verdict: "block",
        grounds: [ground("block", "significant_drop", "tone fell", "", ["curt"])],
        metrics: [metric("dimension", "tone", 5, 3, "worse")],
      },
      {
        decisions: [decided("curt", "pass", { signals, dimensions: { tone: 3, need: 5 } })],
        transcripts: [transcript("curt")],
      },
    ),
  );
  expect(page).toMatch(/class="gist">tone, 3 of 5: It is curt\./);
  expect(page.match(/<mark>.*?<\/mark>/g)).toEqual(["<mark>by Friday</mark>"]);
  expect(page).toContain('<a href="#case-curt/0/3">Step 3: the quote</a>');
});
