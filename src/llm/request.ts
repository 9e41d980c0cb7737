import type { EndpointConfig } from "../config/judge.js";
import type { Prompt } from "../tiers/judge/instructions.js";
import type { Tokens } from "./outcome.js";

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

/** For each thing that servers differ on: how a refusal names it, and its forms from best to plainest. */
const LADDERS = {
  temperature: { named: /temperature/i, forms: ["temperature 0", "the server's own temperature"] },
  format: {
    named: /response.?(format|schema|mime)|json.?(schema|object|mode)|structured.?output|grammar/i,
    forms: ["response_format json_schema", "response_format json_object", "no response_format"],
  },
  limit: { named: /max_(completion_)?tokens/i, forms: ["max_tokens", "max_completion_tokens"] },
} as const;

type Feature = keyof typeof LADDERS;
const FEATURES = Object.keys(LADDERS) as Feature[];

/** How far down each ladder a server has sent us. Learnt from its refusals, since lists of models go stale. */
export type Dialect = Record<Feature, number>;

export const STRICTEST: Dialect = { temperature: 0, format: 0, limit: 0 };

export function bodyOf(prompt: Prompt, config: EndpointConfig, dialect: Dialect): Record<string, unknown> {
  const formats = [
    { type: "json_schema", json_schema: { name: "judgement", strict: true, schema: prompt.schema } },
    { type: "json_object" },
  ];
  const body = {
    model: config.model,
    messages: [
      { role: "system", content: prompt.system },
      { role: "user", content: prompt.user },
    ],
    temperature: dialect.temperature === 0 ? 0 : undefined,
    response_format: formats[dialect.format],
    [LADDERS.limit.forms[dialect.limit] as string]: config.max_output_tokens,
    ...config.body,
  };
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

/**
 * The dialect after a refusal of a request in dialect `sent`, or undefined if it names nothing that can give way.
 * Stepping from `sent` keeps several refusals of the same form from skipping the next one.
 */
export function stepDown(current: Dialect, sent: Dialect, said: string): Dialect | undefined {
  const feature = FEATURES.find(
    (each) => LADDERS[each].named.test(said) && sent[each] + 1 < LADDERS[each].forms.length,
  );
  return feature && { ...current, [feature]: Math.max(current[feature], sent[feature] + 1) };
}

export function describeDialect(model: string, dialect: Dialect): string[] {
  return FEATURES.filter((feature) => dialect[feature] > 0).map((feature) => {
    const { forms } = LADDERS[feature];
    return `The judge ${model} refused ${forms[0]}, so the run went on with ${forms[dialect[feature]]}.`;
  });
}
