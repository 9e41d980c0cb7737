import { asFields, asText, type Fields } from "../../text/json.js";
import { callPart, type Part, type PartReaders, resultPart } from "../message.js";

function use(part: Fields): Part[] {
  return [callPart(part.id, part.name, part.input)];
}

function result(part: Fields): Part[] {
  const isError = part.is_error === true || asText(asFields(part.content).type).endsWith("_error");
  return [resultPart(part.tool_use_id, undefined, part.content, isError)];
}

export const anthropicParts: PartReaders = {
  tool_use: use,
  server_tool_use: use,
  mcp_tool_use: use,
  tool_result: result,
  mcp_tool_result: result,
  web_search_tool_result: result,
  web_fetch_tool_result: result,
  code_execution_tool_result: result,
  bash_code_execution_tool_result: result,
  text_editor_code_execution_tool_result: result,
  thinking: () => [],
  redacted_thinking: () => [],
};
