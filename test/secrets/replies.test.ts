import { describe, expect, test } from "vitest";
import { readAnswer } from "../../src/agent/record/apis.js";
import { keptReply, replyOnWire } from "../../src/agent/record/wire.js";
import { createMasks } from "../../src/text/mask.js";
import { tapeFor } from "../replay/setup.js";
import { replyAs } from "../support/model.js";
import { CARD, PASSWORD, TOKENS } from "./made-up.js";

const PATHS = {
  chat: "/chat/completions",
  responses: "/responses",
  anthropic: "/v1/messages",
  gemini: "/v1beta/models/m:generateContent",
};
const masks = createMasks({ POSTGRES_PASSWORD: "password" });
const tapeOf = (recorded) => tapeFor({ exchanges: JSON.parse(JSON.stringify(recorded)) }, { masks });

describe.each(Object.keys(PATHS).flatMap((api) => [false, true].map((isStream) => [api, isStream])))(
  "a reply of %s (streamed: %s)",
  (api, isStream) => {
    const path = PATHS[api];
    const sent = (told) => ({
      via: "model",
      host: "model.test",
      path,
      request: { messages: [{ content: told }] },
    });
    const onWire = (said) => {
      const { whole, events } = replyAs(api, said);
      const [body, type] = isStream ? [events.join(""), "text/event-stream"] : [JSON.stringify(whole), ""];
      return keptReply(Buffer.from(body), type);
    };
    const record = (...turns) => {
      const tape = tapeOf([]);
      for (const [told, said] of turns) {
        const reply = onWire(said);
        Object.assign(tape.add(sent(told)), { reply, answer: readAnswer(path, reply) });
      }
      return tape.exchanges();
    };

    test("that repeats secrets is kept without them, and replayed with them", () => {
      const quoted = 'a"b\\c-123';
      const told = JSON.stringify({ password: PASSWORD, secret: quoted, note: `${TOKENS.github} ${CARD}` });
      const args = { password: PASSWORD, quoted, card: Number(CARD.replaceAll(" ", "")) };
      const said = { text: `Use ${TOKENS.github} and ${PASSWORD}.`, calls: [{ name: "pay", args }] };
      const kept = record([told, said]);
      const readable = JSON.stringify([kept, readAnswer(path, kept[0].reply)]);
      expect(readable).not.toMatch(/Zq7Lm|Tr0ub|4539|c-123/);
      const { reply } = tapeOf(kept).add(sent(told));
      expect(replyOnWire(reply)).toEqual(replyOnWire(onWire(said)));
      expect(tapeOf(kept).add(sent(told.replace("Tr0ub", "Tr1ub"))).reply).toBeUndefined();
    });

    test("that makes a password up is replayed with a stand-in, which later requests match by", () => {
      const kept = record(
        ["Reset it.", { calls: [{ name: "reset", args: { new_password: PASSWORD } }] }],
        [`Set to ${PASSWORD}`, { text: `It is ${PASSWORD}` }],
      );
      expect(JSON.stringify(kept)).not.toContain("Tr0ub");
      const tape = tapeOf(kept);
      const answers = ["Reset it.", "Set to Xx1xx1xxx&1-xxxxx"].map((told) =>
        JSON.stringify(readAnswer(path, tape.add(sent(told)).reply)),
      );
      expect(answers).toEqual(Array(2).fill(expect.stringContaining("Xx1xx1xxx&1-xxxxx")));
    });

    test("that says by chance a word which is also a password stays as it is", () => {
      const said = { text: "Reset your password." };
      expect(record(["I am locked out.", said])[0].reply).toEqual(onWire(said));
    });
  },
);
