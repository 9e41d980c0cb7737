import type { Fields } from "../../text/json.js";
import { callPart, type Part, type PartReaders, resultPart } from "../message.js";
import { isFlagged, listedCall } from "./chat.js";

function response(part: Fields): Part[] {
  return [resultPart(part.id, part.name, part.response ?? part.result, isFlagged(part))];
}

/** The parts of OpenTelemetry's GenAI conventions. LangChain's content blocks spell a call the same way. */
export const genAiParts: PartReaders = {
  tool_call: (part) => [listedCall(part)],
  tool_call_response: response,
  function_call: (part) => [callPart(part.call_id ?? part.id, part.name, part.arguments)],
};
