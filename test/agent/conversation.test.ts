import { expect, test } from "vitest";
import { converse } from "../../src/agent/conversation.js";
import { scriptedUser } from "../../src/agent/user.js";
import { call, calls, says, testCase, user } from "../support/builders.js";

/** Each turn makes the very same call. `pick` chooses what the agent returns of the conversation so far. */
async function stepsWith(pick, turns) {
  const whole = [];
  const ask = async ({ input }) => {
    whole.push(user(input), calls(call("refund", { order: 7 })), says("Done."));
    return { steps: structuredClone(pick(whole)), usage: {}, metadata: {} };
  };
  return [(await converse(testCase(), 0, ask, scriptedUser(turns, 20))).steps, whole];
}

test.each([
  ["everything", (whole) => whole],
  ["its own part", (whole) => whole.slice(-2)],
  ["the turn", (whole) => whole.slice(-3)],
  ["its last two turns", (whole) => whole.slice(-6)],
  ["its last five steps", (whole) => whole.slice(-5)],
  [
    "its first turn and its last",
    (whole) => (whole.length > 3 ? [...whole.slice(0, 3), ...whole.slice(-3)] : whole),
  ],
  ["a history without calls", (whole) => whole.filter((step, at) => step.text || at >= whole.length - 3)],
])("each call counts once where the agent returns %s", async (_, pick) => {
  for (const turns of [[..."abcd"], [..."yyyy"]]) {
    const [steps, whole] = await stepsWith(pick, turns);
    expect(steps).toEqual(whole);
  }
});

test("a new call that stands before the user's message is kept", async () => {
  const [steps] = await stepsWith(
    (whole) => [calls(call(`load_${whole.length}`)), ...whole.slice(-3)],
    ["a", "b"],
  );
  const names = steps.flatMap((step) => step.calls.map(({ name }) => name));
  expect(names).toEqual(["load_3", "refund", "load_6", "refund"]);
});
