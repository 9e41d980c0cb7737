import type { Cli } from "./cli.js";

export function defineDoctor(_cli: Cli): void {}
