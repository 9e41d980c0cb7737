import type { Mask } from "../../text/mask.js";
import { cut } from "../../text/safe.js";

/** Writes a value from a trace or a case into a detail: as JSON, masked, and then cut short. */
export type Show = (value: unknown, length?: number) => string;

export function createShow(mask: Mask): Show {
  return (value, length = 80) => cut(mask(JSON.stringify(value) ?? "nothing"), length);
}

/** `flights[0].date` */
export function showPath(path: readonly (string | number)[]): string {
  return path.map((key, at) => (typeof key === "number" ? `[${key}]` : at === 0 ? key : `.${key}`)).join("");
}
