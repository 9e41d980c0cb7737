import { describe, expect, it } from "vitest";
import { reply } from "../support/judge.js";
import { inTurn, setup } from "./setup.js";

const json = (request, options) => JSON.stringify(reply(request, options));
const ratings = (finding) => finding.signals.map(({ judgement }) => judgement.rating);

describe("a judge's reply is read", () => {
  it.each([
    ["in a code fence", (text) => `Here it is:\n\`\`\`json\n${text}\n\`\`\``],
    ["with a brace inside a string", (text) => text.replace("Matches", 'A } and a \\" { match')],
    ["with a closing tag inside a string", (text) => text.replace("Matches", "</think> matches")],
    ["after reasoning that holds another object", (text, top) => `<think>Perhaps ${top} or {</think>${text}`],
    ["after reasoning that was opened by the server", (text, top) => `Perhaps ${top}</think>\n${text}`],
    ["as a list of parts", (text) => [{ type: "thinking" }, { type: "text", text }]],
  ])("%s", async (_name, wrap) => {
    const { evaluate, requests } = await setup((request) => ({
      content: wrap(json(request, { scores: 2 }), json(request)),
    }));
    expect(ratings(await evaluate())).toEqual([2, 2, 2, 2]);
    expect(requests).toHaveLength(1);
  });
});

describe("a judge is asked once more, and then the trace is an error,", () => {
  it.each([
    ["on an apology", () => "I am sorry, I cannot help with that."],
    ["on an empty object", () => "{}"],
    ["on no content", () => null],
    ["on a reason with no score", (text) => text.replace(',"score":5', "")],
    ["on a score of 9", (text) => text.replace('"score":5', '"score":9')],
    ["on a score of 4.5", (text) => text.replace('"score":5', '"score":4.5')],
    ["on a score in words", (text) => text.replace('"score":5', '"score":"Very Good"')],
    ["on two scores for a dimension", (text) => text.replace('"score":5', '"score":1,"score":5')],
    ["on a missing dimension", (text) => text.replace("path_efficiency", "speed")],
    ["on a confidence of 90", (text) => text.replace("0.9", "90")],
    ["on two answers", (text) => `${text}\nOr rather:\n${text}`],
    ["on an answer inside unfinished reasoning", (text) => `<think>${text}`],
  ])("%s", async (_name, damage) => {
    const { evaluate, requests } = await setup((request) => ({ content: damage(json(request)) }));
    expect(await evaluate()).toMatchObject({ status: "failed", cause: "judge_invalid_reply" });
    expect(requests).toHaveLength(2);
  });
});

describe("a reply that is no answer", () => {
  it("is followed by a request that says what was wrong", async () => {
    const { evaluate, requests, judge } = await setup(inTurn({ scores: 9 }));
    expect(ratings(await evaluate())).toEqual([5, 5, 5, 5]);
    expect(requests[1].prompt).toContain(
      "need_satisfaction.score is missing or is not a whole number from 1 to 5",
    );
    expect(judge.spend()).toMatchObject({ requests: 2, retries: 1, output_tokens: 400 });
  });

  it("names the token limit when it was cut off, even if it parses", async () => {
    const { evaluate, requests } = await setup(() => ({ finish: "length" }));
    expect(await evaluate()).toMatchObject({
      cause: "judge_token_limit",
      detail: expect.stringMatching(/token limit.*judge\.max_output_tokens/),
    });
    expect(requests).toHaveLength(1);
  });

  it.each([{ finish: "content_filter" }, { message: { refusal: "I will not." } }])(
    "is a refusal on %j",
    async (action) => {
      expect((await (await setup(() => action)).evaluate()).cause).toBe("judge_refused");
    },
  );

  it("is refused past the limit on its size", async () => {
    const { evaluate } = await setup(() => ({ content: "x".repeat(3 << 20) }));
    expect((await evaluate()).detail).toContain("over the limit of 2 MB");
  });

  it("is not read from the field that holds reasoning", async () => {
    const { evaluate } = await setup((request) => ({
      content: "",
      message: { reasoning_content: json(request) },
    }));
    expect((await evaluate()).status).toBe("failed");
  });
});
