import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { RecordConfig } from "../../config/agent.js";
import type { Project } from "../../config/load.js";
import type { Environment } from "../../io/host.js";
import { isLoopback } from "../../io/proxy.js";
import { InputError } from "../../text/errors.js";
import { NOT_RECORDED } from "../outage.js";

/** The placeholder that an SDK gets in place of a key, so that it starts at all. */
const PLACEHOLDER = "tiergate-has-no-key";
const SET_IT = "Set it, so that the model can be asked.";

/** Where the calls go that an agent sends to the address in one variable. */
export interface Upstream {
  variable: string;
  /** Undefined where nothing names a provider. */
  url: URL | undefined;
  /** The variables that its SDK takes a key from. The first can get the placeholder. */
  keys: [string, ...string[]];
  hasKey: boolean;
  /** Whether `url` is the provider's own address, which never serves a call without a key. */
  isHosted: boolean;
}

const PROVIDERS: Record<string, { url: string; keys: Upstream["keys"]; aliases: string[] }> = {
  OPENAI_BASE_URL: {
    url: "https://api.openai.com/v1",
    keys: ["OPENAI_API_KEY"],
    aliases: ["OPENAI_API_BASE"],
  },
  ANTHROPIC_BASE_URL: {
    url: "https://api.anthropic.com",
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    aliases: ["ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
  },
  GOOGLE_GEMINI_BASE_URL: {
    url: "https://generativelanguage.googleapis.com",
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    aliases: [],
  },
};

/**
 * The environment as an agent sees it that loads the `.env` file beside the config. Such a loader leaves a variable
 * that is set already, so ours would hide the file's address and key.
 */
async function withEnvFile({ dir }: Project, env: Environment): Promise<Environment> {
  const inFile = parseEnv(await readFile(join(dir, ".env"), "utf8").catch(() => ""));
  return { ...inFile, ...Object.fromEntries(Object.entries(env).filter(([, value]) => value?.trim())) };
}

export async function findUpstreams(
  project: Project,
  options: RecordConfig,
  outer: Environment,
): Promise<Upstream[]> {
  const env = await withEnvFile(project, outer);
  // LangChain and LiteLLM read an alias first, so a call would pass the proxy by if it stayed as it is.
  const known = Object.entries(PROVIDERS).flatMap(([name, provider]) =>
    [name, ...provider.aliases.filter((alias) => env[alias])].map(
      (variable) => [variable, provider] as const,
    ),
  );
  const providers = new Map(known);
  return [...new Set([...providers.keys(), ...Object.keys(options.variables)])].map((variable) => {
    const provider = providers.get(variable);
    const written = env[variable]?.trim() || options.variables[variable] || provider?.url;
    if (written !== undefined && !(/^https?:\/\//i.test(written) && URL.canParse(written))) {
      throw new InputError(`${variable} is not a URL.`, "Start it with http:// or https://, or unset it.");
    }
    const url = written === undefined ? undefined : new URL(written);
    const stem = variable.replace(/_(BASE_URL|API_BASE|API_URL|ENDPOINT|URL|HOST)$/, "");
    const keys = provider?.keys ?? [`${stem}_API_KEY`];
    const isHosted = provider !== undefined && url?.origin === new URL(provider.url).origin;
    return { variable, url, keys, hasKey: keys.some((key) => env[key]), isHosted };
  });
}

/**
 * Placeholders for the missing keys among `pinned`, and for servers on this machine. No other key gets one, since an
 * agent may choose its provider by the keys that are set.
 */
export function placeholders(upstreams: Upstream[], pinned: readonly string[]): Environment {
  const lacking = upstreams.filter(
    ({ hasKey, keys, url }) => !hasKey && (pinned.includes(keys[0]) || (url && isLoopback(url))),
  );
  return Object.fromEntries(lacking.map(({ keys }) => [keys[0], PLACEHOLDER]));
}

/** Why a call with these credentials cannot go on to its provider, if it cannot. */
export function whyNoProvider(upstream: Upstream, credentials: string[]): string | undefined {
  if (!upstream.url) return `${NOT_RECORDED}, and ${upstream.variable} is not set. ${SET_IT}`;
  return upstream.isHosted ? whyNoKey(upstream, credentials) : undefined;
}

/** Set for a call with the placeholder. Only a server's refusal shows that one at another address needs a key. */
export function whyNoKey({ keys }: Upstream, credentials: string[]): string | undefined {
  if (!credentials.includes(PLACEHOLDER)) return undefined;
  return `${NOT_RECORDED}, and this run has no key: ${keys[0]} is not set. ${SET_IT}`;
}

/** An agent behind a company's proxy must still reach ours directly. */
export function proxyExceptions(env: Environment): Environment {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {};
  const listed = env.no_proxy || env.NO_PROXY;
  const hosts = listed === "*" ? listed : [listed, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}
