// The one entry that is bundled. The files that users run are a line each over it, so the engine ships once.
export * from "./index.js";

export async function startCli(): Promise<void> {
  await (await import("./cli/process.js")).runProcess();
}

export async function startAction(): Promise<void> {
  await (await import("./action/main.js")).runAction();
}
