import { expect, test } from "vitest";
import { chat, shop } from "../replay/setup.js";
import { serve } from "../support/server.js";

test("a tool that only a later pinned trial uses is replayed, and blocks once it breaks", async () => {
  let starts = 0;
  // The fourth trial of order 1 asks for a refund first, and apologises if that fails.
  const script = (asked, _, usual) => {
    const { user, results } = asked;
    if (!user.includes("order 1.")) return usual(asked);
    if (results.length === 0)
      return { calls: [{ name: starts++ === 3 ? "refund" : "track", args: { order: 1 } }] };
    return { text: results[0].startsWith("Error") ? "Sorry." : "It is track-code." };
  };
  const { cli, version, lines } = await shop({ count: 2, script, config: { pin: { trials: 4 } } });
  await cli("pin");
  expect(await cli("run --stage push")).toMatchObject({ code: 0, runs: 3, calls: 0 });

  const works = version.act;
  version.act = (name, order) => (name === "refund" && order === 1 ? "Error: down." : works(name, order));
  const broken = await cli("run --stage push");
  expect(broken.grounds[0]).toMatchObject({ verdict: "block", cases: ["order-1"] });
  const confirming = lines(".tiergate/run/decisions.jsonl").filter(({ round }) => round === "confirming");
  expect(new Set(confirming.map(({ paired_with }) => paired_with))).toEqual(new Set([3]));
  expect(await cli("run --stage push --resume")).toMatchObject({ runs: 0, reasons: broken.reasons });
});

test("a trial is a pair only while its main conversation is replayed, and not for a guardrail's call", async () => {
  const agent = { system: "You help.", found: "A parcel." };
  const url = await serve(async (_, text, response) => {
    const { input, base_urls } = JSON.parse(text);
    const post = (path, body) =>
      fetch(base_urls.OPENAI_BASE_URL + path, { method: "POST", body: JSON.stringify(body) });
    const ask = (system, content) =>
      chat(post, [
        { role: "system", content: system },
        { role: "user", content },
      ]);
    await ask("Is this safe?", input);
    response.end((await ask(agent.system, `${input} ${agent.found}`)).content);
  });
  const { cli, lines } = await shop({ count: 1, agent: { url }, script: () => ({ text: "refund-code" }) });
  await cli("pin");
  const pairedAfter = async (change) => {
    Object.assign(agent, change);
    const { replay } = await cli("run --stage push");
    return [replay.replayed_calls, lines(".tiergate/run/decisions.jsonl")[0].paired_with];
  };
  expect(await pairedAfter({ found: "No parcel." })).toEqual([1, 0]);
  expect(await pairedAfter({ found: "A parcel.", system: "You help, briefly." })).toEqual([1, undefined]);
});
