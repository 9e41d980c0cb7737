import { describe, expect, test } from "vitest";
import { readAnswer } from "../../src/agent/record/apis.js";
import { Renaming } from "../../src/agent/record/varying.js";
import { keptReply, replyOnWire } from "../../src/agent/record/wire.js";
import { PASSWORD } from "../secrets/made-up.js";
import { replyAs } from "../support/model.js";
import { clockAt, tapeFor } from "./setup.js";

const [THEN, NOW] = ["2026-01-15T09:41:07.000Z", "2026-01-16T17:03:55.000Z"];
const renaming = (values = [], now = NOW) =>
  new Renaming(
    { clock: clockAt(THEN), folder: "/old/app", values },
    { clock: () => clockAt(now), folder: "/new" },
  );

describe("the trial's own clock and folder are renamed", () => {
  test.each([
    ["2026-01-15T09:41:07.120Z", "2026-01-16T17:03:55.004Z"],
    ["2026-01-15 18:41:07.123456+09:00", "2026-01-17 02:03:55.654321+09:00"],
    ["Today is 2026-01-15.", "Today is 2026-01-16."],
    ["Thursday, January 15, 2026 at 9:41 AM", "Friday, January 16, 2026 at 5:03 PM"],
    ["Thu, 15 Jan 2026 09:41:07 GMT", "Fri, 16 Jan 2026 17:03:55 GMT"],
    ["Thu Jan 15 09:41:07 2026", "Fri Jan 16 17:03:55 2026"],
    ["1/15/2026, 9:41:07 AM", "1/16/2026, 5:03:55 PM"],
    ["It is 09:41.", "It is 17:03."],
    [{ at: Date.parse(THEN) }, { at: Date.parse(NOW) }],
    ['{"ts": 1768470067.5}', '{"ts": 1768583035.25}'],
    ["Files:\\n/old/app/notes.md", "Files:\\n/new/notes.md"],
  ])("%j", (old, now) => {
    expect(renaming().fits(old, now)).toBe(true);
  });
});

describe("a real difference stays one", () => {
  test.each([
    ["the clock in another zone", "2026-01-15T18:41:07", "2026-01-16T17:03:55"],
    ["another zone's name", "2026-01-15T09:41:07Z", "2026-01-16T17:03:55+09:00"],
    ["a booking an hour later", "Booked for 14:00", "Booked for 15:00"],
    ["a booking a day later", "2026-02-01", "2026-02-02"],
    ["yesterday's clock", "Today is 2026-01-15.", "Today is 2026-01-14."],
    ["an id that did not vary", "Order A-1234", "Order A-1235"],
    ["a missing id", "Ticket k3j9x0q1z", "Ticket undefined"],
    ["two ids that became one", "k3j9x0q1z, a1b2c3d4e", "z9z9z9z9z, z9z9z9z9z"],
    ["one id that became two", "k3j9x0q1z, k3j9x0q1z", "z9z9z9z9z, y8y8y8y8y"],
    ["a number that also stays", "Ticket 17 for $17", "Ticket 18 for $17"],
    ["another file at the provider", { file_id: "k3j9x0q1z" }, { file_id: "z9z9z9z9z" }],
    ["another file of the folder", "/old/app/a.md", "/new/b.md"],
  ])("%s", (_, old, now) => {
    expect(renaming(["k3j9x0q1z", "a1b2c3d4e", "17"]).fits(old, now)).toBe(false);
  });
});

test.each(["chat", "anthropic", "gemini"].flatMap((api) => [false, true].map((isStream) => [api, isStream])))(
  "a new id takes the old one's place in later replies of %s (streamed: %s)",
  (api, isStream) => {
    const said = (id, number) => ({ text: `See ${id}.`, calls: [{ name: "close", args: { id, number } }] });
    const stored = (reply) => {
      const { whole, events, type } = replyAs(api, reply);
      return isStream ? keptReply(Buffer.from(events.join("")), type) : { json: whole };
    };
    const names = renaming(["k3j9x0q1zab", "90"]);
    expect(names.fits("Made k3j9x0q1zab, 90", "Made 7yy7yy7yy7yy7, 104")).toBe(true);
    const { body, type } = replyOnWire(names.inReply(stored(said("k3j9x0q1zab", 90)), true));
    const read = (reply) => readAnswer("/chat/completions", reply, {});
    expect(read(keptReply(Buffer.from(body), type))).toEqual(read(stored(said("7yy7yy7yy7yy7", 104))));
  },
);

test.each([
  ["an edit below the clock", `${NOW} in /now/here`, "Never refund.", /Always refund/, /2026|\/old/],
  ["a clock in another zone", "2026-01-16T18:03:55.000Z in /now/here", "Always refund.", /09:41/, /\/old/],
])("the first difference shows %s, and not what varies by itself", (_, top, rule, shown, hidden) => {
  const sent = (start, end) => ({
    via: "model",
    host: "a.test",
    path: "/p",
    request: { system: `It is ${start}. ${"Be kind. ".repeat(30)}${end}` },
  });
  const exchanges = [{ ...sent(`${THEN} in /old/app`, "Always refund."), reply: { json: 1 } }];
  const tape = tapeFor({ exchanges, varies: { clock: clockAt(THEN), folder: "/old/app" } }, { now: NOW });
  tape.add(sent(top, rule)).reply = { json: "live" };
  expect(tape.difference().pinned).toMatch(shown);
  expect(tape.difference().pinned).not.toMatch(hidden);
});

test("a request with a secret and the time matches only while the secret is the same", () => {
  const sent = (time, password) => ({
    via: "model",
    host: "a.test",
    path: "/p",
    request: { time, password },
  });
  const pinned = tapeFor(undefined);
  pinned.add(sent(THEN, PASSWORD)).reply = { json: { said: `Use ${PASSWORD}` } };
  const twin = { exchanges: pinned.exchanges(), varies: { clock: clockAt(THEN) } };
  const replyTo = (password) => tapeFor(twin, { now: NOW }).add(sent(NOW, password)).reply;
  expect(JSON.stringify(twin)).not.toContain(PASSWORD);
  expect([replyTo(PASSWORD), replyTo(`${PASSWORD}2`)]).toEqual([
    { json: { said: `Use ${PASSWORD}` } },
    undefined,
  ]);
});
