// The review page's server, on loopback.

import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";
import * as z from "zod";
import type { ReviewSession } from "../../commands/review/session.js";
import type { QueueItem } from "../../domain/review.js";
import { type ReviewAnswer, TEXT_FIELDS } from "../../domain/review.js";
import { packagePath } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { REVIEW_ASSETS, reviewPageHtml, reviewTraceHtml } from "../../report/html/review-page.js";
import { codeOf, InputError, messageOf } from "../../text/errors.js";

export interface ServedReview {
  session: ReviewSession;
  secret: string;
  warnings: () => string[];
  /** The command that serves this very review again. */
  restart: string;
}

const LARGEST_ANSWER = 1024 * 1024;
const NOT_THIS_REVIEW = "This address is not that of the review that is running.";

interface Reply {
  status: number;
  type?: "html" | "css" | "javascript";
  body: string;
}

/** Listens on loopback, where port 0 takes a free one. It emits `finished` when the reviewer finishes in the page. */
export async function serve(review: ServedReview, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const path = admittedPath(request, review.secret);
    const { status, type, body } = await replyTo(request, path, review).catch(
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
  { session, warnings, restart }: ServedReview,
): Promise<Reply> {
  if (path === undefined) return { status: 403, body: NOT_THIS_REVIEW };
  const item = session.items[Number(/^traces\/(\d+)$/.exec(path)?.[1])];
  if (request.method === "POST" && item) return save(request, item, session);
  if (path === "" || path === "finish" || item) await session.catchUp();
  if (request.method === "POST" && path === "finish") return { status: 200, body: "Finished." };
  if (request.method !== "GET") return { status: 404, body: "Nothing can be written here." };
  if (path === "") {
    const page = reviewPageHtml(session.reviewer, session.progress(), warnings(), restart);
    return { status: 200, type: "html", body: page.source };
  }
  if (item) {
    const trace = reviewTraceHtml(session.view(item), session.loaded.dimensions, session.savedAnswer(item));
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
  const names = session.loaded.dimensions.map(({ name }) => name);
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
