import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { type ReviewRequest, ReviewSession } from "../../commands/review/session.js";
import { sheetOf } from "../../commands/review/sheet.js";
import type { Project } from "../../config/load.js";
import type { ExportResult, ReviewResult } from "../../domain/review.js";
import type { Environment, Host } from "../../io/host.js";
import { writeWhole } from "../../io/write.js";
import { renderSheet } from "../../report/review.js";
import { wordNotices } from "../../report/wording/notices.js";
import { commandsOf } from "../../run/setup.js";
import { InputError, placeFrom } from "../../text/errors.js";
import { addressFile, lastAddress, saveAddress, urlOf } from "./address.js";
import { serve } from "./server.js";

/** Serves the page until the reviewer finishes there or the host's signal ends it. */
export async function review(
  project: Project,
  request: ReviewRequest & { port?: number },
  host: Host,
  onReady: (url: string, state: ReviewResult) => void,
): Promise<ReviewResult> {
  const session = await ReviewSession.open(project, request, host);
  const { reviewer, loaded } = session;
  const commands = commandsOf({ project, host });
  const shown = (file: string): string => placeFrom(host.cwd, { file }).file;
  const warnings = (): string[] => wordNotices(session.notices(), commands);
  const state = (): ReviewResult => ({
    ...reviewer,
    file: shown(session.file),
    traces: session.items.length,
    labelled: session.progress().filter(({ pass }) => pass !== undefined).length,
    saved: session.saved.size,
    warnings: warnings(),
  });
  // It names the copy, because a later run may have replaced the queue, and a download may be gone.
  const restart = commands.of(
    "review",
    shown(loaded.folder),
    `--by=${reviewer.by}`,
    ...(reviewer.blind ? ["--blind"] : []),
  );
  const file = addressFile(session, project.dir);
  const { secret, port: lastPort } = await lastAddress(file);
  const served = { session, secret, warnings, restart };
  const server = await (request.port === undefined
    ? serve(served, lastPort).catch(() => serve(served, 0))
    : serve(served, request.port));
  try {
    const address = { secret, port: (server.address() as AddressInfo).port };
    await saveAddress(file, address);
    onReady(urlOf(address), state());
    if (!host.signal.aborted) await Promise.race([once(server, "finished"), once(host.signal, "abort")]);
  } finally {
    server.close().closeAllConnections();
  }
  await session.catchUp();
  return state();
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/** Asks the desktop, if there is one, to open a page. The address is printed too, so a failure loses nothing. */
export function openInBrowser(url: string, env: Environment): void {
  const opener = OPENERS[process.platform] ?? ((env.DISPLAY || env.WAYLAND_DISPLAY) && "xdg-open");
  if (!opener || env.CI) return;
  spawn(opener, [url], { env, stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

/** Writes the queue as a CSV file to label in a spreadsheet. */
export async function exportSheet(
  project: Project,
  request: ReviewRequest & { file: string },
  host: Host,
): Promise<ExportResult> {
  const file = resolve(host.cwd, request.file);
  if (!/\.csv$/i.test(file))
    throw new InputError("A sheet is a CSV file.", "End its name in .csv.", { file });
  if (existsSync(file))
    throw new InputError("The file exists, and may hold labels.", "Name another, or delete it.", { file });
  const { traces, dimensions, notices } = await sheetOf(project, request, host.cwd);
  await writeWhole(file, renderSheet(traces, dimensions));
  const warnings = wordNotices(notices, commandsOf({ project, host }));
  return { file: request.file, traces: traces.length, blind: request.blind === true, warnings };
}
