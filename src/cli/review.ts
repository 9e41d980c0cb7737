import type { Cli } from "./cli.js";

export function defineReview(_cli: Cli): void {}
