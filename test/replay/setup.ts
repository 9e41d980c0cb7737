import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { RequestMatcher } from "../../src/agent/record/matching.js";
import { Tape } from "../../src/agent/record/tape.js";
import { SecretSources } from "../../src/store/masked-trace.js";
import { draw } from "../../src/text/fingerprint.js";
import { createMasks } from "../../src/text/mask.js";
import { open } from "../agent/setup.js";
import { team } from "../run/team.js";
import { startModel } from "../support/model.js";
import { serve } from "../support/server.js";
import { shopCases, shopModel, startShop } from "../support/shop.js";
import { jsonl } from "../support/workspace.js";

export const clockAt = (time) => ({ spans: [[time, time]], zone: 0 });

/** The tape of a trial that follows `twin`. */
export const tapeFor = (twin, { masks = createMasks({}), now = "2026-01-15T12:00:00Z", ...start } = {}) =>
  new Tape(
    { twin, ...start },
    {
      matcher: new RequestMatcher([], []),
      newSources: () => new SecretSources([]),
      masks: () => masks,
      clock: () => clockAt(now),
      folder: "/now/here",
    },
  );

export async function model(script) {
  const started = await startModel(script);
  onTestFinished(started.close);
  return started;
}

/** A team whose agent is recorded, with two pinned trials a case. `script` may stand in for the noisy model. */
export async function shop({ count = 10, noise = 0, agent = {}, config = {}, env = {}, script } = {}) {
  let draws = 0;
  const usual = shopModel(() => draw("shop", draws++), noise);
  const provider = await model((asked, response) => (script ?? usual)(asked, response, usual));
  const { url, version, close } = await startShop();
  onTestFinished(close);
  const settings = (more) => ({ url, record: true, concurrency: 1, retries: 0, ...agent, ...more });
  const base = { agent: settings(), recordings: "kept", pin: { trials: 2 }, ...config };
  const folder = team({ config: base, files: { "cases.jsonl": jsonl(shopCases(count)) } });
  const cli = async (line, more = {}) => {
    provider.requests.length = 0;
    version.runs = 0;
    const result = await folder.cli(`${line} --json`, { env: { ...provider.env, ...env, ...more } });
    return {
      ...result.json,
      code: result.code,
      stderr: result.stderr,
      calls: provider.requests.length,
      runs: version.runs,
    };
  };
  const files = () =>
    readdirSync(join(folder.dir, "kept"))
      .filter((name) => name !== ".gitattributes")
      .sort();
  return {
    ...folder,
    cli,
    env: provider.env,
    version,
    files,
    configure: ({ agent: more, ...rest }) => folder.configure({ ...rest, agent: settings(more) }),
    /** The baseline and the recordings, by file. */
    stored: () =>
      Object.fromEntries(
        ["tiergate.baseline.jsonl", ...files().map((name) => `kept/${name}`)].map((name) => [
          name,
          readFileSync(join(folder.dir, name), "utf8"),
        ]),
      ),
  };
}

/** Opens an agent that is the function `act`. It gets `post(path, body, options)` for its model, and the request. */
export async function acting(act, env, config = {}, options = {}) {
  const url = await serve(async (_, text, response) => {
    const request = JSON.parse(text);
    const post = (path, body, { variable = "OPENAI_BASE_URL", ...init } = {}) =>
      fetch(request.base_urls[variable] + path, { method: "POST", body: JSON.stringify(body), ...init });
    const answer = await act(post, request).catch((error) => ({ crash: String(error) }));
    response.end(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
  return open({ url, record: true, retries: 0, ...config }, { env, keepsRecordings: true, ...options });
}

/** Asks for a chat completion, and gives its message. */
export async function chat(post, messages, more = {}) {
  const reply = await post("/chat/completions", { model: "m", messages, ...more });
  return (await reply.json()).choices?.[0].message;
}
