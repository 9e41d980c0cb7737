// Bedrock's Converse, which Amazon's own models also speak under InvokeModel.

import { asFields, type Fields, isFields, unpacked } from "../../../text/json.js";
import { groupBy } from "../../../text/keys.js";
import { type Api, addDelta, objects } from "./api.js";

export const CONVERSE: Api = {
  owns: ({ output, messageStart }) => isFields(asFields(output).message ?? messageStart),
  join(events) {
    if (!events.some(({ messageStop }) => messageStop)) return undefined;
    const pieces = objects(events.map((event) => event.contentBlockStart ?? event.contentBlockDelta));
    const content = [...groupBy(pieces, ({ contentBlockIndex }) => contentBlockIndex).values()].map(
      joinedBlock,
    );
    const { usage } = asFields(events.findLast(({ metadata }) => metadata)?.metadata);
    return { output: { message: { role: "assistant", content } }, usage };
  },
  choices: ({ output }) => [{ role: "assistant", ...asFields(asFields(output).message) }],
};

function joinedBlock(pieces: Fields[]): Fields {
  const starts = objects(pieces.map(({ start }) => start));
  const deltas = objects(pieces.map(({ delta }) => delta));
  const { toolResult } = starts[0] ?? {};
  if (isFields(toolResult))
    return { toolResult: { ...toolResult, content: deltas.flatMap((delta) => objects(delta.toolResult)) } };
  const block = [...starts, ...deltas].reduce(addDelta, {});
  const { toolUse } = block;
  return isFields(toolUse) ? { toolUse: { ...toolUse, input: unpacked(toolUse.input) } } : block;
}
