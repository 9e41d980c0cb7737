import type { Cli } from "./cli.js";

export function definePromote(_cli: Cli): void {}
