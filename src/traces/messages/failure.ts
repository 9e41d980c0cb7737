import { asFields, isFields } from "../../text/json.js";
import { decoded } from "./encoded.js";

/** What frameworks tell the model in place of a result when a tool throws, is refused, or gets bad arguments. */
const FAILURE_TEXT = new RegExp(
  `^"?(?:${[
    // The OpenAI Agents SDK, and Semantic Kernel.
    "An error occurred while (?:running the tool|parsing tool arguments|invoking the function)",
    "Tool execution (?:was not approved|failed|error)",
    "Tool '[^']+' (?:timed out after|failed after)",
    // Claude's agents, MCP's clients, CrewAI, LlamaIndex, Strands and LangChain.
    "<tool_use_error>",
    "MCP error -?\\d+",
    "\\s*I encountered an error while trying to use the tool",
    "Encountered error(?: in tool call)?: ",
    "Tool \\S+ not found\\. Please select a tool",
    "Unknown tool: ",
    "Tool input validation error",
    "[\\w.-]{1,64} is not a valid tool, try ",
    // Python itself.
    "\\s*Traceback \\(most recent call last\\):",
  ].join("|")})`,
);

/** How Pydantic AI ends the text with which it asks the model to try a call again. */
const RETRY = "Fix the errors and try again.";

/** MCP's result as Python prints it. The flag is its last field. */
const PRINTED_FLAG = /\bis_?error'?(?:=|: )True\W{0,3}(?:$|\w+=)/i;

/** Whether a result's own text shows that the call failed. A tool's own way to say so is for `checks.error_pattern`. */
export function showsFailure(text: string): boolean {
  if (FAILURE_TEXT.test(text) || text.endsWith(RETRY)) return true;
  // Every result passes here, so only one that could hold the flag is parsed.
  if (!/is_?[eE]rror|jsonrpc/.test(text)) return false;
  const value = decoded(text);
  if (typeof value !== "string") return isFailedResult(value);
  return /^(\{'|\w+[=(])/.test(value) && /\bcontent'?[=:]/.test(value) && PRINTED_FLAG.test(value);
}

/** The keys under which clients and frameworks pass on what an MCP server returned. */
const WRAPPERS = ["result", "output", "response", "value", "toolResult", "content", "text", "json"];

/** The outermost flag decides. Deeper ones, such as in the rows that a search of logs found, are the tool's data. */
function isFailedResult(given: unknown): boolean {
  const value = decoded(given);
  if (Array.isArray(value)) {
    const [only] = value;
    return value.length === 1 && WRAPPERS.some((key) => key in asFields(only)) && isFailedResult(only);
  }
  if (!isFields(value)) return false;
  const flag = value.isError ?? value.is_error;
  if (typeof flag === "boolean") return flag;
  if (value.jsonrpc !== undefined && isFields(value.error)) return true;
  // Under any other key, only the whole shape of MCP's result counts.
  const isResult = (inner: unknown): boolean => Array.isArray(asFields(inner).content);
  return Object.entries(value).some(
    ([key, inner]) => (WRAPPERS.includes(key) || isResult(inner)) && isFailedResult(inner),
  );
}

/** What a logger prints in the place of an error where there was none. */
export const NO_ERROR = /^(None|null|\{\})$/;
