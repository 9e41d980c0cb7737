// The one entry that is bundled. The files that users run are a line each over it, so the engine ships once.
import { setFlagsFromString } from "node:v8";

export * from "./index.js";

/** On a machine with memory to spare, Node 24 grows the young heap by 150 MB, and Node 20 the old one to four times what is live. */
function keepHeapSmall(): void {
  const isNew = Number.parseInt(process.versions.node, 10) >= 24;
  setFlagsFromString(isNew ? "--semi-space-growth-factor=1" : "--heap-growing-percent=50");
}

export async function startCli(): Promise<void> {
  keepHeapSmall();
  await (await import("./cli/main.js")).runProcess();
}

export async function startAction(): Promise<void> {
  keepHeapSmall();
  await (await import("./action/main.js")).runAction();
}
