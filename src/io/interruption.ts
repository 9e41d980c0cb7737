import { setMaxListeners } from "node:events";

/** Aborts on the first Ctrl-C or the like, so that agents and requests end first. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    const interrupt = (): void => {
      controller.abort();
      // Not `once`: during a write, write-file-atomic ends the process if it finds no other listener.
      setImmediate(() => process.off(name, interrupt));
    };
    process.on(name, interrupt);
  }
  // Without a listener, write-file-atomic would end the process where a write passes a limit on file size.
  process.on("SIGXFSZ", () => {});
  return controller.signal;
}
