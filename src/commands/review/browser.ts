import { spawn } from "node:child_process";
import type { Environment } from "../../io/host.js";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Asks the desktop, if there is one, to open a page. The address is printed too, so a failure loses nothing. */
export function openInBrowser(url: string, env: Environment): void {
  const opener = OPENERS[process.platform] ?? ((env.DISPLAY || env.WAYLAND_DISPLAY) && "xdg-open");
  if (!opener || env.CI) return;
  spawn(opener, [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
