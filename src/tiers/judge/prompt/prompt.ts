import type { Tokens } from "../../../llm/outcome.js";
import type { Instructions } from "./instructions.js";

export interface Prompt extends Instructions {
  user: string;
}

const BYTES_A_TOKEN = 4;
const REPLY_TOKENS = { once: 40, aDimension: 80 };

/** A rough count for caps and estimates. It leaves out a model's hidden reasoning. */
export function expectedTokens({ system, user, dimensions }: Prompt): Tokens {
  return {
    input: Math.ceil((Buffer.byteLength(system) + Buffer.byteLength(user)) / BYTES_A_TOKEN),
    output: REPLY_TOKENS.once + REPLY_TOKENS.aDimension * dimensions.length,
  };
}

/** Whether the server says it read just one context's worth of a clearly longer prompt, as Ollama may. */
export function wasCutByServer({ system, user }: Prompt, read: number): boolean {
  const context = 2 ** Math.round(Math.log2(read));
  const filled = context >= 2048 && Math.abs(read - context) <= 4;
  return filled && system.length + user.length > 5 * read;
}
