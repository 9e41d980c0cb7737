/**
 * What the forward proxy costs: the time that it adds to a call over HTTPS, the memory of a large pin, and the
 * processor time of long conversations. Then whether very large trials can be read back.
 *
 *   npx tsx bench/replay/scale.ts [--only time|memory|length|size] [--cases N]
 */
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { createAuthority } from "../../src/agent/record/certificates.js";
import { replyAs } from "../../test/support/model.js";
import { CLI } from "../data.js";
import { measure } from "../speed/measure.js";
import { holds, median } from "../targets.js";
import { recordedProject } from "./project.js";

const { values: flags } = parseArgs({
  options: { only: { type: "string" }, cases: { type: "string", default: "500" } },
});

/** A tool loop of `calls` calls. With `images`, each call is a new conversation about another picture of 1 MB. */
const AGENT = `
import { appendFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { json } from "node:stream/consumers";
const agent = new Agent({ keepAlive: true });
const ask = (body) => new Promise((resolve, reject) =>
  request(process.env.MODEL, { method: "POST", agent }, (reply) => resolve(json(reply))).on("error", reject).end(body));
const answer = async ({ input, trial, calls, promptBytes, resultBytes, images }) => {
  let messages = [{ role: "system", content: "Be kind and brief. ".repeat(promptBytes / 19) }, { role: "user", content: input }];
  const times = [];
  for (let call = 1; ; call++) {
    const url = "data:image/png;base64," + (images ? Buffer.alloc(750_000, call).toString("base64") : "");
    if (images) messages = [{ role: "user", content: [{ type: "image_url", image_url: { url } }] }];
    const body = JSON.stringify({ stop: call === calls, model: "scripted-1", messages });
    const started = performance.now();
    const { message } = (await ask(body)).choices[0];
    times.push(performance.now() - started);
    if (!message.tool_calls) break;
    const mark = String.fromCharCode(97 + (call % 26), 97 + (trial % 26));
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: ("Parcel " + mark + " is on its way. ").repeat(resultBytes / 25) });
  }
  if (process.env.TIMES) appendFileSync(process.env.TIMES, times.join("\\n") + "\\n");
  return "Done.";
};
export default answer;
if (process.env.ALONE) for (let run = 0; run < 40; run++) await answer(JSON.parse(process.env.ALONE));
`;

const authority = await createAuthority();
const sent = { calls: 0, bytes: 0 };
const server = createServer({
  SNICallback: (name, done) => void authority.contextFor(name).then((own) => done(null, own)),
});
server.on("request", async (request, response) => {
  const body = await buffer(request);
  sent.bytes += body.length;
  const isLast = body.subarray(0, 12).includes("true");
  const reply = isLast ? { text: "Done." } : { calls: [{ name: "track", args: { order: ++sent.calls } }] };
  response
    .setHeader("content-type", "application/json")
    .end(JSON.stringify(replyAs("chat", reply, sent.calls).whole));
});
await once(server.listen(0, "127.0.0.1"), "listening");

function projectOf(cases: number, shape: object, concurrency = 4) {
  const all = Array.from({ length: cases }, (_, n) => ({
    id: `c${n}`,
    input: `Track order ${n}.`,
    ...shape,
  }));
  const { dir } = recordedProject({ module: "agent.mjs", keep_alive: true, concurrency }, all, {});
  writeFileSync(join(dir, "agent.mjs"), AGENT);
  writeFileSync(join(dir, "ca.pem"), authority.certificate);
  const MODEL = `https://localhost:${(server.address() as AddressInfo).port}/v1/chat/completions`;
  const env = { MODEL, NODE_EXTRA_CA_CERTS: join(dir, "ca.pem"), NO_PROXY: "", no_proxy: "" };
  const run = (line: string[], more = {}, code = 0) => {
    Object.assign(sent, { calls: 0, bytes: 0 });
    return measure({ cwd: dir, line: [process.execPath, ...line], env: { ...env, ...more }, code });
  };
  return { dir, run, cli: (line: string, more = {}) => run([CLI, ...line.split(" ")], more) };
}

/** One call at a time, as the agent times it. The model answers at once. */
async function addedTime(promptBytes: number): Promise<void> {
  const shape = { calls: 13, promptBytes, resultBytes: 100 };
  const { dir, run, cli } = projectOf(10, shape, 1);
  const timed = async (name: string, work: (env: object) => Promise<unknown>): Promise<number> => {
    await work({ TIMES: join(dir, name) });
    return median(readFileSync(join(dir, name), "utf8").trim().split("\n").map(Number));
  };
  const ALONE = JSON.stringify({ input: "Track it.", trial: 0, ...shape });
  const direct = await timed("direct.log", (env) => run(["agent.mjs"], { ...env, ALONE }));
  const added = (await timed("pin.log", (env) => cli("pin --trials 4", env))) - direct;
  holds(
    `a prompt of ${promptBytes / 1000} kB: ${added.toFixed(1)} ms added to ${direct.toFixed(1)} ms (at most 5)`,
    added <= 5,
  );
}

async function memory(cases: number): Promise<void> {
  const { cli } = projectOf(cases, { calls: 13, promptBytes: 4000, resultBytes: 500 });
  const { megabytes, seconds } = await cli("pin --trials 20");
  holds(
    `${cases} cases × 20 trials × 13 calls, ${(sent.bytes / 1e6).toFixed(0)} MB sent: ${megabytes.toFixed(0)} MB (at most 400), ${seconds.toFixed(0)} s`,
    megabytes <= 400,
  );
}

async function length(): Promise<void> {
  const pin = async (calls: number) => {
    const { seconds } = await projectOf(3, { calls, promptBytes: 4000, resultBytes: 500 }).cli(
      "pin --trials 4",
    );
    return { seconds, bytes: sent.bytes };
  };
  const [short, long] = [await pin(13), await pin(130)];
  const [time, bytes] = [long.seconds / short.seconds, long.bytes / short.bytes];
  holds(
    `ten times the calls: ${bytes.toFixed(0)} times the bytes sent, and ${time.toFixed(1)} times the time`,
    time <= bytes,
  );
}

async function size(what: string, trials: number, shape: object): Promise<void> {
  const { dir, run, cli } = projectOf(1, { promptBytes: 100, resultBytes: 100, ...shape }, 1);
  const pinned = await cli(`pin --trials ${trials}`);
  // A run of named cases exits with 1, since it never counts as a pass.
  await run([CLI, "run", "--case", "c0", "--trials", String(trials), "--replay-only"], {}, 1);
  const { replay } = JSON.parse(readFileSync(join(dir, ".tiergate/run/result.json"), "utf8"));
  holds(`${what}: pinned in ${pinned.megabytes.toFixed(0)} MB, and replayed`, replay.identical === trials);
}

const isWanted = (part: string): boolean => (flags.only ?? part) === part;
if (isWanted("time")) for (const bytes of [2000, 50_000]) await addedTime(bytes);
if (isWanted("memory")) await memory(Number(flags.cases));
if (isWanted("length")) await length();
if (isWanted("size")) {
  await size("34 calls with an image of 1 MB each", 1, { calls: 34, images: true });
  await size("20 trials with 14 MB of text each", 20, { calls: 2, resultBytes: 14e6 });
}
server.closeAllConnections();
server.close();
