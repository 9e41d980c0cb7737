import { mergeLabels } from "../../run/labels.js";
import type { Label } from "../../store/labels.js";

const DAY = 86_400_000;

/** The last so many days, or the time that the last so many labelled traces span. */
export type Window = { days: number } | { labels: number };

/** When the window opens, in milliseconds. */
export function openingOf(window: Window | undefined, labels: readonly Label[], now: Date): number {
  if (!window) return Number.NEGATIVE_INFINITY;
  if ("days" in window) return now.getTime() - window.days * DAY;
  const times = [...mergeLabels(labels).values()].map((merged) =>
    Date.parse((merged.labels.at(-1) as Label).time),
  );
  return times.sort((a, b) => b - a)[window.labels - 1] ?? Number.NEGATIVE_INFINITY;
}
