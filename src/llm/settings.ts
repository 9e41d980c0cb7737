// What a caller tells the model client. The keys are those of the config, so a section of it can be passed as it is.

import type { FaultWording } from "./fault.js";

export const DEFAULT_RETRIES = 5;

/** In US dollars for a million tokens. */
export interface Prices {
  input: number;
  cached_input?: number;
  output: number;
}

/** One model at one endpoint. */
export interface EndpointSettings {
  model: string;
  base_url?: string;
  api_key_env: string | false;
  api_version?: string;
  headers: Record<string, string>;
  /** Secret headers, each with the variable that holds its value. */
  header_env: Record<string, string>;
  /** Further fields of each request. Null leaves a field out. */
  body: Record<string, unknown>;
  max_output_tokens?: number;
  prices?: Prices;
}

/** What holds for all the models of one caller, such as a judge and its panel. */
export interface CallerSettings {
  /** Starts the caller's messages, such as "The judge". */
  name: string;
  /** Where the caller stands in the config, such as "verify.judge". */
  section: string;
  concurrency: number;
  /** In seconds, for one request. */
  timeout: number;
  retries: number;
  limits: { requests?: number; tokens?: number; usd?: number };
  /** The caller's own words for some faults, in place of the general ones. */
  wording?: FaultWording;
  /** What to do about a cap that was reached, in place of the general advice. */
  capFix?: string;
}
