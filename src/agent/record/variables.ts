// The variables that Tiergate may set in the agent's place: base URLs that the config names, and keys that are missing.

import type { RecordConfig } from "../../config/agent.js";
import type { Project } from "../../config/load.js";
import { readEnvFiles } from "../../io/env-files.js";
import type { Environment } from "../../io/host.js";
import { isLoopback } from "../../io/proxy.js";
import { InputError } from "../../text/errors.js";
import { isLongEnough } from "../../text/secrets.js";
import type { Outage } from "../outage.js";

/** What an SDK gets in place of a key, so that it starts at all. It ends with the variable's name. */
const placeholderFor = (name: string): string => `tiergate-has-no-key-${name}`;
export const PLACEHOLDERS = /tiergate-has-no-key-(\w+)/g;

/** Stands for the host of a base URL whose variable is not set. Its calls can only be replayed. */
export const UNSET_HOST = "unset.invalid";

const PROVIDERS: Record<string, { url: string; keys: [string, ...string[]] }> = {
  OPENAI_BASE_URL: { url: "https://api.openai.com/v1", keys: ["OPENAI_API_KEY"] },
  ANTHROPIC_BASE_URL: {
    url: "https://api.anthropic.com",
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  },
  GOOGLE_GEMINI_BASE_URL: {
    url: "https://generativelanguage.googleapis.com",
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  },
};

/** A base URL that the agent gets from Tiergate, and where the calls to it go. */
export interface BaseUrl {
  variable: string;
  url: URL;
}

/** The environment as an agent sees it that loads `.env` files. A loader leaves a variable that is set already. */
function withFiles(env: Environment, files: Environment[]): Environment {
  const set = Object.entries(env).filter(([, value]) => value?.trim());
  return Object.assign({}, ...files.toReversed(), Object.fromEntries(set));
}

/** An agent behind a URL cannot be given a proxy, so it is offered the usual variables too. */
export function baseUrls(
  { config, dir }: Project,
  { variables }: RecordConfig,
  outer: Environment,
): BaseUrl[] {
  const env = withFiles(outer, readEnvFiles(dir, /^\.env$/));
  const usual = config.agent.url === undefined ? [] : Object.keys(PROVIDERS);
  return [...new Set([...usual, ...Object.keys(variables)])].map((variable) => {
    const written = env[variable]?.trim() || variables[variable] || PROVIDERS[variable]?.url;
    if (written !== undefined && !(/^https?:\/\//i.test(written) && URL.canParse(written))) {
      throw new InputError(`${variable} is not a URL.`, "Start it with http:// or https://, or unset it.");
    }
    return { variable, url: new URL(written ?? `http://${UNSET_HOST}`) };
  });
}

/** A provider's own address never serves a call without a key. Any other may. */
export function needsKey({ origin }: URL): boolean {
  return Object.values(PROVIDERS).some(({ url }) => new URL(url).origin === origin);
}

export function notRecorded(why: string): Outage {
  return {
    cause: "agent_call_not_recorded",
    mayPass: false,
    said: `A call has no recorded reply, and ${why}`,
  };
}

/** The agent's key variables. A replay gets a placeholder for each that the agent had at the pin and now lacks. */
export class Keys {
  /** The names of those that the agent has, as far as is known. */
  readonly had: Set<string>;
  /** The names of those that it has sent, to any host. */
  readonly sent = new Set<string>();
  readonly placeholders: Environment;
  private readonly values: [name: string, value: string][];

  constructor(dir: string, { variables }: RecordConfig, outer: Environment, pinned: readonly string[]) {
    const env = withFiles(outer, readEnvFiles(dir));
    const groups = [...new Set([...Object.keys(PROVIDERS), ...Object.keys(variables)])].map((variable) => {
      const stem = variable.replace(/_(BASE_URL|API_BASE|API_URL|ENDPOINT|URL|HOST)$/, "");
      const address = env[variable] ?? variables[variable] ?? "";
      const keys = PROVIDERS[variable]?.keys ?? [`${stem}_API_KEY`];
      return { keys, isLocal: URL.canParse(address) && isLoopback(new URL(address)) };
    });
    // No other key gets a placeholder, since an agent may choose its provider by the keys that are set.
    const wanted = [...pinned, ...groups.filter(({ isLocal }) => isLocal).map(({ keys }) => keys[0])];
    const isSet = (name: string): boolean =>
      (groups.find(({ keys }) => keys.includes(name))?.keys ?? [name]).some((key) => env[key]);
    const lacking = wanted.filter((name) => !isSet(name));
    this.placeholders = Object.fromEntries(lacking.map((name) => [name, placeholderFor(name)]));
    this.had = new Set([...groups.flatMap(({ keys }) => keys.filter((key) => env[key])), ...lacking]);
    this.values = Object.entries(env).flatMap(([name, value]) =>
      value && /KEY|TOKEN|SECRET|PASSWORD/i.test(name) ? [[name, value.trim()] as [string, string]] : [],
    );
  }

  /** Notes the variables whose values a request has, as one of its `credentials` or in its `text`. */
  note(credentials: string[], text: string, isRecorded: boolean): void {
    const names = this.values
      .filter(([, value]) => credentials.includes(value) || (isLongEnough(value) && text.includes(value)))
      .map(([name]) => name);
    // It signs a request, and is not sent.
    if (names.includes("AWS_ACCESS_KEY_ID")) names.push("AWS_SECRET_ACCESS_KEY");
    for (const name of names) {
      this.sent.add(name);
      if (isRecorded) this.had.add(name);
    }
  }
}

/** What it means that a request with these credentials is refused, where one of them is only a placeholder. */
export function missingKey(credentials: string[]): Outage | undefined {
  const [[, name] = []] = credentials.join(" ").matchAll(PLACEHOLDERS);
  return name
    ? notRecorded(`this run has no key: ${name} is not set. Set it, so that the call can be made.`)
    : undefined;
}
