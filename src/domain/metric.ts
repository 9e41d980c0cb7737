import * as z from "zod";
import { text, texts, whole } from "./fields.js";

/** Tested metrics that divide one share of alpha by Holm's method. `behaviour` is for those that need no expectation. */
export type Family = "primary" | "others" | "behaviour";

/** What the gate, its limits, `compare`, patrol and the reports know about a metric. */
export interface MetricSpec {
  kind: Metric["kind"];
  /** What it is called in a sentence. A measure, a dimension and a column go by their own names. */
  label: string;
  unit: Metric["unit"];
  better: "higher" | "lower";
  /** What `min_drop` is a share of. A metric whose scale is not known has the baseline's mean for it. */
  scale: number | "baseline";
  /** Whether a significant change for the worse blocks. The others are shown, and a measure can have a limit. */
  tested: boolean;
  /** The default is `others`. */
  family?: Family;
  /** For a score: its worst value, which is what a rejected trial is worth. */
  lowest?: number;
  /** A run passes only once a drop of `margin` in it is ruled out. */
  decidesPass?: boolean;
  /** It is a share of traces that did not fail, so it is worded as failures. */
  countsFailures?: boolean;
  /** Patrol's history has counts of it. */
  inHistory?: boolean;
}

const SHARE = { unit: "share", better: "higher", scale: 1, tested: true } as const;
const SCORE = { kind: "dimension", unit: "score", better: "higher", tested: true } as const;
const MEASURE = {
  kind: "measure",
  unit: "amount",
  better: "lower",
  scale: "baseline",
  tested: false,
} as const;
const FAILURES = { ...SHARE, label: "failures", countsFailures: true } as const;

/** Every metric. To add a measure, give it a row here, and a value in `measures` in tiers/rules/path.ts. */
export const METRICS = {
  primary: { ...FAILURES, kind: "primary", family: "primary", decidesPass: true, inHistory: true },
  passed: { ...SHARE, kind: "passed", label: "the share passed", decidesPass: true, inHistory: true },
  handover: { ...SHARE, kind: "handover", label: "hand-overs", better: "lower" },
  answered: { ...SHARE, kind: "answered", label: "the share with an answer" },
  dimension: { ...SCORE, label: "a rubric's dimension", scale: 4, lowest: 1 },
  score: { ...SCORE, label: "the score of a user's own check", scale: 1, lowest: 0 },
  column: { ...SCORE, label: "a table's numeric column", scale: "baseline" },
  scenario: { ...FAILURES, kind: "scenario", inHistory: true },
  check: { ...FAILURES, kind: "check" },
  tool: { ...FAILURES, kind: "tool", tested: false },
  turns: { ...MEASURE, label: "the agent's turns" },
  tool_calls: { ...MEASURE, label: "tool calls" },
  repeated_calls: { ...MEASURE, label: "calls that repeat an earlier one" },
  tool_errors: { ...MEASURE, label: "calls whose result is an error" },
  tokens: { ...MEASURE, label: "the agent's tokens" },
  cost: { ...MEASURE, label: "the agent's cost" },
  seconds: { ...MEASURE, label: "the agent's time" },
} as const satisfies Record<string, MetricSpec>;

type MetricId = keyof typeof METRICS;
export type MeasureName = {
  [Id in MetricId]: (typeof METRICS)[Id]["kind"] extends "measure" ? Id : never;
}[MetricId];

export const MEASURES = (Object.keys(METRICS) as MetricId[]).filter(
  (id): id is MeasureName => METRICS[id].kind === "measure",
);

/** An object with a value for each measure. */
export function byMeasure<T>(value: (name: MeasureName) => T): Record<MeasureName, T> {
  return Object.fromEntries(MEASURES.map((name) => [name, value(name)])) as Record<MeasureName, T>;
}

/** The length and cost of the agent's path. Every trace has these four, and the others only where it gives them. */
export const measuresSchema = z.object(byMeasure(() => z.number().optional())).extend({
  turns: z.number(),
  tool_calls: z.number(),
  repeated_calls: z.number(),
  tool_errors: z.number(),
});
export type Measures = z.output<typeof measuresSchema>;

/** Where in a trace something stands. A baseline leaves it out. */
const stepAndCall = { step: whole.optional(), call: whole.optional() };

/** A successful call that changed something. `args` has a short hash of each argument, by its path. */
const actionSchema = z.object({ tool: text, args: z.record(text, text), ...stepAndCall });
export type Action = z.output<typeof actionSchema>;

/** An id or an amount that nothing gave the agent. A baseline leaves out its `text`. */
const unsourcedFactSchema = z.object({
  kind: z.enum(["id", "amount"]),
  hash: text,
  text: text.optional(),
  ...stepAndCall,
});
export type UnsourcedFact = z.output<typeof unsourcedFactSchema>;

/** What L1 records about a trace beside its signals. */
export const pathFactsSchema = z.object({
  measures: measuresSchema,
  /** The names of the tools that were called, each once, sorted. */
  tools: texts,
  /** Absent unless `handover_tools` is set. */
  handed_over: z.boolean().optional(),
  /** Set where the agent gave no real answer, or stopped on a call that never ran. Some agents never speak, so this is compared, and rejects nothing. */
  silent: z.literal(true).optional(),
  /** For `usual_actions` and `unsourced_facts`. Each is absent where its check did not read the trace. */
  actions: z.array(actionSchema).optional(),
  unsourced: z.array(unsourcedFactSchema).optional(),
});
export type PathFacts = z.output<typeof pathFactsSchema>;

export const intervalSchema = z.object({
  low: z.number(),
  high: z.number(),
});
export type Interval = z.output<typeof intervalSchema>;

export const readingSchema = z.enum([
  "worse",
  "lower, not significant",
  "within noise",
  "better",
  "not tested",
]);
export type Reading = z.output<typeof readingSchema>;

export const comparisonSchema = z.object({
  baseline: z.number(),
  delta: z.number(),
  /** 95%, about these pinned cases. Null where the data cannot give one. */
  interval: intervalSchema.nullable(),
  /** One-sided, for a change for the worse. Null for a metric that is shown and not tested. */
  p: z.number().nullable(),
  reading: readingSchema,
});
export type Comparison = z.output<typeof comparisonSchema>;

export const metricSchema = z.object({
  /** `primary` is the share not rejected. `passed` is left out where it is the same. */
  kind: z.enum([
    "primary",
    "passed",
    "handover",
    "answered",
    "dimension",
    "scenario",
    "tool",
    "measure",
    "check",
  ]),
  name: text,
  /** A share runs from 0 to 1. */
  unit: z.enum(["share", "score", "amount"]),
  /** Cases that have it on both sides or, with no comparison, in this run. */
  cases: whole,
  candidate: z.number(),
  comparison: comparisonSchema.nullable(),
});
export type Metric = z.output<typeof metricSchema>;

/** A metric that both sides have. */
export type ChangedMetric = Metric & { comparison: Comparison };

export function spansZero(interval: Interval | null): boolean {
  return interval !== null && interval.low <= 0 && interval.high >= 0;
}

/** Less than this is a rounding error. */
export const TINY = 1e-12;
