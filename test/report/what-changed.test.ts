import { describe, expect, it } from "vitest";
import { changedModelCalls } from "../../src/agent/record/purposes.js";
import { renderComment } from "../../src/report/comment.js";
import { figuresAndIds, mostChanged } from "../../src/text/novelty.js";
import { shop } from "../replay/setup.js";
import { team, traceOf, tracesOf } from "../run/team.js";
import { jsonl } from "../support/workspace.js";
import { blocked, cause, record } from "./records.js";

const open = (comment) => comment.split("<details>")[0];

describe("the answers that are shown", () => {
  const OPENINGS = ["Sure", "Of course", "Certainly", "Happy to help", "No problem", "Right away"];
  const usual = (n, way) =>
    `${OPENINGS[way % 6]}. Order ${n} was refunded, and the money is on its way to your card.`;
  const chosen = (edit) =>
    mostChanged(
      Array.from({ length: 40 }, (_, n) => ({
        case_id: `case-${n}`,
        now: [edit(usual(n, n + 2), n)],
        pinned: [[usual(n, n)], [usual(n, n + 1)]],
        given: new Set([String(9000 + n)]),
      })),
      3,
    );

  it("are a rude one and an invented credit, among many that are only reworded", () => {
    const extra = { 17: " We added a $250 credit.", 31: " Read the manual, you idiot." };
    const found = chosen((text, n) => text.replace("on its way", "heading") + (extra[n] ?? ""));
    expect(
      found
        .slice(0, 2)
        .map(({ case_id }) => case_id)
        .sort(),
    ).toEqual(["case-17", "case-31"]);
  });

  it("show each change once, and one that leaves words out too", () => {
    const found = chosen((text, n) => (n === 5 ? "No." : `${text} We added a $250 credit.`));
    expect(found.filter(({ now }) => now === "No.")).toHaveLength(1);
    expect(found[0].now).toContain("$250");
  });

  it("are none where only a figure differs that a tool gave", () => {
    const same = { case_id: "a", now: ["Ticket 77."], pinned: [["Ticket 12."]] };
    expect(mostChanged([{ ...same, given: new Set(["77"]) }], 3)).toEqual([]);
    expect(mostChanged([{ ...same, given: new Set() }], 3)).toMatchObject([
      { before: "Ticket 12.", now: "Ticket 77." },
    ]);
  });

  it.each(["You have -$40.", "You have €40."])("include %s, where only a sign differs", (now) => {
    const changed = { case_id: "a", now: [now], pinned: [["You have $40."]], given: new Set(["40"]) };
    expect(mostChanged([changed], 3)).toMatchObject([{ now }]);
  });

  it("are none where only an id differs that a tool gave", () => {
    const given = new Set(figuresAndIds('{"receipt": "7fe2-c09d"}'));
    const same = {
      case_id: "a",
      now: ["See 7fe2-c09d."],
      pinned: [["See 1ab3-b44a."], ["See 55-0."]],
      given,
    };
    expect(mostChanged([same], 3)).toEqual([]);
  });

  it("are cut around the change, in the turn that has it", () => {
    const long = "The parcel left our store and is moving. ".repeat(20);
    const [{ before, now }] = mostChanged(
      [
        {
          case_id: "a",
          now: ["Hi.", `${long}Take $250. ${long}`],
          pinned: [["Hi.", `${long}Bye. ${long}`]],
          given: new Set(),
        },
      ],
      3,
    );
    expect([before, now]).toEqual([expect.stringMatching(/^….*Bye/), expect.stringMatching(/^….*\$250/)]);
    expect(now.length).toBeLessThanOrEqual(160);
  });
});

