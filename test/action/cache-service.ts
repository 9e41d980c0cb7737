import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Version 1 of the runner's cache service. A key is taken once, and a prefix finds the newest entry. */
export async function cacheService() {
  const entries = [];
  const find = (query) => {
    service.lookups++;
    const usable = entries.filter(({ saved, version }) => saved && version === query.get("version"));
    const prefixes = query.get("keys").split(",");
    const entry = prefixes
      .map((prefix) => usable.findLast(({ key }) => key.startsWith(prefix)))
      .find(Boolean);
    if (!entry) return [204];
    return [
      200,
      { cacheKey: entry.key, archiveLocation: `${service.url}archive/${entries.indexOf(entry) + 1}` },
    ];
  };
  const answer = (method, { pathname, searchParams }, body) => {
    const entry = entries[Number(pathname.split("/").at(-1)) - 1];
    if (method === "GET") return entry ? [200, entry.archive] : find(searchParams);
    if (entry) {
      Object.assign(entry, method === "PATCH" ? { archive: body } : { saved: true });
      return [204];
    }
    const { key, version } = JSON.parse(body);
    if (entries.some((other) => other.key === key)) return [409, { message: "Cache already exists." }];
    return [201, { cacheId: entries.push({ key, version }) }];
  };
  const server = createServer(async (request, response) => {
    const [status, reply] = answer(request.method, new URL(request.url, service.url), await buffer(request));
    response.writeHead(status).end(Buffer.isBuffer(reply) ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const service = { url: `http://127.0.0.1:${server.address().port}/`, lookups: 0 };
  return service;
}
