// The one entry that is bundled. The files that users run are a line each over it, so the engine ships once.
import { setFlagsFromString } from "node:v8";

export * from "./index.js";

/** On a machine with memory to spare, V8 lets the heap grow to four times what is live before it collects. */
function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=50");
  // Node 24 also grows the young generation by some 100 MB more than Node 20, for little speed.
  if (Number.parseInt(process.versions.node, 10) >= 24) setFlagsFromString("--semi-space-growth-factor=1");
}

export async function startCli(): Promise<void> {
  collectSooner();
  await (await import("./cli/main.js")).runProcess();
}

export async function startAction(): Promise<void> {
  collectSooner();
  await (await import("./action/main.js")).runAction();
}
