import { spawn } from "node:child_process";
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";
import type { Project } from "../../config/load.js";
import { type ReviewAnswer, type ReviewResult, TEXT_FIELDS, traceView } from "../../domain/review.js";
import type { QueueItem } from "../../domain/run.js";
import { type Environment, type Host, packagePath } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { REVIEW_ASSETS, reviewPageHtml, reviewTraceHtml } from "../../report/html/review-page.js";
import { keepQueue } from "../../store/reviewed.js";
import { codeOf, InputError, messageOf, placeFrom } from "../../text/errors.js";
import { addressFile, keepAddress, lastAddress, urlOf } from "./address.js";
import { LabelBook, reviewerFile, reviewerName } from "./labels.js";
import { loadQueue, ReviewSession } from "./session.js";

export interface ReviewRequest {
  /** A run's folder, or a queue's file. The default is the last run. */
  run?: string;
  by?: string;
  blind?: boolean;
  port?: number;
}

/** Serves the page until the reviewer finishes there or the host's signal ends it. */
export async function review(
  project: Project,
  request: ReviewRequest,
  host: Host,
  onReady: (url: string, state: ReviewResult) => void,
): Promise<ReviewResult> {
  const loaded = await loadQueue(request.run, project, host.cwd);
  const reviewer = { by: await reviewerName(request.by, project, host), blind: request.blind === true };
  const { file } = placeFrom(host.cwd, { file: reviewerFile(reviewer.by, project) });
  const session = new ReviewSession(loaded, reviewer, await LabelBook.open(project), host);
  const state = (): ReviewResult => ({
    ...reviewer,
    file,
    traces: session.items.length,
    labelled: session.progress().filter(({ pass }) => pass !== undefined).length,
    saved: session.saved.size,
    warnings: session.warnings,
  });
  await keepQueue(loaded.queue, project.dir, loaded.from);
  const kept = addressFile(session, project.dir);
  const { secret, port: lastPort } = await lastAddress(kept);
  const server = await (request.port === undefined
    ? serve(session, secret, lastPort).catch(() => serve(session, secret, 0))
    : serve(session, secret, request.port));
  try {
    const address = { secret, port: (server.address() as AddressInfo).port };
    await keepAddress(kept, address);
    onReady(urlOf(address), state());
    if (!host.signal.aborted) await Promise.race([once(server, "finished"), once(host.signal, "abort")]);
  } finally {
    server.close().closeAllConnections();
    await session.settled();
  }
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

const LARGEST_ANSWER = 1024 * 1024;
const NOT_THIS_REVIEW =
  "This address is not that of the review that is running. Open the address that `tiergate review` printed, or start it with the same run, --by and --blind as before.";

interface Reply {
  status: number;
  type?: "html" | "css" | "javascript";
  body: string;
}

/** Listens on loopback, where port 0 takes a free one. It emits `finished` when the reviewer finishes in the page. */
async function serve(session: ReviewSession, secret: string, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const path = admittedPath(request, secret);
    const { status, type, body } = await replyTo(request, path, session).catch(
      (error: unknown): Reply => ({ status: 500, body: messageOf(error) }),
    );
    if (path === "finish" && status === 200) response.once("close", () => server.emit("finished"));
    const headers = { ...GUARD_HEADERS, "content-type": `text/${type ?? "plain"}; charset=utf-8` };
    response.writeHead(status, headers);
    response.end(body);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new InputError(`Port ${port} cannot be used (${codeOf(error)}).`, "Give another --port, or none.");
  }
  return server;
}

async function replyTo(
  request: IncomingMessage,
  path: string | undefined,
  session: ReviewSession,
): Promise<Reply> {
  if (path === undefined) return { status: 403, body: NOT_THIS_REVIEW };
  const item = session.items[Number(/^traces\/(\d+)$/.exec(path)?.[1])];
  if (request.method === "POST" && item) return save(request, item, session);
  if (request.method === "POST" && path === "finish") return { status: 200, body: "Finished." };
  if (request.method !== "GET") return { status: 404, body: "Nothing can be written here." };
  if (path === "" || item) await session.catchUp();
  if (path === "") {
    const page = reviewPageHtml(session.reviewer, session.progress(), session.warnings);
    return { status: 200, type: "html", body: page.source };
  }
  if (item) {
    const trace = reviewTraceHtml(
      traceView(item, session.reviewer.blind),
      session.dimensions,
      session.savedAnswer(item),
    );
    return { status: 200, type: "html", body: trace.source };
  }
  if (!REVIEW_ASSETS.includes(path)) return { status: 404, body: "There is no such page." };
  const type = path.endsWith(".css") ? "css" : "javascript";
  return { status: 200, type, body: await readText(packagePath("assets", path)) };
}

async function save(request: IncomingMessage, item: QueueItem, session: ReviewSession): Promise<Reply> {
  if (!(Number(request.headers["content-length"]) <= LARGEST_ANSWER)) {
    return { status: 413, body: "A label may hold at most 1 MB of text." };
  }
  const names = session.dimensions.map(({ name }) => name);
  const schema: z.ZodType<ReviewAnswer & { revision?: string }> = z.object({
    revision: z.string().optional(),
    pass: z.boolean(),
    dimensions: z.record(
      z.string().refine((name) => names.includes(name)),
      z.int().min(1).max(5),
    ),
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, z.string().optional()])),
  });
  const { data } = schema.safeParse(await json(request).catch(() => undefined));
  if (!data) return { status: 400, body: "A label needs pass or fail, and ratings from 1 to 5." };
  const { isStale, ...saved } = await session.save(item, data, data.revision);
  const verdicts = session.progress().map(({ pass }) => pass);
  return { status: isStale ? 409 : 200, body: JSON.stringify({ ...saved, verdicts }) };
}

/** Sent with every response. The page loads nothing from other sites, and they cannot frame, embed or script it. */
const GUARD_HEADERS = {
  "content-security-policy":
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
} as const;

/** Any port will do, so that the page works through a forwarded one. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/**
 * The path after the secret, if the request is the reviewer's own. The secret keeps out other pages and other
 * accounts on the machine. If it leaks, checking the host still stops DNS rebinding, and checking the origin stops
 * writes from another site.
 */
function admittedPath({ url = "", method, headers }: IncomingMessage, secret: string): string | undefined {
  const { host = "", origin } = headers;
  const prefix = Buffer.from(`/${secret}/`);
  const given = Buffer.from(url).subarray(0, prefix.length);
  const knowsSecret = given.length === prefix.length && timingSafeEqual(given, prefix);
  const isOwnPage = origin === `http://${host}` || (origin === undefined && method === "GET");
  return knowsSecret && LOOPBACK.test(host) && isOwnPage ? url.slice(prefix.length).split("?")[0] : undefined;
}
