import { spawnSync } from "node:child_process";

export const REPOSITORY = "acme/demo";
export const BOT = { login: "github-actions[bot]", type: "Bot" };

const LONGEST_BODY = 65_536;
const NOT_FOUND = { status: 404, json: { message: "Not Found" } };
const FORBIDDEN = { status: 403, json: { message: "Resource not accessible by integration" } };

/**
 * GitHub's REST API and git server for one private repository, whose git data is in `origin`.
 * It pages and limits as GitHub does.
 * Give `handle` to an HTTP server on loopback. Tests set and read the other fields.
 */
export function createGitHub(origin) {
  let clock = Date.parse("2026-01-15T12:00:00Z");
  let lastId = 1000;
  const github = {
    comments: [],
    issues: [],
    /** By number: `{ number, labels, head, base, user, events }`. */
    pulls: new Map(),
    /** Pushes, oldest first. */
    activity: [],
    /** Each as `METHOD /path`. */
    requests: [],
    /** Whom the token acts as. */
    user: BOT,
    readOnly: false,
    /** Each request that git made, as `{ line, authorization }`. */
    fetches: [],
    /** `{ match, status, headers, message, raw, times }`: how to answer requests that match, and how often. */
    faults: [],
    id: () => ++lastId,
    /** The server's time, which moves on a minute each time it is read. */
    now: () => {
      clock += 60_000;
      return new Date(clock).toISOString().replace(".000", "");
    },
    handle: (request, body, response, bytes) => {
      const url = new URL(request.url, `http://${request.headers.host}`);
      const line = `${request.method} ${decodeURIComponent(url.pathname)}`;
      if (url.pathname.startsWith(`/${REPOSITORY}`))
        return serveGit(github, origin, { url, request, body: bytes, response });
      github.requests.push(line);
      const reply = refusal(github, line) ?? route(line, { url, request, body: body && JSON.parse(body) });
      const type = reply.raw ? "application/vnd.github.raw+json" : "application/json; charset=utf-8";
      response.writeHead(reply.status ?? 200, { "content-type": type, ...reply.headers });
      response.end(reply.raw ?? JSON.stringify(reply.json));
    },
  };
  const routes = Object.entries(conversationRoutes(github));
  const route = (line, call) => {
    for (const [pattern, answer] of routes) {
      const found = new RegExp(`^${pattern.replace("~", `/repos/${REPOSITORY}`)}$`).exec(line);
      if (found) return answer(call, ...found.slice(1));
    }
    return NOT_FOUND;
  };
  return github;
}

function refusal(github, line) {
  const fault = github.faults.find(({ match, times }) => times !== 0 && match.test(line));
  if (!fault) return github.readOnly && /^(?!GET)\w+ \/repos/.test(line) ? FORBIDDEN : undefined;
  if (fault.times) fault.times--;
  return {
    status: fault.status,
    headers: fault.headers,
    raw: fault.raw,
    json: { message: fault.message ?? "Refused" },
  };
}

function paged(url, items) {
  const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return { headers, json: items.slice((page - 1) * size, page * size) };
}

function conversationRoutes(github) {
  const write = (post, fields, status, list) => {
    if (!post) return NOT_FOUND;
    if (fields.body.length > LONGEST_BODY) return { status: 422, json: { message: "Validation Failed" } };
    list?.push(post);
    return { status, json: Object.assign(post, fields) };
  };
  const { comments, issues, pulls } = github;
  const comment = (id) => comments.find((each) => each.id === Number(id));
  const issue = (number) => issues.find((each) => each.number === Number(number));
  return {
    "GET /user": () => (github.user.type === "User" ? { json: github.user } : FORBIDDEN),
    "POST /graphql": () => ({ json: { data: { viewer: { login: github.user.login } } } }),
    "GET ~/pulls/(\\d+)": (_, number) => (pulls.has(+number) ? { json: pulls.get(+number) } : NOT_FOUND),
    "GET ~/issues/(\\d+)/events": ({ url }, number) => paged(url, pulls.get(+number)?.events ?? []),
    "GET ~/issues/(\\d+)/comments": ({ url }, number) =>
      paged(
        url,
        comments.filter((each) => each.issue === Number(number)),
      ),
    "POST ~/issues/(\\d+)/comments": ({ body }, number) =>
      write({ id: github.id(), issue: Number(number), user: github.user }, body, 201, comments),
    "PATCH ~/issues/comments/(\\d+)": ({ body }, id) => write(comment(id), body, 200),
    "DELETE ~/issues/comments/(\\d+)": (_, id) => {
      comments.splice(comments.indexOf(comment(id)), 1);
      return { status: 204 };
    },
    "GET ~/issues": ({ url }) => {
      const wanted = url.searchParams.get("state") ?? "open";
      return paged(url, issues.filter(({ state }) => state === wanted).reverse());
    },
    "POST ~/issues": ({ body }) =>
      write({ number: github.id(), state: "open", user: github.user }, body, 201, issues),
    "PATCH ~/issues/(\\d+)": ({ body }, number) => write(issue(number), body, 200),
    "GET /repos/[^/]+/[^/]+/activity": ({ url }) =>
      paged(url, github.activity.filter(({ ref }) => ref === url.searchParams.get("ref")).reverse()),
  };
}

/** git's own server, behind GitHub's check of the token. A fault matches its requests as `GIT /path`. */
function serveGit(github, origin, { url, request, body, response }) {
  const path = url.pathname.slice(`/${REPOSITORY}`.length);
  const authorization = request.headersDistinct.authorization ?? [];
  github.fetches.push({ line: `GIT ${path}`, authorization });
  const fault = github.faults.find(({ match }) => match.test(`GIT ${path}`));
  if (fault) return response.writeHead(fault.status).end();
  if (authorization.length > 1) return response.writeHead(400).end("Duplicate header");
  if (!atob(authorization[0]?.split(" ")[1] ?? "").startsWith("x-access-token:ghs_loopback"))
    return response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_PARAMETERS: "'uploadpack.allowFilter=true' 'uploadpack.allowAnySHA1InWant=true'",
    GIT_PROJECT_ROOT: origin,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: request.headers["git-protocol"],
    // git takes a push only from a user whom the web server has named.
    REMOTE_USER: github.readOnly ? undefined : "token",
    PATH_INFO: path,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const { stdout } = spawnSync("git", ["http-backend"], { env, input: body, maxBuffer: 1 << 28 });
  const end = stdout.indexOf("\r\n\r\n");
  const lines = String(stdout.subarray(0, end)).split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(stdout.subarray(end + 4));
}
