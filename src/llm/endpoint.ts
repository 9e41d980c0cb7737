import type { EndpointConfig } from "../config/judge.js";
import type { Environment } from "../io/host.js";
import { InputError } from "../text/errors.js";

const OPENAI = "https://api.openai.com/v1";

export interface Endpoint {
  /** Without a query or a closing slash. It holds no secret, so messages may show it. */
  url: string;
  query: Record<string, string>;
  /** All that is sent beside the content type. */
  headers: Record<string, string>;
}

function baseUrl(config: EndpointConfig, env: Environment): URL {
  const written = config.base_url ?? (env.OPENAI_BASE_URL?.trim() || OPENAI);
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written)) {
    throw new InputError("OPENAI_BASE_URL is not a URL.", "Start it with http:// or https://, or unset it.");
  }
  const url = new URL(written);
  if (url.username || url.password) {
    const mend = "Take them out, and send them as an Authorization header through header_env.";
    throw new InputError("The judge's base_url holds a user name or a password.", mend);
  }
  return url;
}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/.test(hostname);
}

/** The name of a variable that the endpoint needs, and that is not set. */
export function missingVariable(config: EndpointConfig, env: Environment): string | undefined {
  const key = config.api_key_env && !isLoopback(baseUrl(config, env)) ? [config.api_key_env] : [];
  return [...key, ...Object.values(config.header_env)].find((name) => !env[name]?.trim());
}

export function endpointOf(config: EndpointConfig, env: Environment): Endpoint {
  const base = baseUrl(config, env);
  const query = Object.fromEntries(base.searchParams);
  if (config.api_version) query["api-version"] = config.api_version;
  const azure = "api-version" in query;
  const path = base.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  const deployment = `/openai/deployments/${encodeURIComponent(config.model)}`;
  const url = base.origin + (azure && ["", "/openai"].includes(path) ? deployment : path);
  return { url, query, headers: headersOf(config, env, { azure, openai: url === OPENAI }) };
}

function headersOf(
  config: EndpointConfig,
  env: Environment,
  server: { azure: boolean; openai: boolean },
): Record<string, string> {
  const key = config.api_key_env ? env[config.api_key_env]?.trim() : undefined;
  const wanted: [string, string | undefined][] = [
    server.azure ? ["api-key", key] : ["authorization", key && `Bearer ${key}`],
    ["openai-organization", server.openai ? env.OPENAI_ORG_ID : undefined],
    ["openai-project", server.openai ? env.OPENAI_PROJECT_ID : undefined],
    ...Object.entries(config.headers),
    ...Object.entries(config.header_env).map(([name, variable]): [string, string | undefined] => [
      name,
      env[variable],
    ]),
  ];
  const headers = wanted.flatMap(([name, value]) =>
    value ? [[name.toLowerCase(), value.trim()] as const] : [],
  );
  const broken = headers.find(([, value]) => !/^[\x20-\x7E]*$/.test(value));
  if (broken) {
    const problem = `The judge's "${broken[0]}" header has a line break or a character outside ASCII.`;
    throw new InputError(problem, "Copy the key or the value again.");
  }
  return Object.fromEntries(headers);
}
