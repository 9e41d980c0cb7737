import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Version 2 of the cache service, as hosted runners have it. A key is taken once, and a prefix finds the newest. */
export async function cacheService() {
  const entries = [];
  const blob = (entry) => `${url}/account/blobs/${entries.indexOf(entry)}`;
  const calls = {
    GetCacheEntryDownloadURL: ({ key, restore_keys, version }) => {
      service.lookups++;
      const usable = entries.filter((entry) => entry.saved && entry.version === version);
      const entry = [key, ...restore_keys]
        .map((prefix) => usable.findLast((each) => each.key.startsWith(prefix)))
        .find(Boolean);
      return entry ? { ok: true, matched_key: entry.key, signed_download_url: blob(entry) } : { ok: false };
    },
    CreateCacheEntry: (entry) => {
      if (entries.some(({ key }) => key === entry.key))
        return { ok: false, message: "Cache already exists." };
      entries.push(entry);
      return { ok: true, signed_upload_url: blob(entry) };
    },
    FinalizeCacheEntryUpload: ({ key }) => {
      entries.find((entry) => entry.key === key).saved = true;
      return { ok: true, entry_id: "1" };
    },
  };
  const server = createServer(async (request, response) => {
    const [name, body] = [new URL(request.url, url).pathname.split("/").at(-1), await buffer(request)];
    if (request.method === "POST") return response.end(JSON.stringify(calls[name](JSON.parse(body))));
    if (request.method === "GET") return response.end(entries[name].archive);
    entries[name].archive = body;
    response.writeHead(201).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const env = {
    ACTIONS_CACHE_SERVICE_V2: "true",
    ACTIONS_RESULTS_URL: `${url}/`,
    ACTIONS_RUNTIME_TOKEN: "runtime-token",
    // Never asked. The client takes other names for an Enterprise Server, which has only version 1.
    GITHUB_SERVER_URL: "http://github.localhost",
  };
  const service = { env, entries, lookups: 0 };
  return service;
}