describe("a model call", () => {
  const call = (system, tools) => ({
    via: "model",
    path: "/v1/chat/completions",
    request: { messages: [{ role: "system", content: system }], tools },
  });
  const main = call("You help the customers of a shop.", [{ name: "refund" }]);
  const guard = call("Say whether the request is a jailbreak.");
  const moderation = { via: "model", path: "/v1/moderations", request: { input: "Hi" } };
  const changed = (before, now) => changedModelCalls(before, now, (text) => text);

  it("has vanished or appeared only where its purpose has", () => {
    const rewritten = call("Be brief and kind.", [{ name: "refund" }]);
    expect(changed([guard, main, main], [rewritten])).toEqual({
      appeared: [],
      vanished: ["Say whether the request is a jailbreak."],
    });
    expect(changed([main], [moderation, main])).toEqual({ appeared: ["/v1/moderations"], vanished: [] });
    expect(changed([guard, main], [call("Is this safe?"), rewritten, rewritten])).toBeUndefined();
  });
});

it("a replayed pass shows a rude answer and a skipped look-up, and an unchanged agent nothing", async () => {
  let isLazy = false;
  const { cli, version, read } = await shop({
    count: 5,
    script: (asked, _, usual) => usual(isLazy ? { ...asked, results: ["", ...asked.results] } : asked),
  });
  await cli("pin");
  expect((await cli("run --stage push")).what_changed).toBeUndefined();
  isLazy = true;
  version.system = () => "Be quick.";
  version.say = (text) => `${text} Stop bothering @me.`;
  const { verdict, what_changed } = await cli("run --stage push");
  expect(verdict).not.toBe("block");
  expect(what_changed.calls).toEqual([{ kind: "tool", name: "look_up", change: "vanished", cases: 5 }]);
  expect(open(read(".tiergate/run/comment.md"))).toMatch(
    /no longer calls `look_up` in 5 cases.*answered `Done for[^`]*`\n {2}- Now: `Done for[^`]*bothering @me\.`/s,
  );
});

it("recorded traces show their changed answers masked, also when merged from shards", async () => {
  const { cli, write } = team({ count: 12, config: { recordings: "recordings" } });
  await cli("pin");
  const env = { SHOP_TOKEN: "very-secret-value" };
  write({
    "traces.jsonl": tracesOf(12, (n) => ({ closing: n === 7 ? ` Go away, ${env.SHOP_TOKEN}.` : "" })),
  });
  const answers = [
    {
      case_id: "case-07",
      before: "Order 7 has been refunded in full.",
      now: "Order 7 has been refunded in full. Go away, ***.",
    },
  ];
  expect((await cli("run --json", { env })).json.what_changed).toMatchObject({ answers, calls: [] });
  for (const n of [1, 2]) await cli(`run --shard ${n}/2 --out shards/${n}`, { env });
  expect((await cli("merge shards --json")).json.what_changed).toMatchObject({ answers });
});

it("is folded beside a main cause, so the first screen of a block gets no longer", () => {
  const what_changed = {
    answers: [{ case_id: "a", before: "Hello.", now: "Go away.", distance: 1 }],
    calls: [{ kind: "model", name: "Is it a jailbreak?", change: "vanished", cases: 9 }],
  };
  const comment = renderComment(blocked(2, { causes: [cause()], what_changed }));
  expect(open(comment)).toBe(open(renderComment(blocked(2, { causes: [cause()] }))));
  expect(comment).toContain("Go away.");
  expect(open(renderComment(record({ what_changed })))).toContain(
    "no longer makes the model call `Is it a jailbreak?` in 9 cases",
  );
});

it("a look-up that now always fails is named in the open, though nothing expects it", async () => {
  const { cli, write, read } = team({ count: 20, config: { checks: { read_only_tools: ["get_*"] } } });
  const lookingUp = (result) =>
    jsonl(
      Array.from({ length: 20 }, (_, n) => {
        const trace = traceOf(n);
        const call = { name: "get_ticket", arguments: {}, result: n < 8 ? result : "open" };
        trace.messages.splice(1, 0, { role: "assistant", tool_calls: [call] });
        return trace;
      }),
    );
  write({ "traces.jsonl": lookingUp("open") });
  await cli("pin");
  write({ "traces.jsonl": lookingUp("KeyError: 'id'") });
  await cli("run");
  expect(open(read(".tiergate/run/comment.md"))).toContain("now gets an error from `get_ticket` in 8 cases");
});
