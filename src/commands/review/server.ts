import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { packagePath } from "../../io/host.js";
import { readText } from "../../io/read.js";
import { codeOf, InputError, messageOf } from "../../text/errors.js";
import { type ReviewAnswer, TEXT_FIELDS } from "./answer.js";
import { admittedPath, GUARD_HEADERS } from "./guard.js";
import { pageHtml, REVIEW_STYLE_FILES, SCRIPT_FILES } from "./page/page.js";
import { reviewTraceHtml } from "./page/trace.js";
import type { ReviewSession } from "./session.js";

const LARGEST_ANSWER = 1024 * 1024;

interface Reply {
  status: number;
  type?: "html" | "css" | "javascript";
  body: string;
}

export interface ReviewServer {
  /** It holds the secret. */
  url: string;
  /** Resolves when the reviewer finishes in the page. */
  finished: Promise<void>;
  close: () => Promise<void>;
}

/** Serves the review page on loopback. Port 0 takes a free one. */
export async function serveReview(session: ReviewSession, port: number): Promise<ReviewServer> {
  const secret = randomBytes(16).toString("hex");
  let finish = (): void => {};
  const finished = new Promise<void>((resolve) => {
    finish = resolve;
  });
  const server = createServer(async (request, response) => {
    const path = admittedPath(request, secret);
    const { status, type, body } = await replyTo(request, path, session).catch(
      (error: unknown): Reply => ({ status: 500, body: messageOf(error) }),
    );
    if (path === "finish" && status === 200) response.once("close", finish);
    response.writeHead(status, {
      ...GUARD_HEADERS,
      "content-type": `text/${type ?? "plain"}; charset=utf-8`,
    });
    response.end(body);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new InputError(`Port ${port} cannot be used (${codeOf(error)}).`, "Give another --port, or none.");
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`,
    finished,
    close: async () => {
      server.close().closeAllConnections();
      await session.settled();
    },
  };
}

async function replyTo(
  request: IncomingMessage,
  path: string | undefined,
  session: ReviewSession,
): Promise<Reply> {
  if (path === undefined) return { status: 403, body: "Open the address that `tiergate review` printed." };
  const at = Number(/^traces\/(\d+)$/.exec(path)?.[1]);
  if (request.method === "POST" && at < session.size) return save(request, at, session);
  if (request.method === "POST" && path === "finish") return { status: 200, body: "Finished." };
  if (request.method !== "GET") return { status: 404, body: "Nothing can be written here." };
  if (path === "") return { status: 200, type: "html", body: pageHtml(session).source };
  if (at < session.size) {
    const trace = reviewTraceHtml(session.view(at), session.dimensions, session.answer(at));
    return { status: 200, type: "html", body: trace.source };
  }
  const type = REVIEW_STYLE_FILES.includes(path)
    ? "css"
    : SCRIPT_FILES.includes(path)
      ? "javascript"
      : undefined;
  if (!type) return { status: 404, body: "There is no such page." };
  return { status: 200, type, body: await readText(packagePath("assets", path)) };
}

async function save(request: IncomingMessage, at: number, session: ReviewSession): Promise<Reply> {
  if (!(Number(request.headers["content-length"]) <= LARGEST_ANSWER)) {
    return { status: 413, body: "A label may hold at most 1 MB of text." };
  }
  const names = session.dimensions.map(({ name }) => name);
  const schema: z.ZodType<ReviewAnswer> = z.object({
    pass: z.boolean(),
    dimensions: z.record(
      z.string().refine((name) => names.includes(name)),
      z.int().min(1).max(5),
    ),
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, z.string().optional()])),
  });
  const { data } = schema.safeParse(await json(request).catch(() => undefined));
  if (!data) return { status: 400, body: "A label needs pass or fail, and ratings from 1 to 5." };
  await session.save(at, data);
  return { status: 200, body: "Saved." };
}
