/** Renders the reports of runs with 100,000 traces, and checks their size and the time taken. Needs no data. */
import type { RunRecord } from "../src/domain/run.js";
import { renderComment } from "../src/report/comment.js";
import { renderJunit } from "../src/report/junit.js";
import { pageOf } from "../test/report/page.js";
import { blocked, judged, metric, transcript } from "../test/report/records.js";
import { says } from "../test/support/builders.js";
import { holds } from "./targets.js";

const TRACES = 100_000;
const MOST_SECONDS = 5;
const junitOf = (run: RunRecord): string => [...renderJunit(run)].join("");
const RENDERERS = [
  { name: "comment.md", render: renderComment, limit: 60_000 },
  { name: "report.html", render: pageOf, limit: 10_000_000 },
  { name: "junit.xml", render: junitOf, limit: Number.POSITIVE_INFINITY },
];

/** Every trace is rejected with a quote. `textOf` gives the names of scenarios and tools, and what was said. */
function runOf(textOf: (at: number) => string): RunRecord {
  const run = blocked(TRACES) as RunRecord;
  const texts = Array.from({ length: 2000 }, (_, at) => textOf(at));
  for (const [at, trace] of run.decisions.entries()) {
    const text = texts[at % texts.length] as string;
    const signals = [judged("need_satisfaction", 1, text, text)];
    Object.assign(trace, { scenario: text, tools: [text], dimensions: { need_satisfaction: 1 }, signals });
  }
  run.result.metrics.push(
    ...["scenario", "tool"].flatMap((kind) => texts.map((text) => metric(kind, text, 0.9, 0.5, "worse"))),
  );
  const steps = texts.slice(0, 40).map((text) => says(text));
  run.transcripts = run.transcripts.map(({ case_id }) => transcript(case_id, { steps }));
  return run;
}

function measure(title: string, run: RunRecord, renderers: typeof RENDERERS): void {
  console.log(title);
  for (const { name, render, limit } of renderers) {
    const start = process.cpuUsage();
    const bytes = Buffer.byteLength(render(run));
    const { user, system } = process.cpuUsage(start);
    const seconds = (user + system) / 1e6;
    const size = `${bytes.toLocaleString("en")} bytes (at most ${limit.toLocaleString("en")})`;
    const time = `${seconds.toFixed(2)} s of CPU (at most ${MOST_SECONDS})`;
    holds(`${name}: ${size} in ${time}`, bytes <= limit && seconds <= MOST_SECONDS);
  }
}

measure(
  "Ordinary text",
  runOf((at) => `The refund number ${at} was not made.`),
  RENDERERS,
);
measure(
  "Long text that swells when escaped",
  runOf((at) => `${at}${'"'.repeat(1500)}`),
  RENDERERS.slice(0, 2),
);
