import type { Cli } from "./cli.js";

export function defineInit(_cli: Cli): void {}
